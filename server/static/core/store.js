// All that the page knows: the latest state from the server, and what this device has open.

/** @import { PageState } from "./contract.js" */
/** @import { Child } from "./dom.js" */

/**
 * Draws a dialog from the latest state, or returns null once its subject is gone, which closes it.
 * Its own state lives in the function's closure. For a form, see `defineForm`.
 * @typedef {(state: PageState) => {title: string, body: Child, wide?: boolean} | null} Dialog
 */

const TOAST_MS = 7000;

export const store = {
  /** @type {PageState | null} */
  state: null,
  online: true,
  /** Whether a change is on its way to the server. */
  busy: false,
  /** Whether its answer was lost, and is being asked for again. */
  unanswered: false,
  /** The last is on top. @type {Dialog[]} */
  dialogs: [],
  /** @type {{text: string, kind: "info" | "warning"} | null} */
  toast: null,
};

/** @type {((state: PageState, previous: PageState | null) => void)[]} */
const listeners = [];
let draw = () => {};
let scheduled = false;
let toastTimer = 0;

/** @param {() => void} drawPage */
export function drawWith(drawPage) {
  draw = drawPage;
}

/** Taps and typing redraw by themselves: call this after anything that comes later. */
export function redraw() {
  if (scheduled) return;
  scheduled = true;
  // Never in the middle of drawing, as when removing a focused input fires its `change`.
  queueMicrotask(() => {
    scheduled = false;
    draw();
  });
}

/** For what is drawn or tapped, which nothing is until the first state has come. */
export const latest = () => /** @type {PageState} */ (store.state);

/** Calls `listener` with each new state. @param {typeof listeners[0]} listener */
export function onState(listener) {
  listeners.push(listener);
}

/** Takes a state from the stream or from an answer, whichever is newer. @param {PageState} state */
export function receive(state) {
  const previous = store.state;
  if (previous?.boot === state.boot && previous.seq >= state.seq) return;
  store.state = state;
  // The dialogs belong to the campaign or game that has just been left.
  if (previous && playing(previous) !== playing(state)) store.dialogs = [];
  for (const listener of listeners) listener(state, previous);
  redraw();
}

export const playing = (/** @type {PageState} */ { table }) => `${table.campaign.id} ${table.game}`;

/** @param {Dialog} dialog */
export function openDialog(dialog) {
  store.dialogs.push(dialog);
  store.toast = null;
  redraw();
}

/** Closes `dialog`, by default the one on top. @param {Dialog} [dialog] */
export function closeDialog(dialog = store.dialogs.at(-1)) {
  store.dialogs = store.dialogs.filter((other) => other !== dialog);
  redraw();
}

export function closeAllDialogs() {
  store.dialogs = [];
  redraw();
}

/** @param {string} text @param {"info" | "warning"} [kind] */
export function showToast(text, kind = "info") {
  store.toast = { text, kind };
  clearTimeout(toastTimer);
  toastTimer = setTimeout(dismissToast, TOAST_MS);
  redraw();
}

export function dismissToast() {
  store.toast = null;
  redraw();
}
