// The form that makes, edits and removes a character, a species or a challenge.

import { bind, button, form, submit, textField } from "../parts/controls.js";
import { askFirst, foot } from "../parts/dialog.js";
import { defineForm } from "../parts/drafts.js";
import { growingList, isFilled, rowInput } from "../parts/forms.js";

/** @import { Command, Item, View } from "../core/contract.js" */
/** @import { Child } from "../core/dom.js" */
/** @import { FieldWords } from "../parts/clashes.js" */

const REMOVAL = "Past rolls stay in the history, and Undo takes this back.";

/**
 * What a kind of sheet puts into the form.
 * @typedef {object} SheetParts
 * @property {string} title
 * @property {Child[]} fields Those that follow its name.
 * @property {Command} [command] If it is not the draft as it stands.
 * @property {Child} [summary]
 * @property {boolean} [unready] Whether it cannot be saved yet.
 */

/**
 * Returns what opens the form on a sheet, or on a blank one. A sheet is the command that saves it.
 * @template {Command & {id: number | null, name: string}} T
 * @param {string} name
 * @param {object} kind
 * @param {(table: View) => T[]} kind.all Those that are saved.
 * @param {(table: View) => NoInfer<T>} kind.blank
 * @param {(table: View, draft: T) => SheetParts} kind.draw
 * @param {Record<string, FieldWords>} [kind.words]
 */
export function defineSheetForm(name, { all, blank, draw, words }) {
  return defineForm(name, {
    start: (table, /** @type {T} */ sheet = blank(table)) => sheet,
    saved: (table, { id }) => all(table).find((one) => one.id === id),
    words,
    draw(table, { draft, save, finish }) {
      const { title, fields, command = draft, summary, unready } = draw(table, draft);
      return {
        title,
        body: form(
          () => save(command),
          textField("Name", ...bind(draft, "name"), { required: true }),
          ...fields,
          foot(summary, removeButton(draft, finish), submit("Save", { disabled: unready })),
        ),
      };
    },
  });
}

/** @param {{id: number | null, name: string}} sheet @param {() => void} finish */
function removeButton({ id, name }, finish) {
  if (id === null) return null;
  const command = /** @type {const} */ ({ type: "remove_sheet", id });
  const ask = askFirst(`Remove ${name}?`, REMOVAL, "Yes, remove", command, finish);
  return button("Remove", ask, { class: "danger" });
}

/** Like `nameList`, for rows that have ids. @param {string} noun @param {Item[]} items @param {string} placeholder @param {Child} [more] */
export function itemList(noun, items, placeholder, more) {
  const row = (/** @type {string} */ label, /** @type {Item} */ item) =>
    rowInput(label, ...bind(item, "name"), { placeholder });
  return growingList(noun, items, { id: null, name: "" }, row, more);
}

/** @template {Item} T @param {T[]} items */
export const filledItems = (items) => items.filter(({ name }) => isFilled(name));
