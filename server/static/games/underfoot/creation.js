// Making and editing characters and species.

import { h } from "../../core/dom.js";
import { store } from "../../core/store.js";
import {
  button,
  chip,
  choice,
  form,
  group,
  iconButton,
  stepper,
  submit,
  textField,
  tile,
} from "../../parts/controls.js";
import { foot } from "../../parts/dialog.js";
import { defineForm, preview } from "../../parts/drafts.js";
import {
  filledItems,
  formSummary,
  growingList,
  isFilled,
  itemList,
  nameOf,
  removeButton,
  rowInput,
} from "../../parts/forms.js";

/** @import { PageState, SaveSpecies, Skill, UnderfootSaveCharacter, UnderfootSheetsView, View } from "../../core/contract.js" */
/** @import { Form } from "../../parts/drafts.js" */

const SIZE_SHIFTS = [
  tile(-1, "One smaller", "No bonus die"),
  tile(0, "Average", "With bonus die"),
  tile(1, "One larger", "No bonus die"),
];

/** @param {View} table */
export function createCharacter(table) {
  const { species } = sheetsOf(table);
  editCharacter({
    type: "underfoot.character",
    id: null,
    name: "",
    species: species[0]?.id ?? 0,
    size_shift: 0,
    skills: [],
    tricks: [],
    charm_on: null,
  });
}

export const sheetsOf = (/** @type {View} */ table) =>
  /** @type {UnderfootSheetsView} */ (table.sheets);

/** @param {View} table @param {number | null | undefined} id */
export const findCharacter = (table, id) => sheetsOf(table).characters.find((one) => one.id === id);

export const editCharacter = defineForm("underfoot character", characterForm, {
  saved: (table, { id }) => findCharacter(table, id)?.form,
  words: {
    species: { say: (id, table) => nameOf(sheetsOf(table).species, id) },
    size_shift: {
      label: "Size",
      say: (shift) => ["one smaller", "average", "one larger"][shift + 1],
    },
  },
});

/** @param {PageState} state @param {Form<Required<UnderfootSaveCharacter>>} filling */
function characterForm({ table }, filling) {
  const { draft, set, save } = filling;
  const command = () => ({
    ...draft,
    skills: filledItems(draft.skills),
    tricks: filledItems(draft.tricks),
  });
  const sheets = sheetsOf(table);
  const species = sheets.species.find(({ id }) => id === draft.species);
  // The budget is worth seeing before the character has a name.
  const name = isFilled(draft.name) ? draft.name : "This character";
  const result = species ? preview(table, { ...command(), name }) : null;
  return {
    title: draft.id === null ? "New character" : "Edit character",
    body: form(
      () => save(command()),
      textField("Name", draft.name, (name) => set({ name }), { required: true }),
      speciesChoice(sheets, species, (id) => set({ species: id })),
      choice("Size", SIZE_SHIFTS, draft.size_shift, (size_shift) => set({ size_shift })),
      h("p.muted.small", sheets.budget_help),
      growingList("Skill", draft.skills, () => ({ id: null, name: "", points: 1 }), skillRow),
      itemList("Trick", draft.tricks, "Such as Vanish", abilityAsTrick(draft, species)),
      foot(
        formSummary(result, species ? result?.text : "Choose or add a species."),
        removeButton(filling),
        submit("Save", { disabled: !species }),
      ),
    ),
  };
}

/** @param {Skill} skill @param {number} _index @param {string} label */
function skillRow(skill, _index, label) {
  const set = (/** @type {Partial<Skill>} */ changes) => Object.assign(skill, changes);
  return [
    rowInput(label, skill.name, (name) => set({ name }), { placeholder: "Such as Climbing" }),
    stepper(`${label} points`, skill.points, (points) => set({ points }), { min: 1 }),
  ];
}

/** @param {Required<UnderfootSaveCharacter>} draft @param {Required<SaveSpecies> | undefined} species */
function abilityAsTrick({ tricks }, species) {
  if (!species || tricks.some(({ name }) => name === species.ability)) return null;
  const { ability } = species;
  return button(`Take ${ability} as a trick`, () => tricks.push({ id: null, name: ability }), {
    class: "quiet",
  });
}

/** @param {UnderfootSheetsView} sheets @param {Required<SaveSpecies> | undefined} chosen @param {(id: number) => unknown} choose */
function speciesChoice({ species, sizes }, chosen, choose) {
  /** @type {Required<SaveSpecies>} */
  const blank = { type: "underfoot.species", id: null, name: "", size: sizes[0], ability: "" };
  const chooseNewest = () =>
    store.state &&
    choose(Math.max(...sheetsOf(store.state.table).species.map(({ id }) => id ?? 0)));
  return group(
    "Species",
    species.map(({ id, name, size, ability }) =>
      chip(
        h("span", name, " ", h("small", `Size ${size}, ${ability}`)),
        id === chosen?.id,
        () => id !== null && choose(id),
      ),
    ),
    button("New species", () => editSpecies(blank, chooseNewest), {
      class: chosen ? "quiet" : "primary",
      icon: "plus",
    }),
    chosen && iconButton("edit", `Edit ${chosen.name}`, () => editSpecies(chosen)),
  );
}

const editSpecies = defineForm("species", speciesForm, {
  saved: (table, { id }) => sheetsOf(table).species.find((one) => one.id === id),
});

/** @param {PageState} state @param {Form<Required<SaveSpecies>>} filling */
function speciesForm({ table }, filling) {
  const { draft, set, save } = filling;
  const { sizes } = sheetsOf(table);
  const options = sizes.map((size) => ({ value: size, label: size }));
  return {
    title: draft.id === null ? "New species" : "Edit species",
    body: form(
      () => save(draft),
      textField("Name", draft.name, (name) => set({ name }), { required: true }),
      choice("Average Size", options, draft.size, (size) => set({ size })),
      h("p.muted.small", "Pixies are 1, goblins and cats 3, dwarves and dogs 5."),
      textField("Ability", draft.ability, (ability) => set({ ability }), {
        required: true,
        placeholder: "Such as Flight",
      }),
      foot(removeButton(filling), submit("Save")),
    ),
  };
}
