import { sendAndClose } from "../core/actions.js";
import { h } from "../core/dom.js";
import { drawWithQueries } from "../core/query.js";
import { closeDialog, dismissToast, latest, openDialog, showToast, store } from "../core/store.js";
import { button, iconButton, notice } from "./controls.js";

/** @import { PageState } from "../core/contract.js" */
/** @import { Child } from "../core/dom.js" */
/** @import { Dialog } from "../core/store.js" */

const UNANSWERED = "The tray has not answered. Finding out whether that went through…";
const OVERTAKEN = "Another device has just changed the tray. Look, and tap again.";

/**
 * Returns what opens a dialog that keeps no state of its own. It is drawn with that call's arguments.
 * @template {unknown[]} Subject
 * @param {(state: PageState, ...subject: Subject) => ReturnType<Dialog>} draw
 * @returns {(...subject: Subject) => void}
 */
export function defineDialog(draw) {
  return (...subject) => openDialog((state) => draw(state, ...subject));
}

/**
 * For a dialog whose taps would act on what was not seen, once `basis` has changed. It then closes.
 * @param {(state: PageState) => unknown} basis @param {Dialog} dialog
 * @param {() => void} [onOvertaken]
 * @returns {Dialog}
 */
export function restingOn(basis, dialog, onOvertaken) {
  const seen = basis(latest());
  return (state) => {
    // While its own command is on its way, that may be the change.
    if (store.busy || basis(state) === seen) return dialog(state);
    onOvertaken?.();
    return null;
  };
}

/** Opens a dialog that any change at the table closes. @param {Dialog} dialog */
export const openUntilChange = (dialog) =>
  openDialog(restingOn(({ table }) => table.version, dialog));

/** The open dialogs, with the toast in the top one, where a modal dialog cannot cover it. */
export function dialogsAndToast() {
  const open = store.dialogs.flatMap((dialog) => {
    const { content, gaps } = drawWithQueries(dialog);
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
    "dialog.dialog.box",
    {
      key: dialog,
      class: [wide && "wide", depth < top && "covered"],
      "aria-label": title,
      mounted: show,
      onclose: close,
    },
    h(
      "header.line",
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
  if (!store.toast) return null;
  const dismiss = iconButton("close", "Dismiss", dismissToast);
  return h("div.toast", { role: "alert" }, notice(store.toast.kind, store.toast.text), dismiss);
}

/**
 * What a tap does whose command removes something, or is otherwise hard to take back.
 * @param {string} title @param {string} warning @param {string} label
 * @param {import("../core/actions.js").AnyCommand} command @param {() => void} [afterwards]
 */
export function askFirst(title, warning, label, command, afterwards) {
  const confirm = async () => (await sendAndClose(command)) && afterwards?.();
  const buttons = [button("Not now", closeDialog), button(label, confirm, { class: "primary" })];
  const dialog = () => ({ title, body: [h("p", warning), foot(buttons)] });
  const explain = () => showToast(OVERTAKEN, "warning");
  // The lesson or the set that it is about may be another by the time of the tap.
  return () => openDialog(restingOn(({ parts }) => parts.commands.version, dialog, explain));
}

/** The last row of a dialog, which stays in view. @param {...Child} children */
export function foot(...children) {
  return h("div.dialog-foot.row.to-end", ...children);
}
