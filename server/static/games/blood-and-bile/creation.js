// Making and editing characters and extended challenges.

import { h } from "../../core/dom.js";
import { form, group, numberField, stepper, submit, textField } from "../../parts/controls.js";
import { foot } from "../../parts/dialog.js";
import { dieFace } from "../../parts/die.js";
import { defineForm } from "../../parts/drafts.js";
import { filledItems, formSummary, itemList, removeButton } from "../../parts/forms.js";

/** @import { BloodAndBileSaveCharacter, BloodAndBileSheetsView, PageState, SaveChallenge, TraitView, View } from "../../core/contract.js" */
/** @import { Form } from "../../parts/drafts.js" */

export function createCharacter() {
  const type = "blood.character";
  editCharacter({ type, id: null, name: "", dice: [], assets: [], charm_on: null });
}

export const sheetsOf = (/** @type {View} */ table) =>
  /** @type {BloodAndBileSheetsView} */ (table.sheets);

export const editCharacter = defineForm("blood character", characterForm, {
  saved: (table, { id }) => sheetsOf(table).characters.find((one) => one.id === id)?.form,
});

/** @param {PageState} state @param {Form<Required<BloodAndBileSaveCharacter>>} filling */
function characterForm({ table }, filling) {
  const { draft, set, save } = filling;
  const { traits, dice_per_character: allowed } = sheetsOf(table);
  const spare = allowed - draft.dice.length;
  return {
    title: draft.id === null ? "New character" : "Edit character",
    body: form(
      () => save({ ...draft, assets: filledItems(draft.assets) }),
      textField("Name", draft.name, (name) => set({ name }), { required: true }),
      group(
        `${allowed} dice, in any mix`,
        traits.map((trait) => traitLine(trait, draft, spare)),
      ),
      itemList("Asset", draft.assets, "Such as Old money"),
      foot(
        formSummary(null, `${draft.dice.length} of ${allowed} dice chosen`),
        removeButton(filling),
        submit("Save", { disabled: spare !== 0 }),
      ),
    ),
  };
}

/** @param {TraitView} trait @param {Required<BloodAndBileSaveCharacter>} draft @param {number} spare */
function traitLine({ label, color }, draft, spare) {
  const others = draft.dice.filter((other) => other !== color);
  const count = draft.dice.length - others.length;
  const change = (/** @type {number} */ wanted) => {
    draft.dice = [...others, ...Array(wanted).fill(color)];
  };
  return h(
    "div.row.line",
    dieFace({ color }),
    h("span.grow", h("strong", label), h("span.muted", ` · ${color}`)),
    stepper(label, count, change, { max: count + spare }),
  );
}

export function createChallenge() {
  editChallenge({ type: "blood.challenge", id: null, name: "", total: 5, progress: 0 });
}

export const editChallenge = defineForm("challenge", challengeForm, {
  saved: (table, { id }) => sheetsOf(table).challenges.find((one) => one.id === id),
  words: {
    total: { label: "Successes needed" },
    progress: { label: "Successes so far", tally: true },
  },
});

/** @param {PageState} _state @param {Form<Required<SaveChallenge>>} filling */
function challengeForm(_state, filling) {
  const { draft, set, save } = filling;
  return {
    title: "Extended challenge",
    body: form(
      () => save(draft),
      textField("Name", draft.name, (name) => set({ name }), { required: true }),
      h(
        "div.columns",
        numberField("Successes needed", draft.total, (total) => set({ total }), { min: 1 }),
        numberField("So far", draft.progress, (progress) => set({ progress })),
      ),
      foot(removeButton(filling), submit("Save")),
    ),
  };
}
