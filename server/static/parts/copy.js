import { showToast } from "../core/store.js";
import { iconButton } from "./controls.js";

/** Call this within a tap. Over plain http there is no `navigator.clipboard`. @param {string} text */
export function copyText(text) {
  const focused = /** @type {HTMLElement | null} */ (document.activeElement);
  const area = document.createElement("textarea");
  Object.assign(area, { value: text, readOnly: true, className: "unseen" });
  // Nothing beneath a dialog can be selected.
  ([...document.querySelectorAll("dialog")].pop() ?? document.body).append(area);
  area.focus({ preventScroll: true });
  area.setSelectionRange(0, text.length);
  const copied = document.execCommand("copy");
  area.remove();
  focused?.focus({ preventScroll: true });
  if (copied) showToast("Copied.");
  else showToast(`This browser would not copy it: ${text}`, "warning");
}

/** @param {import("../core/contract.js").Entry | undefined} line The log's line for a result. */
export const copyButton = (line) =>
  line && iconButton("copy", "Copy the result", () => copyText(line.text), { key: "copy" });
