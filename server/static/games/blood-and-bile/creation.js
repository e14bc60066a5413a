// Making and editing characters and extended challenges.

import { h } from "../../core/dom.js";
import { bind, group, numberField, stepper } from "../../parts/controls.js";
import { dieFace } from "../../parts/die.js";
import { formSummary } from "../../parts/forms.js";
import { defineSheetForm, filledItems, itemList } from "../sheet-form.js";

/** @import { BloodAndBileSaveCharacter, BloodAndBileSheetsView, TraitView, View } from "../../core/contract.js" */

export const sheetsOf = (/** @type {View} */ table) =>
  /** @type {BloodAndBileSheetsView} */ (table.sheets);

export const editCharacter = defineSheetForm("blood character", {
  all: (table) => sheetsOf(table).characters.map(({ form }) => form),
  blank: () => ({
    type: "blood.character",
    id: null,
    name: "",
    dice: [],
    assets: [],
    charm_on: null,
  }),
  draw(table, draft) {
    const { traits, dice_per_character: allowed } = sheetsOf(table);
    const spare = allowed - draft.dice.length;
    const mix = traits.map((trait) => traitLine(trait, draft, spare));
    return {
      title: draft.id === null ? "New character" : "Edit character",
      fields: [
        group(`${allowed} dice, in any mix`, mix),
        itemList("Asset", draft.assets, "Such as Old money"),
      ],
      command: { ...draft, assets: filledItems(draft.assets) },
      summary: formSummary(null, `${draft.dice.length} of ${allowed} dice chosen`),
      unready: spare !== 0,
    };
  },
});

/** @param {TraitView} trait @param {Required<BloodAndBileSaveCharacter>} draft @param {number} spare */
function traitLine({ label, color }, draft, spare) {
  const others = draft.dice.filter((other) => other !== color);
  const count = draft.dice.length - others.length;
  const change = (/** @type {number} */ wanted) => {
    draft.dice = [...others, ...Array(wanted).fill(color)];
  };
  return h(
    "div.line.full",
    dieFace({ color }),
    h("span.grow", h("strong", label), h("span.muted", ` · ${color}`)),
    stepper(label, count, change, { max: count + spare }),
  );
}

export const editChallenge = defineSheetForm("challenge", {
  all: (table) => sheetsOf(table).challenges,
  blank: () => ({ type: "blood.challenge", id: null, name: "", total: 5, progress: 0 }),
  words: {
    total: { label: "Successes needed" },
    progress: { label: "Successes so far", tally: true },
  },
  draw(_table, draft) {
    const needed = numberField("Successes needed", ...bind(draft, "total"), { min: 1 });
    const soFar = numberField("So far", ...bind(draft, "progress"));
    return { title: "Extended challenge", fields: [h("div.columns", needed, soFar)] };
  },
});
