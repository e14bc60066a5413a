// What setting the tray up and teaching it have in common. Either runs on the server, as an activity.

import { post } from "../core/actions.js";
import { h } from "../core/dom.js";
import { request } from "../core/http.js";
import { store } from "../core/store.js";
import { button } from "../parts/controls.js";

/** @import { Child } from "../core/dom.js" */
/** @import { State } from "../core/state.js" */
/** @import { Color, Face } from "../parts/die.js" */

/**
 * @typedef {[x: number, y: number]} Corner
 * @typedef {{die_px: number, locked: string[]}} TraySummary
 * @typedef {{face: Face, color: Color, sure: boolean}} ReadDie
 *
 * @typedef {object} Setup
 * @property {"setup"} kind
 * @property {"corners" | "paper" | "dice" | "review"} step
 * @property {boolean} working
 * @property {string | null} trouble
 * @property {Corner[]} corners
 * @property {number} ratio
 * @property {boolean} asks_mains
 * @property {TraySummary & {dice: number, advice: string[]} | null} found
 *
 * @typedef {object} Lesson
 * @property {"lesson"} kind
 * @property {{id: string, dice: ReadDie[]} | null} throw
 * @property {Record<Face, number>} faces
 * @property {Record<Face, number>} wanted
 * @property {boolean} complete
 * @property {string[]} warnings
 *
 * @typedef {{revision: number, tray: TraySummary | null, activity: Setup | Lesson | null}} Calibration
 */

/** @param {State} state @returns {Calibration} */
export const calibrationOf = (state) => state.parts.calibration;

/** Whether the dice are yet to come to rest. @param {State} state */
export const isStirring = ({ camera, demo }) => camera.moving || Boolean(demo?.busy);

/**
 * Holds an activity's content. Closing its dialog ends the activity, so that throws count again.
 * @param {"setup" | "lesson"} kind
 * @param {...Child} children
 */
export function activityBody(kind, ...children) {
  /** @param {HTMLElement} element */
  function mounted(element) {
    const observer = new MutationObserver(() => {
      if (element.isConnected) return;
      observer.disconnect();
      // Offline, the activity ends by itself after a while.
      if (store.state && calibrationOf(store.state).activity?.kind === kind) {
        request("/ui/calibration/end", {}).catch(() => {});
      }
    });
    observer.observe(document.body, { childList: true, subtree: true });
  }
  return h("div.activity", { key: kind, mounted }, ...children);
}

/**
 * What a hand would do in a real tray.
 * @param {State} state @param {string} label @param {string} move @param {object} body
 */
export function demoHand({ demo }, label, move, body) {
  const play = () => demo?.busy || post(`/ui/demo/${move}`, body);
  return demo && button(label, play, { key: move, "aria-disabled": demo.busy });
}
