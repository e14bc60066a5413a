// Finds checks and dice in what the server sends.

/** @import { View } from "./contract.js" */

/** A check that can still be corrected. @param {View} table @param {number | null | undefined} id */
export const recentCheck = ({ check, earlier, queue }, id) =>
  [check, ...earlier, ...queue].find((one) => one && one.id === id);

/** The open check, and those that wait behind it. @param {View} table */
export const unsettledChecks = ({ check, queue }) =>
  check && check.stage !== "settled" ? [check, ...queue] : queue;

/** The open check, or else the one that the next throw opens. @param {View} table */
export const awaitedCheck = (table) => unsettledChecks(table).at(0);

/** Those of the game being played, if it has any. @param {View} table */
export const characters = ({ sheets }) => ("characters" in sheets ? sheets.characters : []);

/** Every die that can still be corrected. @param {View} table */
export const recentDice = ({ check, plain_roll, earlier }) =>
  [check, plain_roll, ...earlier].flatMap((holder) => holder?.dice ?? []);
