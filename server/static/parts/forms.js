// What the games' forms have in common.

import { send, thenClose } from "../core/actions.js";
import { h } from "../core/dom.js";
import { query } from "../core/query.js";
import { button, choice, group, iconButton, submit, textInput } from "./controls.js";
import { foot } from "./dialog.js";
import { dieFace } from "./die.js";

/** @import { CharmOn, Command, OpenCheck, Preview, View } from "../core/contract.js" */
/** @import { Child } from "../core/dom.js" */

/**
 * A copy of a command for a form to fill in, and a way to change its fields.
 * @template {Command} T
 * @param {T} command
 * @returns {[T, (changes: Partial<T>) => T]}
 */
export function draftOf(command) {
  const draft = structuredClone(command);
  return [draft, (changes) => Object.assign(draft, changes)];
}

/** Asks the table what a command would do. Make one for each form, and call it while drawing. */
export function previewer() {
  /** @type {ReturnType<typeof query<Preview>>} */
  const ask = query();
  return (/** @type {View} */ table, /** @type {Command} */ command) => {
    const { value, error } = ask("/ui/preview", { command }, table.version);
    return value ?? { refusal: error, text: null, check: null };
  };
}

/** What a form comes to: why it would be refused, or else `summary`. @param {Preview | null} preview @param {Child} summary */
export function outlook(preview, summary) {
  const refusal = preview?.refusal;
  return h("div.outlook.grow", { class: refusal && "refused", role: "status" }, refusal ?? summary);
}

/**
 * The end of a form that opens or corrects a check.
 * @param {View} table
 * @param {OpenCheck} terms
 * @param {{ready: boolean, summary: Child}} parts
 */
export function checkFoot(table, terms, { ready, summary }) {
  const amending = terms.amends !== null && terms.amends !== undefined;
  const roll = !amending && table.focus === "plain_roll" && table.plain_roll;
  return [
    roll &&
      group(
        "Already thrown?",
        button(
          ["Use these dice", roll.dice.map(({ face, color }) => dieFace(face, color))],
          () => thenClose(send({ ...terms, roll: roll.id })),
          { class: "with-dice", disabled: !ready },
        ),
      ),
    foot(summary, submit(amending ? "Correct" : "Start", { disabled: !ready })),
  ];
}

/** @param {{id: number, name: string}[]} characters @param {number} chosen @param {(id: number) => unknown} choose */
export function characterChoice(characters, chosen, choose) {
  const options = characters.map(({ id, name }) => ({ value: id, label: name }));
  return choice("Character", options, chosen, choose);
}

/**
 * @param {string} label
 * @param {CharmOn | null} chosen
 * @param {(charmOn: CharmOn | null) => unknown} choose
 * @param {string} [unset] The label of a third choice, which is to have no setting.
 */
export function charmOnChoice(label, chosen, choose, unset) {
  /** @type {{value: CharmOn | null, label: string}[]} */
  const options = [
    { value: 6, label: "The 6" },
    { value: 1, label: "The 1" },
  ];
  if (unset) options.unshift({ value: null, label: unset });
  return choice(label, options, chosen, choose);
}

/**
 * Rows that can be added to `items` and taken from it.
 * @template T
 * @param {string} noun
 * @param {T[]} items
 * @param {() => T} blank
 * @param {(item: T, index: number, label: string) => Child} row
 * @param {Child} [more] Further ways to add one.
 */
export function growingList(noun, items, blank, row, more) {
  const lower = noun.toLowerCase();
  const line = (/** @type {T} */ item, /** @type {number} */ index) =>
    h(
      "div.row.line",
      null,
      row(item, index, `${noun} ${index + 1}`),
      iconButton("close", `Remove ${lower} ${index + 1}`, () => items.splice(index, 1)),
    );
  return group(
    `${noun}s`,
    items.map(line),
    button(`Add ${lower}`, () => items.push(blank()), { key: "add", icon: "plus" }),
    more,
  );
}

/** A row's text. A new, empty one takes the focus. @type {typeof textInput} */
export function rowInput(label, value, change, props) {
  const mounted = (/** @type {HTMLElement} */ input) => value || input.focus();
  return textInput(label, value, change, { mounted, ...props });
}

/** @param {string} noun @param {string[]} names @param {string} placeholder @param {Child} [more] */
export function nameList(noun, names, placeholder, more) {
  const row = (/** @type {string} */ name, /** @type {number} */ index, label = "") =>
    rowInput(label, name, (text) => names.splice(index, 1, text), { placeholder });
  return growingList(noun, names, () => "", row, more);
}

/** Rows that were left empty are no mistake: they are dropped. @param {string} name */
export const isFilled = (name) => name.trim() !== "";

/** Removes a character, species or challenge that has been saved before. @param {number | null} id */
export function removeButton(id) {
  if (id === null) return null;
  const remove = () => thenClose(send({ type: "remove_sheet", id }));
  return button("Remove", remove, { class: "danger" });
}
