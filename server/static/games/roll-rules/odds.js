import { h } from "../../core/dom.js";
import { query } from "../../core/query.js";
import { openDialog } from "../../core/store.js";
import { bind, dropdown, group, meter, notice, numberField } from "../../parts/controls.js";
import { spreadChart } from "./chart.js";
import { firstThrow, sheetsOf } from "./sheets.js";

/** @import { RuleOdds, RuleSheetsView, Shape, View } from "../../core/contract.js" */
/** @typedef {{shapes?: Shape[], face?: string, atLeast?: number}} Chosen */

/** The exact odds of many dice run to forty digits, which nobody reads. */
const LONGEST_FRACTION = 15;
const FIRST_COUNT = 3;

export function openOdds() {
  /** @type {Chosen} */
  const chosen = {};
  openDialog(({ table }) => {
    const sheets = sheetsOf(table);
    const last = lastShapes(sheets);
    const usual = firstThrow(sheets, last.length || table.check?.dice_wanted || FIRST_COUNT);
    const shapes = chosen.shapes ?? (last.length === usual.length ? last : usual);
    return {
      title: `Odds: ${sheets.name}`,
      body: [diceChoice(table, shapes, chosen), oddsList(sheets, chosen, shapes)],
    };
  });
}

const lastShapes = (/** @type {RuleSheetsView} */ { last_roll }) =>
  last_roll?.dice.map(({ shape }) => shape) ?? [];

/** How many of each shape. @param {View} table @param {Shape[]} dice @param {Chosen} chosen */
function diceChoice(table, dice, chosen) {
  const sheets = sheetsOf(table);
  const { shapes, least_dice, most_dice } = sheets;
  if (least_dice === most_dice) return null;
  if (shapes.length > 0) {
    const recount = (/** @type {number} */ count) =>
      Object.assign(chosen, { shapes: firstThrow(sheets, count) });
    return numberField("Dice", dice.length, recount, { min: least_dice, max: most_dice });
  }
  /** @param {Shape} shape */
  function field(shape) {
    const others = dice.filter((one) => one !== shape);
    const recount = (/** @type {number} */ count) =>
      Object.assign(chosen, { shapes: [...others, ...Array(count).fill(shape)] });
    const limits = { min: Math.max(0, least_dice - others.length), max: most_dice - others.length };
    const label = shape === "d6" ? "Dice" : `${shape}s`;
    return numberField(label, dice.length - others.length, recount, limits);
  }
  const others = /** @type {Shape[]} */ (Object.keys(table.shapes)).filter((one) => one !== "d6");
  const more = dice.filter((shape) => shape !== "d6").length;
  return [
    field("d6"),
    h(
      "details",
      h("summary", more > 0 ? `And ${more} of other shapes` : "Other shapes"),
      h("div.row", others.map(field)),
    ),
  ];
}

/**
 * For a first throw of these shapes. If they are the last roll's, so are its colors and kinds.
 * @param {RuleSheetsView} sheets @param {Chosen} chosen
 */
export function oddsList(sheets, chosen, shapes = lastShapes(sheets)) {
  const isAsLast = String([...shapes].sort()) === String(lastShapes(sheets).sort());
  const roll = isAsLast ? sheets.last_roll : null;
  const dice = roll
    ? roll.dice.map(({ shape, color, kind }) => ({ shape, color, kind: kind?.name }))
    : shapes.map((shape) => ({ shape }));
  const inputs = Object.fromEntries(sheets.inputs.map(({ name, value }) => [name, value]));
  const found = query("ruleOdds", { text: sheets.text, inputs, dice, face: chosen.face });
  if (!found) return h("div.odds", { "aria-busy": true }, h("p.muted", "Working them out…"));
  const { count, caption, outcomes, spread, faces, note } = found;
  const last = roll?.tallies && spread ? Number(roll.tallies[spread.tally] ?? 0) : undefined;
  const options = faces.map((face) => ({ value: face, label: face }));
  return h(
    "div.odds.stack",
    // An earlier answer stays until the next arrives, which may take a second.
    { "aria-busy": count !== dice.length },
    // A rule with one outcome always has it, which says nothing.
    outcomes.length > (spread ? 1 : 0) &&
      h("div", h("p.caption", caption), h("ul", { "aria-label": "Odds" }, outcomes.map(line))),
    spread &&
      faces.length > 0 &&
      group(
        "How many show",
        dropdown("Face", options, spread.tally, (face) => Object.assign(chosen, { face })),
      ),
    spread && spreadChart(spread, last, ...bind(chosen, "atLeast")),
    note && (outcomes.length > 0 ? h("p.muted.small", note) : notice("info", note)),
  );
}

/** @param {RuleOdds["outcomes"][0]} outcome */
function line({ label, success, chance }) {
  return h(
    "li",
    { class: success && "success" },
    h("span", label),
    " ",
    meter(chance.value),
    h("strong", chance.percent),
    " ",
    h("small", chance.fraction.length <= LONGEST_FRACTION && chance.fraction),
  );
}
