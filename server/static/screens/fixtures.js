import { address } from "../core/client.js";
import { h } from "../core/dom.js";
import { openDialog } from "../core/store.js";
import { foot } from "../parts/dialog.js";
import { icon } from "../parts/icons.js";

export function openFixtures() {
  openDialog((state) => {
    const recorded = state.parts.recordings.count;
    return {
      title: "Recorded throws",
      body: [
        h("p", null, `Throws kept, each with its picture and what its dice showed: ${recorded}.`),
        h(
          "p.muted",
          null,
          "The oldest make room for new ones. To see how well your dice are read, unpack the ",
          "export and give its folder to ",
          h("code", null, "charmtray eval"),
          ".",
        ),
        recorded > 0 &&
          foot(
            h(
              "a.button.primary",
              { href: address("recordedThrows"), download: true },
              icon("download"),
              "Export",
            ),
          ),
      ],
    };
  });
}
