// Forms whose drafts are not lost: to Back, to a reload, to a change of game, or to an edit made on
// another device meanwhile.

import { send } from "../core/actions.js";
import { h } from "../core/dom.js";
import { merge, same } from "../core/merge.js";
import { query } from "../core/query.js";
import { keep, recall } from "../core/storage.js";
import { closeDialog, onState, openDialog, playing, showToast, store } from "../core/store.js";
import { clashQuestion } from "./clashes.js";
import { button, notice } from "./controls.js";

/** @import { Command, PageState, Preview, View } from "../core/contract.js" */
/** @import { Dialog } from "../core/store.js" */
/** @import { FieldWords } from "./clashes.js" */

/**
 * @template T
 * @typedef {object} Form
 * @property {T} draft Plain JSON. Change it in place, or with `set`.
 * @property {(changes: Partial<T>) => unknown} set
 * @property {(table: View, command: Command) => Preview} preview What the command would do.
 * @property {(command: Command) => Promise<boolean>} save Sends it, and if it is taken, finishes.
 * @property {() => void} finish Closes the form and drops its draft.
 */

/**
 * For a form that edits something which other devices can change too.
 * @template T
 * @typedef {object} Shared
 * @property {(table: View, draft: T) => T | undefined} [saved] It as it now stands at the table.
 * @property {Record<string, FieldWords>} [words] By field, for asking about a clash.
 * @property {(table: View, draft: T) => unknown} [restsOn] For a form that does something rather
 *   than edit it. If this changes, its tap would act on what was not seen, so the form closes.
 * @property {string} [overtaken] What is said then.
 */

/** @type {Map<string, (initial: any) => void>} */
const openers = new Map();
/** Of each open form that has been changed. @type {WeakMap<Dialog, {key: string, name: string, initial: unknown}>} */
const halfFilled = new WeakMap();
let reopening = false;

/** @type {Preview} */
const NO_PREVIEW = { refusal: null, text: null, check: null };

/**
 * Call this once for each kind of form, as its module loads. It returns what opens the form.
 * A draft is kept for each `id`, `amends` or `character` that the form is opened with.
 * @template {Record<string, any>} T
 * @param {string} name
 * @param {(state: PageState, form: Form<T>) => ReturnType<Dialog>} draw
 * @param {Shared<T>} [shared]
 * @returns {(initial: T, onSaved?: () => void) => void}
 */
export function defineForm(name, draw, shared) {
  if (openers.has(name)) throw new Error(`Two forms are called "${name}".`);
  /** @param {T} initial @param {() => void} [onSaved] */
  function open(initial, onSaved, isReopened = false) {
    const subject = initial.id ?? initial.amends ?? initial.character;
    const key = `draft ${store.state && playing(store.state)} ${name} ${subject}`;
    const basis = () =>
      JSON.stringify(store.state && shared?.restsOn?.(store.state.table, initial));
    /** @type {{base: T, draft: T, seen?: string} | null} */
    let restored = recall(key);
    const seen = basis();
    if (restored && restored.seen !== seen) {
      restored = null;
      keep(key, null);
      if (isReopened) return;
    }
    let saving = false;
    let base = restored?.base ?? structuredClone(initial);
    const draft = restored?.draft ?? structuredClone(initial);
    let undecided = false;
    const ask = query("preview", (refusal) => ({ ...NO_PREVIEW, refusal }));

    /** @type {Form<T>} */
    const form = {
      draft,
      set: (changes) => Object.assign(draft, changes),
      preview: (table, command) => ask({ command }, table.version) ?? NO_PREVIEW,
      async save(command) {
        if (undecided) {
          showToast("This was changed meanwhile: choose what to keep first.", "warning");
          document.querySelector(".clash")?.scrollIntoView();
          return false;
        }
        saving = true;
        saving = await send(command, key);
        if (!saving) return false;
        form.finish();
        onSaved?.();
        return true;
      },
      finish() {
        keep(key, null);
        closeDialog(dialog);
      },
    };

    /** @param {T} theirs @param {Parameters<typeof merge>[1]} [decision] */
    function catchUp(theirs, decision) {
      const merged = merge({ base, mine: draft, theirs }, decision);
      base = merged.base;
      form.set(merged.mine);
      return merged.clashes;
    }

    function startOver() {
      form.finish();
      open(initial, onSaved);
    }

    /** @type {Dialog} */
    function dialog(state) {
      if (!saving && basis() !== seen) {
        keep(key, null);
        showToast(shared?.overtaken ?? "", "warning");
        return null;
      }
      const theirs = shared?.saved?.(state.table, draft);
      // While it is being saved, what changes at the table may be this very draft.
      const clashes = theirs && !store.busy ? catchUp(theirs) : [];
      undecided = clashes.length > 0;
      const removed = shared?.saved && !theirs && initial.id;
      if (removed) Object.assign(draft, { id: null });
      const changed = !same(draft, base);
      keep(key, changed ? { base, draft, seen } : null);
      if (changed) halfFilled.set(dialog, { key, name, initial });
      else halfFilled.delete(dialog);
      if (!changed) restored = null;

      const content = draw(state, form);
      const questions = clashes.map((clash) =>
        clashQuestion(state.table, clash, shared?.words?.[clash.field], (value) =>
          catchUp(/** @type {T} */ (theirs), { path: clash.path, value }),
        ),
      );
      const above = [
        restored && restoredNote(startOver),
        removed && notice("warning", "This was removed meanwhile. Saving it makes a new one."),
        questions,
      ];
      return content && { ...content, body: [h("div.above-form", above), content.body].flat() };
    }
    openDialog(dialog);
  }
  openers.set(name, (initial) => open(initial, undefined, true));
  return open;
}

/** @param {() => void} startOver */
function restoredNote(startOver) {
  return h(
    "div.row",
    h("p.muted.small.grow", "Not saved yet: this is how you left it."),
    button("Discard changes", startOver, { class: "quiet" }),
  );
}

/** From now on, the forms that a reload or a change of game closed open again by themselves. */
export function reopenForms() {
  /** @param {PageState} state @param {PageState | null} previous */
  function reopen(state, previous) {
    if (previous && playing(previous) === playing(state)) return;
    if (previous && !store.busy && recall(`open ${playing(previous)}`)) {
      showToast("The game or campaign was changed. Your form is kept until it is played again.");
    }
    const forms = recall(`open ${playing(state)}`) ?? [];
    // Forgotten first, so that a draft which a newer page cannot draw fails only once.
    keep(`open ${playing(state)}`, null);
    for (const { key, name, initial } of forms) if (recall(key)) openers.get(name)?.(initial);
  }
  reopening = true;
  onState(reopen);
  if (store.state) reopen(store.state, null);
}

/** Call this after each drawing. @param {PageState} state */
export function noteOpenForms(state) {
  const forms = store.dialogs.flatMap((dialog) => halfFilled.get(dialog) ?? []);
  if (reopening) keep(`open ${playing(state)}`, forms.length > 0 ? forms : null);
}
