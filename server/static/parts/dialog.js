import { h } from "../core/dom.js";
import { drawNotingGaps } from "../core/query.js";
import { closeDialog, dismissToast, openDialog, showToast, store } from "../core/store.js";
import { button, iconButton, notice } from "./controls.js";

/** @import { PageState } from "../core/contract.js" */
/** @import { Child } from "../core/dom.js" */
/** @import { Dialog } from "../core/store.js" */

const UNANSWERED = "The tray has not answered. Finding out whether that went through…";

/** The open dialogs, with the toast in the top one, where a modal dialog cannot cover it. @param {PageState} state */
export function dialogsAndToast(state) {
  const open = store.dialogs.flatMap((dialog) => {
    const { content, gaps } = drawNotingGaps(() => dialog(state));
    if (!content) return [];
    const warnings = gaps.map((text) => notice("warning", text));
    return { dialog, content: { ...content, body: [warnings, content.body].flat() } };
  });
  store.dialogs = open.map(({ dialog }) => dialog);
  if (open.length === 0) return toast();
  return open.map(({ dialog, content }, depth) => frame(dialog, content, depth, open.length - 1));
}

/** @param {Dialog} dialog @param {NonNullable<ReturnType<Dialog>>} content @param {number} depth @param {number} top */
function frame(dialog, { title, body, wide }, depth, top) {
  const close = () => closeDialog(dialog);
  return h(
    "dialog.dialog",
    {
      key: dialog,
      class: [wide && "wide", depth < top && "covered"],
      "aria-label": title,
      mounted: show,
      onclose: close,
    },
    h(
      "header.row.line",
      h("h2.grow", { tabindex: -1 }, title),
      depth > 0 ? iconButton("back", "Back", close) : iconButton("close", "Close", close),
    ),
    h("div.dialog-body.stack", body),
    depth === top && toast(),
  );
}

/** @param {HTMLDialogElement} element */
function show(element) {
  element.showModal();
  /** @type {HTMLElement | null} */ (
    element.querySelector("[autofocus]") ?? element.querySelector("h2")
  )?.focus();
}

function toast() {
  if (store.unanswered) return h("div.toast", { role: "alert" }, notice("warning", UNANSWERED));
  return (
    store.toast &&
    h(
      "div.toast",
      { role: "alert" },
      notice(store.toast.kind, store.toast.text),
      iconButton("close", "Dismiss", dismissToast),
    )
  );
}

/**
 * Asks before something is removed, or otherwise hard to take back.
 * @param {string} title @param {string} warning @param {string} label @param {() => unknown} act
 */
export function confirmFirst(title, warning, label, act) {
  // The lesson or the set that it is about may be another by the time of the tap.
  const seen = store.state?.parts.commands.version;
  let tapped = false;
  function confirm() {
    tapped = true;
    return act();
  }
  const buttons = [button("Not now", closeDialog), button(label, confirm, { class: "primary" })];
  openDialog(({ parts }) => {
    if (tapped || parts.commands.version === seen) {
      return { title, body: [h("p", warning), foot(buttons)] };
    }
    showToast("Another device has just changed the tray. Look, and tap again.", "warning");
    return null;
  });
}

/** The last row of a dialog, which stays in view. @param {...Child} children */
export function foot(...children) {
  return h("div.dialog-foot.row", ...children);
}
