// Changes to the table. Each resolves to whether it was made; a refusal is shown here.

import { RETRY_MS, RequestError, randomId, request } from "./http.js";
import { closeDialog, dismissToast, receive, redraw, showToast, store } from "./store.js";
import { keep, recall } from "./tab-storage.js";
import { noteChange } from "./taps.js";

/** @import { Command, Envelope, View } from "./contract.js" */

const UNANSWERED = "unanswered command";

/**
 * POSTs to a route that answers with the new state.
 * @param {string} path
 * @param {object} [body]
 */
export function post(path, body = {}) {
  return change(async () => {
    receive(await request(path, body));
  });
}

/**
 * Sends a command, made on the table that is on screen. Not even a reload leaves its fate unknown.
 * @param {Command} command
 * @param {string} [draft] The key of a form's draft, to drop once the command is taken.
 */
export function send(command, draft) {
  const envelope = { id: randomId(), version: store.state?.table.version ?? 0, command };
  return change(() => deliverCommand({ envelope, draft }, false));
}

/** Finds out what became of a command that was on its way when the page was last left. */
export async function finishUnanswered() {
  const unanswered = recall(UNANSWERED);
  if (unanswered) await change(() => deliverCommand(unanswered, true));
}

/** @param {{envelope: Envelope, draft?: string}} sending @param {boolean} lost */
async function deliverCommand({ envelope, draft }, lost) {
  keep(UNANSWERED, { envelope, draft });
  try {
    await deliver("/ui/commands", envelope, lost);
    if (draft) keep(draft, null);
  } finally {
    keep(UNANSWERED, null);
  }
}

/** POSTs a file to a route that takes an `id`. @param {string} path @param {Blob} file */
export function sendFile(path, file) {
  return change(() => deliver(`${path}?id=${randomId()}`, file, false));
}

/** Counts a photo as a throw. @param {File} photo */
export async function sendPhoto(photo) {
  const reading = "Reading the photo…";
  const sent = sendFile("/ui/photo", photo);
  showToast(reading);
  if ((await sent) && store.toast?.text === reading) dismissToast();
}

/** One change at a time. @param {() => Promise<void>} make */
async function change(make) {
  if (store.busy) return false;
  store.busy = true;
  store.toast = null;
  noteChange();
  redraw();
  try {
    await make();
    return true;
  } catch (error) {
    report(error);
    return false;
  } finally {
    store.busy = false;
    store.unanswered = false;
    redraw();
  }
}

/**
 * Repeats a request until it is answered. It must carry an id, by which the server acts on it once.
 * A new tap would have a new id, and could pay a second time for what was done already.
 * @param {string} path @param {object} body @param {boolean} lost Whether an answer was lost before.
 */
async function deliver(path, body, lost) {
  const before = store.state?.table;
  store.unanswered = lost;
  for (;;) {
    try {
      const state = await request(path, body);
      receive(state);
      if (store.unanswered) showToast(wentThrough(before, state.table));
      return;
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      // A busy server has not looked for the id, so it says nothing of the first attempt.
      if (error.reason !== "offline" && !(store.unanswered && error.reason === "busy")) {
        if (store.unanswered) error.message = `That did not go through. ${error.message}`;
        throw error;
      }
    }
    store.unanswered = true;
    redraw();
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

/** Quotes the log if nothing else can have written its last line. @param {View | undefined} before @param {View} after */
function wentThrough(before, after) {
  const [line] = after.log;
  const ours = after.revision - 1 === before?.revision && line?.id !== before.log[0]?.id;
  return `That went through. ${(ours && line?.text) || "There is no need to do it again."}`;
}

/**
 * Closes the dialog on top if `change` is made. Refused, it stays open with its form intact.
 * @param {Promise<boolean>} change
 */
export async function thenClose(change) {
  const dialog = store.dialogs[store.dialogs.length - 1];
  const made = await change;
  if (made && dialog) closeDialog(dialog);
  return made;
}

/** Shows why a request failed. @param {unknown} error */
export function report(error) {
  if (!(error instanceof RequestError)) throw error;
  showToast(error.message, "warning");
}
