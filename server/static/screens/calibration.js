// What the tray's set-up, a lesson and Check my dice have in common. Each is kept on the server,
// and takes the tray's throws for as long as some device has it open.

import { enter, send, sendFile } from "../core/actions.js";
import { randomId } from "../core/client.js";
import { h } from "../core/dom.js";
import { keep, recall } from "../core/storage.js";
import { onState, openDialog, showToast, store } from "../core/store.js";
import { button, fileButton, notice } from "../parts/controls.js";

/** @import { ActivityVisit, CalibrationState, DemoPaper, DemoThrow, PageState } from "../core/contract.js" */
/** @import { Leaf } from "../core/dom.js" */
/** @import { Dialog } from "../core/store.js" */
/** @typedef {[number, number]} Point Shares of a picture's width and height. */
/** @typedef {ActivityVisit["name"]} Activity */

const screen = recall("screen") ?? randomId();
keep("screen", screen);

/** @type {Map<Dialog, Activity>} */
const activities = new Map();
/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** How far an arrow key moves a point, as a share of the picture, and how far with Shift. */
const NUDGE = 0.01;
const LEAP = 0.1;

/** @param {PageState} state */
export const calibrationOf = (state) => /** @type {CalibrationState} */ (state.parts.calibration);

/** @param {Activity} activity @param {boolean} open */
function visit(activity, open) {
  keep(`open ${activity}`, open || null);
  enter(`visit ${activity}`, { type: "activity.visit", name: activity, screen, open });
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
    return {
      title,
      wide: true,
      body: [onTop(state) === activity && presence(state, activity), body],
    };
  }
  activities.set(dialog, activity);
  onState((_, previous) => {
    if (previous || !recall(`open ${activity}`)) return;
    keep(`open ${activity}`, null);
    openDialog(dialog);
  });
  return () => openDialog(dialog);
}

/** One activity may lead to another, and goes on when that has closed. @param {PageState} state */
function onTop(state) {
  const open = store.dialogs.map((dialog) => activities.get(dialog));
  return open.filter((activity) => activity && calibrationOf(state)[activity]).pop();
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

/** @param {"lessonPhoto" | "trialPhoto"} route */
export function photosButton(route) {
  /** @param {...File} photos */
  async function add(...photos) {
    const left = [];
    for (const photo of photos) {
      if (!(await sendFile(route, photo))) left.push(photo.name);
    }
    // A single photo's refusal is on screen already, with its reason.
    if (left.length > 0 && photos.length > 1) {
      showToast(`These photos were left out: ${left.join(", ")}.`, "warning");
    }
  }
  return fileButton("camera", "Add photos", add, { accept: "image/*", multiple: true });
}

/** @param {Point} point @returns {Point} */
export const withinPicture = ([x, y]) => [Math.min(1, Math.max(0, x)), Math.min(1, Math.max(0, y))];

/** A `keydown` listener that lets the arrow keys move a point. @param {Point} point @param {(to: Point) => void} move */
export const arrowKeys =
  ([x, y], move) =>
  (/** @type {KeyboardEvent} */ event) => {
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    const [across, down] = ARROWS[event.key].map((way) => way * (event.shiftKey ? LEAP : NUDGE));
    move(withinPicture([x + across, y + down]));
  };

/**
 * What a hand would do in a real tray.
 * @param {PageState} state @param {string} label @param {DemoThrow | DemoPaper} move
 */
export function demoHand({ parts: { demo } }, label, move) {
  const props = { key: move.type, "aria-disabled": demo?.busy };
  return demo && button(label, () => demo.busy || send(move), props);
}
