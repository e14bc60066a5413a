// What the games' forms have in common.

import { h } from "../core/dom.js";
import { recentCheck } from "../core/lookups.js";
import { bind, button, chip, group, iconButton, submit, textInput } from "./controls.js";
import { foot } from "./dialog.js";
import { dieFace } from "./die.js";

/** @import { CheckView, Command, OpenCheck, Preview, View } from "../core/contract.js" */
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
 * A check may have been thrown with a thing that has since been removed, which is then offered too.
 * @template {string | number} Id
 * @param {string} noun @param {{id: Id | null, name: string}[]} things @param {Id | null} chosen
 */
export function withRemoved(noun, things, chosen) {
  const removed = chosen && !things.some(({ id }) => id === chosen);
  return removed ? [...things, { id: chosen, name: `The removed ${noun}` }] : things;
}

/**
 * For one thing or none, such as a skill.
 * @template {string | number} Id
 * @param {string} noun @param {{id: Id | null, name: string}[]} things
 * @param {Id | null} chosen @param {(id: Id | null) => unknown} choose
 */
export function optionalChips(noun, things, chosen, choose) {
  return withRemoved(noun, things, chosen).map(({ id, name }) =>
    chip(name, id === chosen, (on) => choose(on ? id : null)),
  );
}

/**
 * Rows that can be added to `items` and taken from it.
 * @template T
 * @param {string} noun @param {T[]} items @param {T} blank
 * @param {(label: string, item: T, index: number) => Child} row
 * @param {Child} [more] Further ways to add one.
 */
export function growingList(noun, items, blank, row, more) {
  const lower = noun.toLowerCase();
  const lines = items.map((item, index) =>
    h(
      "div.line.full",
      row(`${noun} ${index + 1}`, item, index),
      iconButton("close", `Remove ${lower} ${index + 1}`, () => items.splice(index, 1)),
    ),
  );
  const add = button(`Add ${lower}`, () => items.push(blank), { key: "add", icon: "plus" });
  return group(`${noun}s`, lines, add, more);
}

/** A row's text. A new, empty one takes the focus. @type {typeof textInput} */
export function rowInput(label, value, change, props) {
  const mounted = (/** @type {HTMLElement} */ input) => value || input.focus();
  return textInput(label, value, change, { mounted, ...props });
}

/** @param {string} noun @param {string[]} names @param {string} placeholder */
export function nameList(noun, names, placeholder) {
  return growingList(noun, names, "", (label, _, index) =>
    rowInput(label, ...bind(names, index), { placeholder }),
  );
}

/** Rows that were left empty are no mistake: they are dropped. @param {string} name */
export const isFilled = (name) => name.trim() !== "";

/** The terms of the check that a form corrects, as they now stand. @template {OpenCheck} T @param {View} table @param {T} draft */
export function savedTerms(table, { amends }) {
  return /** @type {T | undefined} */ (recentCheck(table, amends)?.terms);
}

/** @param {{id: number | null, name: string}[]} sheets @param {number | null} id */
export const nameOf = (sheets, id) => sheets.find((sheet) => sheet.id === id)?.name ?? "none";
