import { h } from "../core/dom.js";
import { awaitedCheck } from "../core/lookups.js";
import { store } from "../core/store.js";
import { gameOf } from "../games/index.js";
import { button, form, questionBox, submit } from "../parts/controls.js";
import { foot } from "../parts/dialog.js";
import { defineForm } from "../parts/drafts.js";
import { countOfDice, diceEntry } from "../parts/keypad.js";

/** @import { View } from "../core/contract.js" */
/** @import { Die } from "../parts/die.js" */

/** @typedef {{id: number, name: string} | null} Target The check that typed dice would go to. */

export const openTypedDice = defineForm("typed dice", {
  start: (table) => ({
    dice: /** @type {Die[]} */ ([]),
    shape: gameOf(table).diceToThrow?.(table, 1)[0],
    target: targetAt(table),
  }),
  draw(table, { draft, set, save }) {
    const { dice } = draft;
    const awaited = awaitedCheck(table);
    const target = targetAt(table);
    // While the dice are being saved, it is they that end the check.
    const strayed = target?.id !== draft.target?.id && !store.busy;
    return {
      title: "Type dice",
      body: form(
        () => strayed || save({ type: "type_dice", dice }),
        strayed && otherTarget(draft.target, target, () => set({ target })),
        diceEntry(draft, gameOf(table).colorMeanings?.(table)),
        foot(
          h("p.muted.grow", awaited?.stage === "throw" && awaited.prompt),
          submit(`Count ${countOfDice(dice.length)}`, { disabled: dice.length === 0 || strayed }),
        ),
      ),
    };
  },
});

/** @param {View} table @returns {Target} */
function targetAt(table) {
  const check = awaitedCheck(table);
  if (!check) return null;
  return { id: check.id, name: [check.character, check.title].filter(Boolean).join("'s ") };
}

/** Another device has changed the check meanwhile. @param {Target} was @param {Target} now @param {() => unknown} accept */
function otherTarget(was, now, accept) {
  return questionBox(
    "Whose dice",
    "blocking",
    h("p", was ? `${was.name} is no longer waiting for dice.` : `${now?.name} has begun.`),
    button(now ? `These are for ${now.name}` : "These are a new roll", accept),
  );
}
