// What the games' forms have in common.

import { h } from "../core/dom.js";
import { recentCheck } from "../core/lookups.js";
import { button, chip, group, iconButton, submit, textInput } from "./controls.js";
import { askFirst, foot } from "./dialog.js";
import { dieFace } from "./die.js";

/** @import { CheckView, Command, Item, OpenCheck, Preview, View } from "../core/contract.js" */
/** @import { Child } from "../core/dom.js" */

/** What a form comes to: why it would be refused, or else `summary`. @param {Preview | null} preview @param {Child} summary */
export function formSummary(preview, summary) {
  const refusal = preview?.refusal;
  return h(
    "div.form-summary.muted.grow",
    { class: refusal && "refused", role: "status" },
    refusal ?? summary,
  );
}

/**
 * The end of a form that opens or corrects a check.
 * @param {View} table
 * @param {{draft: OpenCheck, save: (command: Command) => unknown}} checkForm
 * @param {Preview | string} result What the check would come to, or else what is still to choose.
 * @param {(check: CheckView) => Child} [odds] Of a check that has not been thrown.
 */
export function checkFoot(table, { draft: terms, save }, result, odds) {
  const disabled = typeof result === "string";
  const check = !disabled && result.check;
  const summary = disabled
    ? formSummary(null, result)
    : formSummary(result, check && (odds?.(check) || check.verdict?.headline || check.prompt));
  const roll = !terms.amends && table.focus === "plain_roll" && table.plain_roll;
  const useRoll = () => roll && save({ ...terms, roll: roll.id });
  return [
    roll &&
      group(
        "Already thrown?",
        button(["Use these dice", roll.dice.map(dieFace)], useRoll, {
          class: "with-dice",
          disabled,
        }),
      ),
    foot(summary, submit(terms.amends ? "Correct" : "Start", { disabled })),
  ];
}

/**
 * For one thing or none, such as a skill. A check may have been thrown with one that is now removed.
 * @template {string | number} Id
 * @param {string} noun @param {{id: Id | null, name: string}[]} things
 * @param {Id | null} chosen @param {(id: Id | null) => unknown} choose
 */
export function optionalChips(noun, things, chosen, choose) {
  const removed = chosen && !things.some(({ id }) => id === chosen);
  return [...things, ...(removed ? [{ id: chosen, name: `The removed ${noun}` }] : [])].map(
    ({ id, name }) => chip(name, id === chosen, (on) => choose(on ? id : null)),
  );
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

/** @param {string} noun @param {string[]} names @param {string} placeholder */
export function nameList(noun, names, placeholder) {
  const row = (/** @type {string} */ name, /** @type {number} */ index, label = "") =>
    rowInput(label, name, (text) => names.splice(index, 1, text), { placeholder });
  return growingList(noun, names, () => "", row);
}

/** Like `nameList`, for rows that have ids. @param {string} noun @param {Item[]} items @param {string} placeholder @param {Child} [more] */
export function itemList(noun, items, placeholder, more) {
  const row = (/** @type {Item} */ item, /** @type {number} */ _index, label = "") =>
    rowInput(label, item.name, (name) => Object.assign(item, { name }), { placeholder });
  return growingList(noun, items, () => ({ id: null, name: "" }), row, more);
}

/** @template {Item} T @param {T[]} items */
export const filledItems = (items) => items.filter(({ name }) => isFilled(name));

/** Rows that were left empty are no mistake: they are dropped. @param {string} name */
export const isFilled = (name) => name.trim() !== "";

/**
 * Removes a character, species or challenge that has been saved before.
 * @param {{draft: {id: number | null, name: string}, finish: () => void}} sheetForm
 */
export function removeButton({ draft: { id, name }, finish }) {
  if (id === null) return null;
  const warning = "Past rolls stay in the history, and Undo takes this back.";
  const command = /** @type {const} */ ({ type: "remove_sheet", id });
  const ask = askFirst(`Remove ${name}?`, warning, "Yes, remove", command, finish);
  return button("Remove", ask, { class: "danger" });
}

/** The terms of the check that a form corrects, as they now stand. @template {OpenCheck} T @param {View} table @param {T} draft */
export function savedTerms(table, { amends }) {
  return /** @type {T | undefined} */ (recentCheck(table, amends)?.terms);
}

/** @param {{id: number | null, name: string}[]} sheets @param {number | null} id */
export const nameOf = (sheets, id) => sheets.find((sheet) => sheet.id === id)?.name ?? "none";
