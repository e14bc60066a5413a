import { address } from "../core/client.js";
import { h } from "../core/dom.js";
import { openDialog } from "../core/store.js";
import { downloadLink } from "../parts/controls.js";
import { foot } from "../parts/dialog.js";

export function openFixtures() {
  openDialog((state) => {
    const recorded = state.parts.recordings;
    return {
      title: "Recorded throws",
      body: [
        h("p", `Throws kept, each with its picture and what its dice showed: ${recorded}.`),
        h(
          "p.muted",
          "The oldest make room for new ones. Check my dice, in the menu, adds confirmed throws. ",
          "To score another profile on them, unpack the export and give its folder to ",
          h("code", "charmtray eval"),
          ".",
        ),
        recorded > 0 &&
          foot(downloadLink("Export", address("recordedThrows"), { class: "primary" })),
      ],
    };
  });
}
