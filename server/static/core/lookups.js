// Finds checks and dice in what the server sends.

/** @import { View } from "./contract.js" */

/** A check that can still be corrected. @param {View} table @param {number | null | undefined} id */
export const recentCheck = ({ check, earlier }, id) =>
  [check, ...earlier].find((one) => one && one.id === id);

/** Every die that can still be corrected. @param {View} table */
export const recentDice = ({ check, plain_roll, earlier }) =>
  [check, plain_roll, ...earlier].flatMap((holder) => holder?.dice ?? []);
