import { h } from "../../core/dom.js";
import { prefers } from "../../core/storage.js";
import { chip, choice, form, group, tile } from "../../parts/controls.js";
import { dieFace } from "../../parts/die.js";
import { defineForm } from "../../parts/drafts.js";
import {
  CHARACTER_WORDS,
  characterChoice,
  checkFoot,
  optionalChips,
  savedTerms,
} from "../../parts/forms.js";
import { sheetsOf } from "./creation.js";

/** @import { BloodAndBileCharacterView, BloodAndBileOpen, CheckView, PageState, TraitView } from "../../core/contract.js" */
/** @import { Form } from "../../parts/drafts.js" */

const openForm = defineForm("blood check", checkForm, {
  saved: savedTerms,
  words: { character: CHARACTER_WORDS },
});

/** @param {Partial<BloodAndBileOpen>} terms */
export function openCheck(terms) {
  openForm(/** @type {Required<BloodAndBileOpen>} */ ({ dangerous: false, ...terms }));
}

/** @param {PageState} state @param {Form<Required<BloodAndBileOpen>>} filling */
function checkForm({ table }, filling) {
  const { draft, set, preview, save } = filling;
  const amending = Boolean(draft.amends);
  const { characters, traits, difficulties, challenges } = sheetsOf(table);
  const character = characters.find(({ id }) => id === draft.character);
  if (!character && !amending) return null;
  const ready = draft.trait && draft.difficulty;
  const result = ready ? preview(table, draft) : "Choose a trait and a difficulty.";
  const open = challenges.filter(
    ({ id, progress, total }) => progress < total || id === draft.challenge,
  );
  const chips = optionalChips("challenge", open, draft.challenge, (challenge) =>
    set({ challenge }),
  );
  return {
    title: amending ? "Correct the check" : `Check for ${character?.name}`,
    body: form(
      () => save(draft),
      amending && characterChoice(characters, draft.character, (id) => set({ character: id })),
      choice(
        "Trait",
        traits.map((trait) => traitOption(trait, character)),
        draft.trait,
        (trait) => set({ trait }),
      ),
      choice(
        "Difficulty",
        difficulties.map((value) => ({ value, label: value, props: { class: "tall narrow" } })),
        draft.difficulty,
        (difficulty) => set({ difficulty }),
      ),
      group(
        "Danger",
        chip("Dangerous", draft.dangerous, (dangerous) => set({ dangerous })),
      ),
      chips.length > 0 && group("Toward a challenge", chips),
      checkFoot(table, filling, result, odds),
    ),
  };
}

/** @param {TraitView} trait @param {BloodAndBileCharacterView | undefined} character */
function traitOption({ id, label, color }, character) {
  const left = character?.dice.filter((die) => die.trait === id && !die.lost).length;
  return tile(id, [dieFace({ color }), label], character ? `${left} ${color} left` : color);
}

/** @param {CheckView} check */
function odds({ stage, advice }) {
  const best = stage === "throw" && prefers("odds") && advice.find(({ best }) => best);
  return best && [h("strong", best.chance.percent), " at best"];
}
