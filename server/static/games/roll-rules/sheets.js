/** @import { RuleSheetsView, View } from "../../core/contract.js" */

export const sheetsOf = (/** @type {View} */ table) => /** @type {RuleSheetsView} */ (table.sheets);
