// One view for each game: its sheets, and the form that opens a check. All else is drawn alike.

import { bloodAndBile } from "./blood-and-bile/index.js";
import { liarsDice } from "./liars-dice/index.js";
import { rollRules } from "./roll-rules/index.js";
import { underfoot } from "./underfoot/index.js";

/** @import { OpenCheck, Shape, View } from "../core/contract.js" */
/** @import { Child } from "../core/dom.js" */

/**
 * @typedef {object} Game
 * @property {import("../parts/icons.js").IconName} icon
 * @property {string} blurb
 * @property {(table: View) => {title: string, text: string, actions?: Child}} welcome
 * @property {(table: View) => Child} dock Where checks start, along the foot of the page.
 * @property {(table: View) => Child} [scene] The GM's terms for the checks to come.
 * @property {(terms: any) => void} openCheck Opens the check form on the game's own `OpenCheck`.
 * @property {(table: View, terms: OpenCheck) => Child} [progress] Of what a check counts toward.
 * @property {(table: View) => Partial<Record<import("../parts/die.js").Color, string>>} [colorMeanings]
 * @property {number} [groupFrom] From this many on, dice are grouped by face.
 * @property {(table: View, usual: number) => Shape[]} [diceToThrow] If a throw needs no check to be opened.
 */

/** By the table's ids. @type {Record<string, Game>} */
export const GAMES = {
  underfoot,
  "blood-and-bile": bloodAndBile,
  "liars-dice": liarsDice,
  "roll-rules": rollRules,
};

/** @param {View} table */
export const gameOf = (table) => GAMES[table.game];
