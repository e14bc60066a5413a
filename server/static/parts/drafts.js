// Forms whose drafts are not lost: to Back, to a reload, to a change of game, or to an edit made on
// another device meanwhile.

import { sendAndClose } from "../core/actions.js";
import { h } from "../core/dom.js";
import { merge, same } from "../core/merge.js";
import { query } from "../core/query.js";
import { keep, recall } from "../core/storage.js";
import { closeDialog, latest, openDialog, playing, showToast, store } from "../core/store.js";
import { clashQuestion } from "./clashes.js";
import { button, notice } from "./controls.js";
import { restingOn } from "./dialog.js";

/** @import { Command, PageState, Preview, View } from "../core/contract.js" */
/** @import { AnyCommand } from "../core/actions.js" */
/** @import { Clash } from "../core/merge.js" */
/** @import { Dialog } from "../core/store.js" */
/** @import { FieldWords } from "./clashes.js" */

/**
 * @template T
 * @typedef {object} Form
 * @property {T} draft Plain JSON. Change it in place, or with `set`.
 * @property {(changes: Partial<T>) => unknown} set
 * @property {(command: AnyCommand) => Promise<void>} save Sends it, and if it is taken, finishes.
 * @property {() => void} finish Closes the form and drops its draft.
 */

/**
 * @template T
 * @template {unknown[]} Subject
 * @typedef {object} FormKind
 * @property {(table: View, ...subject: Subject) => T} start Makes the draft that it opens with.
 *   A draft is kept for each `id`, `amends` or `character` in that.
 * @property {(table: View, form: Form<T>) => ReturnType<Dialog>} draw
 * @property {(table: View, draft: NoInfer<T>) => NoInfer<T> | undefined} [saved] For a form that
 *   edits something which other devices can change too: it as it now stands at the table.
 * @property {Record<string, FieldWords>} [words] By field, for asking about a clash.
 * @property {(table: View, draft: T) => unknown} [restsOn] For a form that does something rather
 *   than edit it. If this changes, its tap would act on what was not seen, so the form closes.
 * @property {string} [overtaken] What is said then.
 */

/** By name, what opens a form again if it has a draft. @type {Map<string, (initial: any) => void>} */
const reopeners = new Map();
/** @type {WeakMap<Dialog, {key: string, name: string, initial: unknown}>} */
const openForms = new WeakMap();
/** The campaign and game whose forms are open. */
let tracked = "";

/** @type {Preview} */
const NO_PREVIEW = { refusal: null, text: null, check: null };

/**
 * Call this once for each kind of form, as its module loads.
 * @template {Record<string, any>} T
 * @template {unknown[]} Subject
 * @param {string} name @param {FormKind<T, Subject>} kind
 * @returns {(...subject: Subject) => Promise<void>} Opens it, and resolves if it is saved.
 */
export function defineForm(name, { start, draw, saved, words, restsOn, overtaken }) {
  /** @param {T} initial @param {() => void} [onSaved] @param {boolean} [onlyToRestore] */
  function open(initial, onSaved, onlyToRestore) {
    const subject = initial.id ?? initial.amends ?? initial.character;
    const key = `draft ${playing(latest())} ${name} ${subject}`;
    const basis = () => JSON.stringify(restsOn?.(latest().table, initial));
    const seen = basis();
    /** @type {{base: T, draft: T, seen?: string} | null} */
    let restored = recall(key);
    if (restored?.seen !== seen) {
      restored = null;
      keep(key, null);
    }
    if (onlyToRestore && !restored) return;
    let base = restored?.base ?? structuredClone(initial);
    const draft = restored?.draft ?? structuredClone(initial);
    /** @type {Clash[]} */
    let clashes = [];
    const dialog = restingOn(basis, drawDraft, () => {
      keep(key, null);
      showToast(overtaken ?? "", "warning");
    });

    /** @type {Form<T>} */
    const form = {
      draft,
      set: (changes) => Object.assign(draft, changes),
      async save(command) {
        if (clashes.length > 0) {
          showToast("This was changed meanwhile: choose what to keep first.", "warning");
          document.querySelector(".clash")?.scrollIntoView();
        } else if (await sendAndClose(command, key)) onSaved?.();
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
    function drawDraft(state) {
      const theirs = saved?.(state.table, draft);
      // While it is being saved, what changes at the table may be this very draft.
      clashes = theirs && !store.busy ? catchUp(theirs) : [];
      const removed = saved && !theirs && initial.id;
      if (removed) Object.assign(draft, { id: null });
      const changed = !same(draft, base);
      keep(key, changed ? { base, draft, seen } : null);
      if (!changed) restored = null;

      const content = draw(state.table, form);
      const questions = clashes.map((clash) =>
        clashQuestion(state.table, clash, words?.[clash.field], (value) =>
          catchUp(/** @type {T} */ (theirs), { path: clash.path, value }),
        ),
      );
      const above = [
        restored && restoredNote(startOver),
        removed && notice("warning", "This was removed meanwhile. Saving it makes a new one."),
        questions,
      ];
      return content && { ...content, body: [h("div.list", above), content.body].flat() };
    }
    openForms.set(dialog, { key, name, initial });
    openDialog(dialog);
  }

  if (reopeners.has(name)) throw new Error(`Two forms are called "${name}".`);
  reopeners.set(name, (initial) => open(initial, undefined, true));
  return (...subject) => new Promise((onSaved) => open(start(latest().table, ...subject), onSaved));
}

/** What a command would do. Call this while drawing. @param {View} table @param {Command} command */
export function preview(table, command) {
  const refused = (/** @type {string} */ refusal) => ({ ...NO_PREVIEW, refusal });
  return query("preview", { command }, table.version, refused) ?? NO_PREVIEW;
}

/** @param {() => void} startOver */
function restoredNote(startOver) {
  return h(
    "div.row",
    h("p.muted.small.grow", "Not saved yet: this is how you left it."),
    button("Discard changes", startOver, { class: "quiet" }),
  );
}

/**
 * Notes the half-filled forms, and opens again those that a reload or a change of game closed.
 * Call this after each drawing.
 * @param {PageState} state
 */
export function trackForms(state) {
  // A tap from before the reload may turn out to have saved a draft.
  if (!tracked && store.busy) return;
  const now = `open ${playing(state)}`;
  const closed = now === tracked ? null : recall(now);
  if (tracked && now !== tracked && !store.busy && recall(tracked)) {
    showToast("The game or campaign was changed. Your form is kept until it is played again.");
  }
  tracked = now;
  const forms = store.dialogs.flatMap((dialog) => openForms.get(dialog) ?? []);
  const halfFilled = forms.filter(({ key }) => recall(key));
  // Noted before any is opened, so that a draft which a newer page cannot draw fails only once.
  keep(now, halfFilled.length > 0 ? halfFilled : null);
  for (const { name, initial } of closed ?? []) reopeners.get(name)?.(initial);
}
