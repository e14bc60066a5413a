import { send, thenClose } from "../../core/actions.js";
import { h } from "../../core/dom.js";
import { openDialog } from "../../core/store.js";
import { actionButton } from "../../parts/commands.js";
import { chip, choice, form, group, numberField, tile } from "../../parts/controls.js";
import { characterChoice, checkFoot, draftOf, outlook, previewer } from "../../parts/forms.js";
import { countOfDice } from "../../parts/keypad.js";

/** @import { CheckView, UnderfootCharacterView, UnderfootOpen, UnderfootSheetsView } from "../../core/contract.js" */

/** What a check has of a character's own, before anything is chosen. */
const UNAIDED = { skill: null, ability: false, trick: null, bought: 0 };

/** @param {Partial<UnderfootOpen>} terms */
export function openCheck(terms) {
  const [draft, set] = draftOf(
    /** @type {Required<UnderfootOpen>} */ ({ ...UNAIDED, extra_dice: 0, ...terms }),
  );
  const preview = previewer();
  const amending = "amends" in terms;
  openDialog(({ table }) => {
    const { characters, kinds } = /** @type {UnderfootSheetsView} */ (table.sheets);
    const character = characters.find(({ id }) => id === draft.character);
    if (!character) return null;
    const ready = Boolean(draft.kind);
    const result = ready ? preview(table, draft) : null;
    const kindOptions = kinds.map(({ id, label, hint }) => tile(id, label, hint));
    return {
      title: amending ? "Correct the check" : `Check for ${character.name}`,
      body: form(
        () => thenClose(send(draft)),
        amending &&
          characterChoice(characters, character.id, (id) => set({ ...UNAIDED, character: id })),
        choice(`Kind · Size ${character.size}`, kindOptions, draft.kind, (kind) => set({ kind })),
        skillChoice(character, draft, set),
        trickChoice(character, draft, set),
        h(
          "div.columns",
          null,
          character.bonus_die &&
            group(
              "Ability helps",
              chip(character.ability, draft.ability, (ability) => set({ ability })),
            ),
          numberField("GM’s extra dice", draft.extra_dice, (extra_dice) => set({ extra_dice }), {
            min: Number.NEGATIVE_INFINITY,
          }),
        ),
        checkFoot(table, draft, {
          ready,
          summary: outlook(result, ready ? odds(result?.check) : "Choose the kind of check."),
        }),
      ),
    };
  });
}

/** @typedef {(changes: Partial<UnderfootOpen>) => unknown} Setter */

/** @param {UnderfootCharacterView} character @param {Required<UnderfootOpen>} draft @param {Setter} set */
function skillChoice({ skills }, draft, set) {
  const chips = skills.map(({ name, points }) =>
    chip(`${name} ${points}`, draft.skill === name, (on) => set({ skill: on ? name : null })),
  );
  return chips.length > 0 && group("Skill", chips);
}

/** @param {UnderfootCharacterView} character @param {Required<UnderfootOpen>} draft @param {Setter} set */
function trickChoice({ tricks, points }, draft, set) {
  if (tricks.length === 0) return null;
  const chips = tricks.map(({ name }) =>
    chip(name, draft.trick === name, (on) => set({ trick: on ? name : null, bought: 0 })),
  );
  const trick = tricks.find(({ name }) => name === draft.trick);
  // A check being corrected has already paid, so the points left say little about what it may buy.
  const amending = "amends" in draft;
  return h(
    "div.columns.tricks",
    null,
    group(`Trick · charm points: ${points}`, chips),
    trick && [
      numberField("Dice bought", draft.bought, (bought) => set({ bought }), {
        max: amending ? undefined : trick.can_buy,
      }),
      !amending &&
        trick.use &&
        group(
          "Or",
          actionButton({ ...trick.use, label: "Use it with no roll" }, undefined, (command) =>
            thenClose(send(command)),
          ),
        ),
    ],
  );
}

/** @param {CheckView | null | undefined} check */
function odds(check) {
  if (!check) return null;
  if (!check.chance) return check.verdict?.headline ?? check.prompt;
  const { percent, fraction } = check.chance;
  return [h("strong", null, `${countOfDice(check.dice_wanted)} · ${percent}`), ` ${fraction}`];
}
