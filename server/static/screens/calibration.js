// What the tray's set-up and a lesson have in common. Each is kept on the server, and takes the
// tray's throws for as long as some device has it open.

import { enter, send } from "../core/actions.js";
import { randomId } from "../core/client.js";
import { h } from "../core/dom.js";
import { keep, recall } from "../core/storage.js";
import { onState } from "../core/store.js";
import { button, notice } from "../parts/controls.js";

/** @import { ActivityVisit, CalibrationState, DemoPaper, DemoThrow, PageState } from "../core/contract.js" */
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

/** Calls `open` after a reload, if this tab had the activity open. @param {Activity} activity @param {() => void} open */
export function reopenAfterReload(activity, open) {
  onState((state, previous) => {
    if (previous || !recall(`open ${activity}`)) return;
    keep(`open ${activity}`, null);
    if (state.parts.calibration?.[activity]) open();
  });
}

/**
 * Goes at the top of an activity's dialog, and tells the server when that opens and closes.
 * @param {PageState} state @param {Activity} activity
 */
export function presence(state, activity) {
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
 * What a hand would do in a real tray.
 * @param {PageState} state @param {string} label @param {DemoThrow | DemoPaper} move
 */
export function demoHand({ demo }, label, move) {
  const props = { key: move.type, "aria-disabled": demo?.busy };
  return demo && button(label, () => demo.busy || send(move), props);
}
