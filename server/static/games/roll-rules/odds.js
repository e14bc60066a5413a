import { h } from "../../core/dom.js";
import { query } from "../../core/query.js";
import { openDialog } from "../../core/store.js";
import { dropdown, group, meter, notice, numberField } from "../../parts/controls.js";
import { spreadChart } from "./chart.js";
import { firstThrow, sheetsOf } from "./sheets.js";

/** @import { DieToWeigh, InputView, OddsRequest, RuleOdds, Shape, View } from "../../core/contract.js" */

/** The exact odds of many dice run to forty digits, which nobody reads. */
const LONGEST_FRACTION = 15;
const FIRST_COUNT = 3;

export function openOdds() {
  const odds = oddsList();
  /** @type {DieToWeigh[] | null} */
  let chosen = null;
  openDialog(({ table }) => {
    const sheets = sheetsOf(table);
    const { name, text, inputs, last_roll } = sheets;
    const last = (last_roll?.dice ?? []).map(toWeigh);
    const usual = firstThrow(sheets, last.length || table.check?.dice_wanted || FIRST_COUNT);
    const unchosen = last.length === usual.length ? last : usual.map((shape) => ({ shape }));
    const dice = chosen ?? unchosen;
    const isAsLast = shapesOf(dice) === shapesOf(last);
    const choose = (/** @type {DieToWeigh[]} */ others) => {
      chosen = others;
    };
    return {
      title: `Odds: ${name}`,
      body: [
        diceChoice(table, dice, choose),
        odds(
          { text, inputs: valuesOf(inputs), dice: isAsLast ? last : dice },
          isAsLast ? last_roll?.tallies : null,
        ),
      ],
    };
  });
}

/** @param {{shape: Shape, color: string, kind: {name: string} | null}} die @returns {DieToWeigh} */
export const toWeigh = ({ shape, color, kind }) => ({ shape, color, kind: kind?.name ?? null });

const shapesOf = (/** @type {DieToWeigh[]} */ dice) => String(dice.map((die) => die.shape).sort());

/** How many of each shape. @param {View} table @param {DieToWeigh[]} dice @param {(dice: DieToWeigh[]) => void} choose */
function diceChoice(table, dice, choose) {
  const sheets = sheetsOf(table);
  const { shapes, least_dice, most_dice } = sheets;
  if (least_dice === most_dice) return null;
  if (shapes.length > 0) {
    const recount = (/** @type {number} */ count) =>
      choose(firstThrow(sheets, count).map((shape) => ({ shape })));
    return numberField("Dice", dice.length, recount, { min: least_dice, max: most_dice });
  }
  /** @param {Shape} shape */
  function field(shape) {
    const others = dice.filter((die) => die.shape !== shape).map(({ shape }) => ({ shape }));
    const recount = (/** @type {number} */ count) =>
      choose([...others, ...Array(count).fill({ shape })]);
    return numberField(
      shape === "d6" ? "Dice" : `${shape}s`,
      dice.length - others.length,
      recount,
      {
        min: Math.max(0, least_dice - others.length),
        max: most_dice - others.length,
      },
    );
  }
  const others = /** @type {Shape[]} */ (Object.keys(table.shapes)).filter((one) => one !== "d6");
  const more = dice.filter(({ shape }) => shape !== "d6").length;
  return [
    field("d6"),
    h(
      "details",
      h("summary", more > 0 ? `And ${more} of other shapes` : "Other shapes"),
      h("div.row", others.map(field)),
    ),
  ];
}

/** @param {readonly InputView[]} inputs */
export const valuesOf = (inputs) => Object.fromEntries(inputs.map((one) => [one.name, one.value]));

/** Make one for each dialog, and call it while drawing. */
export function oddsList() {
  /** @type {{face?: string, atLeast?: number}} */
  const chosen = {};
  /** @param {OddsRequest} request @param {Record<string, number | boolean> | null} [tallies] Of the last roll. */
  return (request, tallies) => {
    const found = query("ruleOdds", { ...request, face: chosen.face });
    // An earlier answer stays until the next arrives, which may take a second.
    const pending = found?.count !== request.dice.length;
    if (!found) return h("div.odds", { "aria-busy": true }, h("p.muted", "Working them out…"));
    const { caption, outcomes, spread, faces, note } = found;
    const last = tallies && spread ? Number(tallies[spread.tally] ?? 0) : undefined;
    const options = faces.map((face) => ({ value: face, label: face }));
    return h(
      "div.odds.stack",
      { "aria-busy": pending },
      // A rule with one outcome always has it, which says nothing.
      outcomes.length > (spread ? 1 : 0) &&
        h("div", h("p.caption", caption), h("ul", { "aria-label": "Odds" }, outcomes.map(line))),
      spread &&
        faces.length > 0 &&
        group(
          "How many show",
          dropdown("Face", options, spread.tally, (face) => Object.assign(chosen, { face })),
        ),
      spread &&
        spreadChart(spread, last, chosen.atLeast, (atLeast) => Object.assign(chosen, { atLeast })),
      note && (outcomes.length > 0 ? h("p.muted.small", note) : notice("info", note)),
    );
  };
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
