import { h } from "../core/dom.js";
import { gameOf } from "../games/index.js";
import { form, submit } from "../parts/controls.js";
import { foot } from "../parts/dialog.js";
import { defineForm } from "../parts/drafts.js";
import { countOfDice, diceEntry } from "../parts/keypad.js";

/** @import { PageState } from "../core/contract.js" */
/** @import { Form } from "../parts/drafts.js" */

const openForm = defineForm("typed dice", keypad);

export const openTypedDice = () => openForm({ dice: [] });

/** @param {PageState} state @param {Form<Parameters<typeof diceEntry>[0]>} filling */
function keypad({ table }, { draft, save }) {
  const { dice } = draft;
  const prompt = table.check?.stage === "throw" && table.check.prompt;
  return {
    title: "Type dice",
    body: form(
      () => save({ type: "type_dice", dice }),
      diceEntry(draft, gameOf(table).colorMeanings?.(table)),
      foot(
        h("p.muted.grow", null, prompt),
        submit(`Count ${countOfDice(dice.length)}`, { disabled: dice.length === 0 }),
      ),
    ),
  };
}
