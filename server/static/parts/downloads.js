// In an iOS home-screen app, a download opens a preview with no way back.

import { h } from "../core/dom.js";
import { query } from "../core/query.js";
import { closeDialog, openDialog, redraw } from "../core/store.js";
import { button, notice } from "./controls.js";
import { defineDialog } from "./dialog.js";

const FAILED = "The file did not arrive. Check the Wi-Fi, then try again.";

/** Takes over every download link, where that is needed. */
export function guardDownloads() {
  if (!Reflect.get(navigator, "standalone")) return;
  addEventListener("click", (event) => {
    const link = /** @type {Element} */ (event.target).closest("a[download]");
    if (!(link instanceof HTMLAnchorElement)) return;
    event.preventDefault();
    // Only an https page may use the share sheet.
    if (typeof navigator.share === "function") offerToShare(link);
    else pointToSafari();
  });
}

/** The share sheet opens only within a tap, so the file is fetched first. @param {HTMLAnchorElement} link */
async function offerToShare(link) {
  /** @type {import("../core/dom.js").Child} */
  let body = h("p", "Fetching the file…");
  const dialog = () => ({ title: "Save the file", body });
  openDialog(dialog);
  try {
    const file = await fetchFile(link);
    const share = () =>
      navigator.share({ files: [file] }).then(
        () => closeDialog(dialog),
        () => {},
      );
    body = [h("p", file.name), button("Save or share", share, { class: "primary" })];
  } catch {
    body = notice("warning", FAILED);
  }
  redraw();
}

/** @param {HTMLAnchorElement} link */
async function fetchFile(link) {
  const answer = await fetch(link.href);
  if (!answer.ok) throw new Error(FAILED);
  const named = /filename(?:\*=UTF-8''|=")([^;"]+)/i.exec(
    answer.headers.get("Content-Disposition") ?? "",
  );
  const content = await answer.blob();
  const name = named ? decodeURIComponent(named[1]) : link.download || "charmtray";
  return new File([content], name, { type: content.type });
}

const pointToSafari = defineDialog(() => {
  const invitation = query("invitation");
  return {
    title: "Save it in Safari",
    body: [
      h(
        "p",
        "A home-screen app cannot save files. Copy this link into Safari, and save the file there.",
      ),
      invitation &&
        h("input", { readonly: true, "aria-label": "The link", value: invitation.link }),
    ],
  };
});
