// Changes to the table. Each resolves to whether it was made; a refusal is shown here.

import { RequestError, randomId, request } from "./http.js";
import { closeDialog, dismissToast, receive, redraw, showToast, store } from "./store.js";

/** @import { Command } from "./contract.js" */

/** A second touch this soon after one that changed the table is a double tap. */
const DOUBLE_TAP_MS = 350;

let lastChangeAt = Number.NEGATIVE_INFINITY;

/**
 * POSTs to a route that answers with the new state.
 * @param {string} path
 * @param {object} [body]
 * @param {{retry?: boolean}} [options] Retry only what carries an id, and so acts once.
 */
export async function post(path, body = {}, { retry = false } = {}) {
  if (store.busy) return false;
  store.busy = true;
  store.toast = null;
  lastChangeAt = performance.now();
  redraw();
  try {
    const state = await request(path, body).catch((error) => {
      if (retry && error.reason === "offline") return request(path, body);
      throw error;
    });
    receive(state);
    return true;
  } catch (error) {
    report(error);
    return false;
  } finally {
    store.busy = false;
    redraw();
  }
}

/** Sends a command, made on the table that is on screen. @param {Command} command */
export function send(command) {
  const body = { id: randomId(), version: store.state?.table.version, command };
  return post("/ui/commands", body, { retry: true });
}

/** Counts a photo as a throw. @param {File} photo */
export async function sendPhoto(photo) {
  const sent = post(`/ui/photo?id=${randomId()}`, photo, { retry: true });
  showToast("Reading the photo…");
  if (await sent) dismissToast();
}

/**
 * Closes the dialog on top if `change` is made. Refused, it stays open with its form intact.
 * @param {Promise<boolean>} change
 */
export async function thenClose(change) {
  const dialog = store.dialogs[store.dialogs.length - 1];
  if ((await change) && dialog) closeDialog(dialog);
}

/** Shows why a request failed. @param {unknown} error */
export function report(error) {
  if (!(error instanceof RequestError)) throw error;
  showToast(error.message, "warning");
}

/**
 * The server may answer between the halves of a double tap. The second half would then be a fresh
 * command, on whichever button had moved under the finger.
 */
export function ignoreDoubleTaps() {
  let touched = false;
  let previousClickAt = 0;
  addEventListener("pointerdown", (event) => {
    touched = event.pointerType === "touch";
  });
  /** @param {MouseEvent} event */
  function guard(event) {
    const now = performance.now();
    const repeated = event.detail > 1 || (touched && now - previousClickAt < DOUBLE_TAP_MS);
    if (repeated && lastChangeAt >= previousClickAt) {
      event.stopPropagation();
      event.preventDefault();
    } else {
      previousClickAt = now;
    }
  }
  addEventListener("click", guard, { capture: true });
}
