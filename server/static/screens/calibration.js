// What the tray's set-up and a lesson have in common. Each is kept on the server, and takes the
// tray's throws for as long as some device has it open.

import { enter, send, sendAndClose } from "../core/actions.js";
import { randomId } from "../core/client.js";
import { h } from "../core/dom.js";
import { keep, recall } from "../core/storage.js";
import { onState, openDialog } from "../core/store.js";
import { button, notice } from "../parts/controls.js";
import { confirmFirst } from "../parts/dialog.js";

/** @import { ActivityVisit, CalibrationState, DemoPaper, DemoThrow, PageState } from "../core/contract.js" */
/** @import { AnyCommand } from "../core/actions.js" */
/** @import { Leaf } from "../core/dom.js" */
/** @typedef {ActivityVisit["activity"]} Activity */

const screen = recall("screen") ?? randomId();
keep("screen", screen);

/** @param {PageState} state */
export const calibrationOf = (state) => /** @type {CalibrationState} */ (state.parts.calibration);

/** @param {Activity} activity @param {boolean} open */
function visit(activity, open) {
  keep(`open ${activity}`, open || null);
  enter(`visit ${activity}`, { type: "activity.visit", activity, screen, open });
}

/**
 * Gives the function that opens an activity's dialog. A reload opens it too, if this tab had it.
 * @template {Activity} Name
 * @param {Name} activity
 * @param {(state: PageState, its: NonNullable<CalibrationState[Name]>) => {title: string, body: Leaf[]}} draw
 */
export function activityDialog(activity, draw) {
  /** @param {PageState} state */
  function dialog(state) {
    const its = calibrationOf(state)[activity];
    if (!its) return null;
    const { title, body } = draw(state, its);
    return { title, wide: true, body: [presence(state, activity), body] };
  }
  onState((_, previous) => {
    if (previous || !recall(`open ${activity}`)) return;
    keep(`open ${activity}`, null);
    openDialog(dialog);
  });
  return () => openDialog(dialog);
}

/** Tells the server when the dialog opens and closes. @param {PageState} state @param {Activity} activity */
function presence(state, activity) {
  /** @param {HTMLElement} element */
  function mounted(element) {
    visit(activity, true);
    const observer = new MutationObserver(() => {
      if (element.isConnected) return;
      observer.disconnect();
      visit(activity, false);
    });
    observer.observe(document.body, { childList: true, subtree: true });
  }
  return h(
    "div.row.presence",
    { key: activity, mounted },
    calibrationOf(state).running !== activity && [
      h("div.grow", notice("warning", "This is paused, so throws count at the table.")),
      button("Go on", () => visit(activity, true), { class: "primary" }),
    ],
  );
}

/**
 * What a tap does that must be confirmed before its command is sent.
 * @param {string} title @param {string} warning @param {string} label @param {AnyCommand} command
 */
export const askFirst = (title, warning, label, command) => () =>
  confirmFirst(title, warning, label, () => sendAndClose(command));

/**
 * What a hand would do in a real tray.
 * @param {PageState} state @param {string} label @param {DemoThrow | DemoPaper} move
 */
export function demoHand({ demo }, label, move) {
  const props = { key: move.type, "aria-disabled": demo?.busy };
  return demo && button(label, () => demo.busy || send(move), props);
}
