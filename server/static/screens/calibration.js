// What the tray's set-up and a lesson have in common. Each is kept on the server, and takes the
// tray's throws for as long as some device has it open.

import { post } from "../core/actions.js";
import { allSaved, autosave } from "../core/autosave.js";
import { h } from "../core/dom.js";
import { randomId } from "../core/http.js";
import { onState } from "../core/store.js";
import { keep, recall } from "../core/tab-storage.js";
import { button, notice } from "../parts/controls.js";

/** @import { CalibrationState, PageState, Visit } from "../core/contract.js" */
/** @typedef {Visit["activity"]} Activity */

const screen = recall("screen") ?? randomId();
keep("screen", screen);

/** @param {PageState} state */
export const calibrationOf = (state) => /** @type {CalibrationState} */ (state.parts.calibration);

/** @param {Activity} activity @param {boolean} open */
function visit(activity, open) {
  keep(`open ${activity}`, open || null);
  autosave(`visit ${activity}`, `/ui/activity/${open ? "join" : "leave"}`, { activity, screen });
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
      h("div.grow", null, notice("warning", "This is paused, so throws count at the table.")),
      button("Go on", () => visit(activity, true), { class: "primary" }),
    ],
  );
}

/** As `post`, once all that was entered has been saved. @param {string} path @param {object} [body] */
export async function postAfterEntries(path, body) {
  await allSaved();
  return post(path, body);
}

/**
 * What a hand would do in a real tray.
 * @param {PageState} state @param {string} label @param {string} move @param {object} body
 */
export function demoHand({ demo }, label, move, body) {
  const play = () => demo?.busy || postAfterEntries(`/ui/demo/${move}`, body);
  return demo && button(label, play, { key: move, "aria-disabled": demo.busy });
}
