import { h } from "../../core/dom.js";
import { button, chip, choice, form, group, numberField, tile } from "../../parts/controls.js";
import { defineForm } from "../../parts/drafts.js";
import {
  CHARACTER_WORDS,
  characterChoice,
  checkFoot,
  optionalChips,
  savedTerms,
} from "../../parts/forms.js";
import { countOfDice } from "../../parts/keypad.js";
import { sheetsOf } from "./creation.js";

/** @import { CheckView, PageState, UnderfootCharacterView, UnderfootOpen } from "../../core/contract.js" */
/** @import { Form } from "../../parts/drafts.js" */

/** What a check has of a character's own, before anything is chosen. */
const UNAIDED = { skill: null, ability: false, trick: null, bought: 0 };

const openForm = defineForm("underfoot check", checkForm, {
  saved: savedTerms,
  words: { character: CHARACTER_WORDS },
});

/** @param {Partial<UnderfootOpen>} terms */
export function openCheck(terms) {
  openForm(/** @type {Required<UnderfootOpen>} */ ({ ...UNAIDED, extra_dice: 0, ...terms }));
}

/** @param {PageState} state @param {Form<Required<UnderfootOpen>>} filling */
function checkForm({ table }, filling) {
  const { draft, set, preview, save } = filling;
  const amending = Boolean(draft.amends);
  const { characters, kinds } = sheetsOf(table);
  const character = characters.find(({ id }) => id === draft.character);
  if (!character && !amending) return null;
  const result = draft.kind ? preview(table, draft) : "Choose the kind of check.";
  const kindOptions = kinds.map(({ id, label, hint }) => tile(id, label, hint));
  return {
    title: amending ? "Correct the check" : `Check for ${character?.name}`,
    body: form(
      () => save(draft),
      amending &&
        characterChoice(
          characters,
          draft.character,
          (id) => id !== draft.character && set({ ...UNAIDED, character: id }),
        ),
      choice(
        character ? `Kind · Size ${character.size}` : "Kind",
        kindOptions,
        draft.kind,
        (kind) => set({ kind }),
      ),
      character && [skillChoice(character, filling), trickChoice(character, filling)],
      h(
        "div.columns",
        character?.bonus_die &&
          group(
            "Ability helps",
            chip(character.ability, draft.ability, (ability) => set({ ability })),
          ),
        numberField("GM’s extra dice", draft.extra_dice, (extra_dice) => set({ extra_dice }), {
          min: Number.NEGATIVE_INFINITY,
        }),
      ),
      checkFoot(table, filling, result, odds),
    ),
  };
}

/** @param {UnderfootCharacterView} character @param {Form<Required<UnderfootOpen>>} filling */
function skillChoice({ skills }, { draft, set }) {
  const named = skills.map(({ id, name, points }) => ({ id, name: `${name} ${points}` }));
  const chips = optionalChips("skill", named, draft.skill, (skill) => set({ skill }));
  return chips.length > 0 && group("Skill", chips);
}

/** @param {UnderfootCharacterView} character @param {Form<Required<UnderfootOpen>>} filling */
function trickChoice({ tricks, points }, { draft, set, save }) {
  const chips = optionalChips("trick", tricks, draft.trick, (trick) => set({ trick, bought: 0 }));
  const trick = tricks.find(({ id }) => id === draft.trick);
  const use = trick?.use;
  if (chips.length === 0) return null;
  // A check being corrected has already paid, so the points left say little about what it may buy.
  const amending = Boolean(draft.amends);
  return h(
    "div.columns.tricks",
    group(`Trick · charm points: ${points}`, chips),
    trick && [
      numberField("Dice bought", draft.bought, (bought) => set({ bought }), {
        max: amending ? undefined : trick.can_buy,
      }),
      !amending &&
        use &&
        group(
          "Or",
          button("Use it with no roll", () => save(use)),
        ),
    ],
  );
}

/** @param {CheckView} check */
const odds = ({ chance, dice_wanted }) =>
  chance && [h("strong", `${countOfDice(dice_wanted)} · ${chance.percent}`), ` ${chance.fraction}`];
