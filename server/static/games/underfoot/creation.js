// Making and editing characters and species.

import { h } from "../../core/dom.js";
import { latest, redraw } from "../../core/store.js";
import {
  bind,
  button,
  chip,
  choice,
  group,
  iconButton,
  stepper,
  textField,
  tile,
} from "../../parts/controls.js";
import { preview } from "../../parts/drafts.js";
import { formSummary, growingList, isFilled, nameOf, rowInput } from "../../parts/forms.js";
import { defineSheetForm, filledItems, itemList } from "../sheet-form.js";

/** @import { SaveSpecies, UnderfootSaveCharacter, UnderfootSheetsView, View } from "../../core/contract.js" */

const SIZE_SHIFTS = [
  tile(-1, "One smaller", "No bonus die"),
  tile(0, "Average", "With bonus die"),
  tile(1, "One larger", "No bonus die"),
];
const SIZE_WORDS = ["one smaller", "average", "one larger"];

export const sheetsOf = (/** @type {View} */ table) =>
  /** @type {UnderfootSheetsView} */ (table.sheets);

/** @param {View} table @param {number | null | undefined} id */
export const findCharacter = (table, id) => sheetsOf(table).characters.find((one) => one.id === id);

export const editCharacter = defineSheetForm("underfoot character", {
  all: (table) => sheetsOf(table).characters.map(({ form }) => form),
  blank: (table) => ({
    type: "underfoot.character",
    id: null,
    name: "",
    species: sheetsOf(table).species[0]?.id ?? 0,
    size_shift: 0,
    skills: [],
    tricks: [],
    charm_on: null,
  }),
  words: {
    species: { say: (id, table) => nameOf(sheetsOf(table).species, id) },
    size_shift: { label: "Size", say: (shift) => SIZE_WORDS[shift + 1] },
  },
  draw(table, draft) {
    const { skills, tricks } = draft;
    const command = { ...draft, skills: filledItems(skills), tricks: filledItems(tricks) };
    const sheets = sheetsOf(table);
    const species = sheets.species.find(({ id }) => id === draft.species);
    // The budget is worth seeing before the character has a name.
    const name = isFilled(draft.name) ? draft.name : "This character";
    const result = species ? preview(table, { ...command, name }) : null;
    return {
      title: draft.id === null ? "New character" : "Edit character",
      fields: [
        speciesChoice(sheets, species, (species) => Object.assign(draft, { species })),
        choice("Size", SIZE_SHIFTS, ...bind(draft, "size_shift")),
        h("p.muted.small", sheets.budget_help),
        growingList("Skill", skills, { id: null, name: "", points: 1 }, (label, skill) => [
          rowInput(label, ...bind(skill, "name"), { placeholder: "Such as Climbing" }),
          stepper(`${label} points`, ...bind(skill, "points"), { min: 1 }),
        ]),
        itemList("Trick", tricks, "Such as Vanish", abilityAsTrick(draft, species)),
      ],
      command,
      summary: formSummary(result, species ? result?.text : "Choose or add a species."),
      unready: !species,
    };
  },
});

/** @param {Required<UnderfootSaveCharacter>} draft @param {Required<SaveSpecies> | undefined} species */
function abilityAsTrick({ tricks }, species) {
  if (!species || tricks.some(({ name }) => name === species.ability)) return null;
  const { ability } = species;
  return button(`Take ${ability} as a trick`, () => tricks.push({ id: null, name: ability }), {
    class: "quiet",
  });
}

/** @param {UnderfootSheetsView} sheets @param {Required<SaveSpecies> | undefined} chosen @param {(id: number) => unknown} choose */
function speciesChoice({ species }, chosen, choose) {
  async function add() {
    await editSpecies();
    choose(Math.max(...sheetsOf(latest().table).species.map(({ id }) => id ?? 0)));
    redraw();
  }
  return group(
    "Species",
    species.map(({ id, name, size, ability }) =>
      chip(
        h("span", name, " ", h("small", `Size ${size}, ${ability}`)),
        id === chosen?.id,
        () => id !== null && choose(id),
      ),
    ),
    button("New species", add, { class: chosen ? "quiet" : "primary", icon: "plus" }),
    chosen && iconButton("edit", `Edit ${chosen.name}`, () => editSpecies(chosen)),
  );
}

const editSpecies = defineSheetForm("species", {
  all: (table) => sheetsOf(table).species,
  blank(table) {
    const [size] = sheetsOf(table).sizes;
    return { type: "underfoot.species", id: null, name: "", size, ability: "" };
  },
  draw(table, draft) {
    const options = sheetsOf(table).sizes.map((size) => ({ value: size, label: size }));
    const ability = { required: true, placeholder: "Such as Flight" };
    return {
      title: draft.id === null ? "New species" : "Edit species",
      fields: [
        choice("Average Size", options, ...bind(draft, "size")),
        h("p.muted.small", "Pixies are 1, goblins and cats 3, dwarves and dogs 5."),
        textField("Ability", ...bind(draft, "ability"), ability),
      ],
    };
  },
});
