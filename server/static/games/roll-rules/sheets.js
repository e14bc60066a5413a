/** @import { RuleSheetsView, Shape, View } from "../../core/contract.js" */

export const sheetsOf = (/** @type {View} */ table) => /** @type {RuleSheetsView} */ (table.sheets);

/**
 * The shapes of a first throw that is as near to `count` dice as the rule allows.
 * @param {RuleSheetsView} sheets @param {number} count @returns {Shape[]}
 */
export function firstThrow({ shapes, least_dice, most_dice }, count) {
  const length = Math.min(most_dice, Math.max(least_dice, count));
  return Array.from({ length }, (_, at) => shapes[at % shapes.length] ?? "d6");
}
