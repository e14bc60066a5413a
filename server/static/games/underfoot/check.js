import { h } from "../../core/dom.js";
import { seatOf } from "../../core/seat.js";
import { bind, button, chip, group, numberField, tile } from "../../parts/controls.js";
import { optionalChips } from "../../parts/forms.js";
import { countOfDice } from "../../parts/keypad.js";
import { defineCheckForm, defineGroupForm } from "../check-form.js";
import { findCharacter, sheetsOf } from "./creation.js";

/** @import { UnderfootCharacterView, UnderfootOpen, View } from "../../core/contract.js" */
/** @import { Form } from "../../parts/drafts.js" */

const UNAIDED = { skill: null, ability: false, trick: null, bought: 0 };

/** @type {import("../check-form.js").CheckParts<Required<UnderfootOpen>>} */
const parts = {
  blank: { type: "underfoot.check", ...UNAIDED, extra_dice: 0 },
  unaided: UNAIDED,
  controls(table, filling) {
    const { draft } = filling;
    const character = findCharacter(table, draft.character);
    const skills = skillChips(table, draft);
    return [
      skills.length > 0 && group("Skill", skills),
      character && trickChoice(character, filling),
      h(
        "div.columns",
        character?.bonus_die &&
          group("Ability helps", chip(character.ability, ...bind(draft, "ability"))),
        !seatOf(table) &&
          numberField("GM’s extra dice", ...bind(draft, "extra_dice"), { min: -Infinity }),
      ),
    ];
  },
  last(table, id) {
    const character = findCharacter(table, id);
    const options = sheetsOf(table).kinds.map(({ id, label, hint }) => tile(id, label, hint));
    return { label: character ? `Kind · Size ${character.size}` : "Kind", field: "kind", options };
  },
  odds: ({ chance, dice_wanted }) =>
    chance && [
      h("strong", `${countOfDice(dice_wanted)} · ${chance.percent}`),
      ` ${chance.fraction}`,
    ],
};

export const openCheck = defineCheckForm("underfoot check", parts);
export const openGroup = defineGroupForm("underfoot.group", parts, { own: skillChips });

/** @param {View} table @param {Required<UnderfootOpen>} terms */
function skillChips(table, terms) {
  const skills = findCharacter(table, terms.character)?.skills ?? [];
  const named = skills.map(({ id, name, points }) => ({ id, name: `${name} ${points}` }));
  return optionalChips("skill", named, ...bind(terms, "skill"));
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
      numberField("Dice bought", ...bind(draft, "bought"), {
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
