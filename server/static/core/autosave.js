// For what is saved as it is entered, with no button: a lesson's names, the set-up's corners.
// Each value waits here, through a reload or a lost connection, until the server has it.

import { report } from "./actions.js";
import { RETRY_MS, RequestError, request } from "./http.js";
import { receive, redraw } from "./store.js";
import { keep, recall } from "./tab-storage.js";

const STORED = "unsaved entries";

/** @type {Map<string, {path: string, body: any}>} */
const unsaved = new Map(recall(STORED) ?? []);
/** @type {Promise<void> | null} */
let saving = null;

/**
 * POSTs `body`, which replaces any that is still waiting under this key. Sending it twice must do no harm.
 * @param {string} key @param {string} path @param {object} body
 */
export function autosave(key, path, body) {
  unsaved.set(key, { path, body });
  keep(STORED, [...unsaved]);
  allSaved();
  redraw();
}

/** The body that is waiting under this key, which is newer than the server's state. @param {string} key */
export const unsavedBody = (key) => unsaved.get(key)?.body;

export function allSaved() {
  saving ??= saveEach().finally(() => {
    saving = null;
  });
  return saving;
}

async function saveEach() {
  while (unsaved.size > 0) {
    const [[key, entry]] = unsaved;
    try {
      receive(await request(entry.path, entry.body));
    } catch (error) {
      if (error instanceof RequestError && error.reason === "offline") {
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
        continue;
      }
      report(error);
    }
    if (unsaved.get(key) === entry) unsaved.delete(key);
    keep(STORED, [...unsaved]);
    redraw();
  }
}
