// What the tray's set-up, a lesson and Check my dice have in common. Each is kept on the server,
// and takes the tray's throws for as long as some device has it open.

import { enter, send, sendFile } from "../core/actions.js";
import { randomId } from "../core/client.js";
import { h } from "../core/dom.js";
import { keep, recall } from "../core/storage.js";
import { onState, openDialog, showToast, store } from "../core/store.js";
import { button, fileButton, notice } from "../parts/controls.js";

/** @import { ActivityVisit, CalibrationState, DemoPaper, DemoThrow, PageState } from "../core/contract.js" */
/** @import { AnyCommand } from "../core/actions.js" */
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

/** The one that the server was last told this tab shows. @type {Activity | undefined} */
let shown;

/** @param {Activity} name @param {boolean} open */
const visit = (name, open) =>
  enter(`visit ${name}`, { type: "activity.visit", name, screen, open });

/**
 * Gives the function that opens an activity's dialog, if any command that it is given is taken.
 * @template {Activity} Name
 * @param {Name} activity
 * @param {(state: PageState, its: NonNullable<CalibrationState[Name]>) => {title: string, body: Leaf[]}} draw
 * @returns {(command?: AnyCommand) => Promise<void>}
 */
export function activityDialog(activity, draw) {
  /** @param {PageState} state */
  function dialog(state) {
    const { running, [activity]: its } = state.parts.calibration;
    if (!its) return null;
    const { title, body } = draw(state, its);
    const paused = onTop(state) === activity && running !== activity;
    return { title, wide: true, body: [paused && pausedRow(activity, running), body] };
  }
  activities.set(dialog, activity);
  // A reload opens it again.
  onState((_, previous) => {
    if (!previous && recall("activity") === activity) openDialog(dialog);
  });
  return async (command) => {
    if (!command || (await send(command))) openDialog(dialog);
  };
}

/** One activity may lead to another, and goes on when that has closed. @param {PageState} state */
function onTop({ parts }) {
  const open = store.dialogs.map((dialog) => activities.get(dialog));
  return open.filter((activity) => activity && parts.calibration[activity]).pop();
}

/** Call this after drawing. It tells the server when a dialog has opened or closed. @param {PageState} state */
export function trackActivity(state) {
  const before = shown;
  shown = onTop(state);
  keep("activity", shown ?? null);
  if (shown && shown !== before) visit(shown, true);
  if (before && before !== shown) visit(before, false);
}

/** @param {Activity} activity @param {Activity | null} running */
function pausedRow(activity, running) {
  const words = running
    ? "This is paused while another screen takes the throws."
    : "This is paused, so throws count at the table.";
  return h(
    "div.row.paused",
    { key: "paused" },
    h("div.grow", notice("warning", words)),
    button("Go on", () => visit(activity, true), { class: "primary" }),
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
const withinPicture = ([x, y]) => [Math.min(1, Math.max(0, x)), Math.min(1, Math.max(0, y))];

/** @param {MouseEvent} event @param {Element} picture */
export function pointedAt({ clientX, clientY }, picture) {
  const { left, top, width, height } = picture.getBoundingClientRect();
  return withinPicture([(clientX - left) / width, (clientY - top) / height]);
}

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
  return demo && button(label, () => send(move), props);
}
