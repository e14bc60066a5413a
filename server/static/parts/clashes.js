import { h } from "../core/dom.js";
import { button, questionBox } from "./controls.js";

/** @import { View } from "../core/contract.js" */
/** @import { Clash } from "../core/merge.js" */

/**
 * @typedef {object} FieldWords
 * @property {string} [label] By default, the field's name.
 * @property {(value: any, table: View) => string} [say] Puts a value into words.
 * @property {boolean} [tally] Whether it is a count, to which both changes can be applied.
 */

/**
 * Asks which to keep of two changes to one thing.
 * @param {View} table
 * @param {Clash} clash
 * @param {FieldWords | undefined} words
 * @param {(value: unknown) => unknown} decide
 */
export function clashQuestion(table, { field, row, base, mine, theirs }, words, decide) {
  const say = (/** @type {unknown} */ value) => words?.say?.(value, table) ?? plainly(value);
  const subject = row?.name ?? words?.label ?? field;
  const change =
    theirs === undefined
      ? "removed meanwhile"
      : `changed meanwhile from ${say(base)} to ${say(theirs)}`;
  const text = `${subject}: ${change}. Which is right?`;
  const both = Math.max(0, theirs + mine - base);
  return questionBox(
    text,
    "blocking clash",
    h("p", text[0].toUpperCase(), text.slice(1)),
    h(
      "div.row.centered",
      words?.tally && button(`Both changes: ${both}`, () => decide(both), { class: "primary" }),
      button(`Theirs: ${say(theirs)}`, () => decide(theirs)),
      button(`Mine: ${say(mine)}`, () => decide(mine)),
    ),
  );
}

/** @param {any} value @returns {string} */
function plainly(value) {
  if (value === undefined) return "removed";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (value === null) return "none";
  if (typeof value !== "object") return String(value);
  const parts = Object.entries(value).flatMap(([name, part]) => (name === "id" ? [] : [part]));
  return parts.map(plainly).join(Array.isArray(value) ? ", " : " ") || "none";
}
