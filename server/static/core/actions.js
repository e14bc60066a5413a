// Every change that the page makes. They go one at a time and in order, each with an id, and are
// repeated until they are answered, even after a reload. A refusal is shown here.

import { call, randomId, refusal, untilAnswered } from "./client.js";
import { keep, recall } from "./storage.js";
import { closeDialog, dismissToast, receive, redraw, showToast, store } from "./store.js";
import { noteChange } from "./taps.js";

/** @import { Envelope, PageState } from "./contract.js" */
/** @typedef {Envelope["command"]} AnyCommand */

/**
 * @typedef {object} Letter
 * @property {Envelope} envelope
 * @property {string} [entry] What an entry is about. A later one about the same takes its place.
 * @property {string} [draft] The key of a form's draft, to drop once the command is taken.
 */

const OUTBOX = "outbox";

/** @type {Letter[]} */
let outbox = [];
/** Settles when all that was sent has been answered. @type {Promise<unknown>} */
let lastInLine = Promise.resolve();

/**
 * Sends a tap's command, made on what is on screen. Resolves to whether it was taken.
 * @param {AnyCommand} command
 */
export const send = (command) => tap(() => post({ envelope: envelopeOf(command) }));

/**
 * Closes the dialog on top if the command is taken. Refused, it stays open with its form intact.
 * @param {AnyCommand} command @param {string} [draft]
 */
export function sendAndClose(command, draft) {
  return tap(() => post({ envelope: envelopeOf(command), draft }, store.dialogs.at(-1)));
}

/**
 * Sends what is saved as it is entered, with no button: a lesson's names, the set-up's corners.
 * @param {string} entry @param {AnyCommand} command
 */
export function enter(entry, command) {
  post({ envelope: envelopeOf(command), entry }).catch(report);
  redraw();
}

/** An entry that is on its way, and so is newer than the state. @param {string} entry @returns {any} */
export const entered = (entry) => outbox.find((each) => each.entry === entry)?.envelope.command;

/** @param {"photo" | "lessonPhoto" | "trialPhoto" | "importCampaign" | "importDice"} route @param {Blob} file */
export function sendFile(route, file) {
  const id = randomId();
  return tap(() => deliver(() => call(route, { id }, file)));
}

/** Counts a photo as a throw. @param {File} photo */
export async function sendPhoto(photo) {
  const reading = "Reading the photo…";
  const sent = sendFile("photo", photo);
  showToast(reading);
  if ((await sent) && store.toast?.text === reading) dismissToast();
}

/** Finds out what became of all that was on its way when the page was last left. */
export function finishUnanswered() {
  /** @type {Letter[]} */
  const letters = recall(OUTBOX) ?? [];
  for (const letter of letters) {
    if (letter.entry) post(letter).catch(report);
    else tap(() => post(letter), true);
  }
}

/** @param {AnyCommand} command @returns {Envelope} */
function envelopeOf(command) {
  const { state } = store;
  const version = state && { table: state.table.version, tray: state.parts.commands.version };
  return { id: randomId(), version, command };
}

/** @param {Letter} letter @param {import("./store.js").Dialog} [dialog] To close once it is taken. */
async function post(letter, dialog) {
  setOutbox([...outbox.filter(({ entry }) => !entry || entry !== letter.entry), letter]);
  try {
    await deliver(() => (outbox.includes(letter) ? call("command", letter.envelope) : null));
    if (letter.draft) keep(letter.draft, null);
    if (dialog) closeDialog(dialog);
  } finally {
    setOutbox(outbox.filter((other) => other !== letter));
    redraw();
  }
}

/** @param {Letter[]} letters */
function setOutbox(letters) {
  outbox = letters;
  keep(OUTBOX, letters);
}

/** @param {() => Promise<PageState> | null} attempt */
async function deliver(attempt) {
  function onSilence() {
    store.unanswered = store.busy;
    redraw();
  }
  const answer = lastInLine.then(() => untilAnswered(attempt, onSilence));
  lastInLine = answer.catch(() => {});
  const state = await answer;
  if (state) receive(state);
}

/**
 * No tap is taken until the last is answered. With its new id, it could pay twice for one thing.
 * @param {() => Promise<void>} make @param {boolean} [lost] Whether an answer was lost already.
 */
async function tap(make, lost = false) {
  if (store.busy) return false;
  const before = store.state;
  Object.assign(store, { busy: true, unanswered: lost, toast: null });
  noteChange();
  redraw();
  try {
    await make();
    if (store.unanswered) showToast(`That went through. ${whatItDid(before, store.state)}`);
    return true;
  } catch (error) {
    report(error);
    return false;
  } finally {
    Object.assign(store, { busy: false, unanswered: false });
    redraw();
  }
}

/** Quotes the log if nothing else can have written its last line. @param {PageState | null} before @param {PageState | null} after */
function whatItDid(before, after) {
  const line = after?.table.log[0];
  const alone =
    before?.parts.commands.version === after?.parts.commands.version &&
    before?.table.revision === (after?.table.revision ?? 0) - 1;
  const ours = alone && line?.id !== before?.table.log[0]?.id;
  return (ours && line?.text) || "There is no need to do it again.";
}

/** @param {unknown} error */
function report(error) {
  const { message } = refusal(error);
  showToast(store.unanswered ? `That did not go through. ${message}` : message, "warning");
}
