// One view for each game: its sheets, and the form that opens a check. All else is drawn alike.

import { bloodAndBile } from "./blood-and-bile/index.js";
import { liarsDice } from "./liars-dice.js";
import { underfoot } from "./underfoot/index.js";

/** @import { Child } from "../core/dom.js" */
/** @import { Command, Table } from "../core/state.js" */

/**
 * @typedef {object} Game
 * @property {import("../parts/icons.js").IconName} icon
 * @property {string} blurb
 * @property {(table: Table) => {title: string, text: string, actions?: Child}} welcome
 * @property {(table: Table) => Child} dock Where checks start, along the foot of the page.
 * @property {(terms: Command) => void} openCheck Opens the check form on these terms.
 * @property {(table: Table, terms: Command) => Child} [progress] Of what a check counts toward.
 * @property {(table: Table) => Partial<Record<import("../parts/die.js").Color, string>>} [colorMeanings]
 */

/** By the table's ids. @type {Record<string, Game>} */
export const GAMES = { underfoot, "blood-and-bile": bloodAndBile, "liars-dice": liarsDice };

/** @param {Table} table */
export const gameOf = (table) => GAMES[table.game];
