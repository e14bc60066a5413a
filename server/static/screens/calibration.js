// What setting the tray up and teaching it have in common. Either runs on the server, as an activity.

import { post } from "../core/actions.js";
import { h } from "../core/dom.js";
import { request } from "../core/http.js";
import { store } from "../core/store.js";
import { button } from "../parts/controls.js";

/** @import { CalibrationState, PageState } from "../core/contract.js" */
/** @import { Child } from "../core/dom.js" */

/** @param {PageState} state @returns {CalibrationState} */
export const calibrationOf = (state) => state.parts.calibration;

/** Whether the dice are yet to come to rest. @param {PageState} state */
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
 * @param {PageState} state @param {string} label @param {string} move @param {object} body
 */
export function demoHand({ demo }, label, move, body) {
  const play = () => demo?.busy || post(`/ui/demo/${move}`, body);
  return demo && button(label, play, { key: move, "aria-disabled": demo.busy });
}
