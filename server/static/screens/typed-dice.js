import { h } from "../core/dom.js";
import { awaitedCheck } from "../core/lookups.js";
import { store } from "../core/store.js";
import { gameOf } from "../games/index.js";
import { button, form, questionBox, submit } from "../parts/controls.js";
import { foot } from "../parts/dialog.js";
import { defineForm } from "../parts/drafts.js";
import { countOfDice, diceEntry } from "../parts/keypad.js";

/** @import { PageState, View } from "../core/contract.js" */
/** @import { Form } from "../parts/drafts.js" */

const openForm = defineForm("typed dice", keypad);

/** @typedef {{id: number, name: string} | null} Target The check that typed dice would go to. */

export function openTypedDice() {
  const table = store.state?.table;
  const shape = table && gameOf(table).diceToThrow?.(table, 1)[0];
  openForm({ dice: [], shape, target: table ? targetAt(table) : null });
}

/** @param {View} table @returns {Target} */
function targetAt(table) {
  const check = awaitedCheck(table);
  if (!check) return null;
  return { id: check.id, name: [check.character, check.title].filter(Boolean).join("'s ") };
}

/** @param {PageState} state @param {Form<Parameters<typeof diceEntry>[0] & {target: Target}>} filling */
function keypad({ table }, { draft, set, save }) {
  const { dice } = draft;
  const awaited = awaitedCheck(table);
  const prompt = awaited?.stage === "throw" && awaited.prompt;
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
        h("p.muted.grow", prompt),
        submit(`Count ${countOfDice(dice.length)}`, { disabled: dice.length === 0 || strayed }),
      ),
    ),
  };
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
