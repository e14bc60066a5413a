import { h } from "../core/dom.js";
import { query } from "../core/query.js";
import { openDialog, showToast } from "../core/store.js";
import { button, group, notice } from "../parts/controls.js";

/** @import { OverlayLink } from "../core/contract.js" */

export function openRemote() {
  /** @type {ReturnType<typeof query<OverlayLink>>} */
  const ask = query();
  openDialog(() => {
    const { value, error } = ask("/ui/overlay");
    return {
      title: "Remote players",
      body: [
        h(
          "p",
          null,
          "These links show the dice and the outcome on this network, and can change nothing. ",
          "A new table code ends them.",
        ),
        error && notice("warning", error),
        value && [
          linkField("Transparent, for a browser source in OBS", value.link),
          linkField("Full screen, for a second display", `${value.link}?screen`),
        ],
        h("h3", null, "Rolls in your chat"),
        h(
          "p.muted",
          null,
          "Whoever runs the tray can have each outcome posted to Discord or any other address, ",
          "by starting it with ",
          h("code", null, "--webhook URL"),
          ". It cannot be set from this page.",
        ),
      ],
    };
  });
}

/** @param {string} label @param {string} link */
function linkField(label, link) {
  const id = label.replaceAll(" ", "-");
  // Over plain http there is no `navigator.clipboard`.
  function copy() {
    const input = /** @type {HTMLInputElement} */ (document.getElementById(id));
    input.focus();
    input.setSelectionRange(0, link.length);
    showToast(document.execCommand("copy") ? "Copied." : "The link is selected: copy it by hand.");
  }
  return group(
    label,
    h("input", { id, readonly: true, value: link, "aria-label": label }),
    button("Copy", copy),
    h("a.button", { href: link, target: "_blank", rel: "noreferrer" }, "Open"),
  );
}
