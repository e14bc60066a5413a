import { h } from "../../core/dom.js";
import { query } from "../../core/query.js";
import { openDialog } from "../../core/store.js";
import { meter, notice, numberField } from "../../parts/controls.js";
import { sheetsOf } from "./sheets.js";

/** @import { InputView, OddsRequest, RuleOdds } from "../../core/contract.js" */

/** The exact odds of many dice run to forty digits, which nobody reads. */
const LONGEST_FRACTION = 15;
const FIRST_COUNT = 3;

export function openOdds() {
  const odds = oddsList();
  /** @type {number | null} */
  let chosen = null;
  openDialog(({ table }) => {
    const { name, text, inputs, count: fixed, most_dice } = sheetsOf(table);
    const dice = table.check?.dice ?? [];
    const last = dice.filter(({ shape }) => shape === "d6").map(({ color }) => color);
    const count = fixed ?? chosen ?? (table.check?.dice_wanted || last.length || FIRST_COUNT);
    const change = (/** @type {number} */ value) => {
      chosen = value;
    };
    return {
      title: `Odds: ${name}`,
      body: [
        last.length < dice.length && notice("info", "These odds are for d6s only."),
        fixed === null && numberField("Dice", count, change, { min: 1, max: most_dice }),
        odds({ text, inputs: valuesOf(inputs), count, colors: last.length === count ? last : [] }),
      ],
    };
  });
}

/** @param {readonly InputView[]} inputs */
export const valuesOf = (inputs) => Object.fromEntries(inputs.map((one) => [one.name, one.value]));

/** Make one for each dialog, and call it while drawing. */
export function oddsList() {
  const ask = query("ruleOdds");
  return (/** @type {OddsRequest} */ request) => {
    const value = ask(request);
    // An earlier answer stays until the next arrives, which may take a second.
    const pending = value?.count !== request.count;
    const note = value?.note;
    return h(
      "div.odds",
      { "aria-busy": pending },
      note && notice("info", note),
      !note && h("p.caption", `On the first throw${value ? ` of ${value.count}` : ""}`),
      h("ul", { "aria-label": "Odds" }, value?.outcomes.map(line)),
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
