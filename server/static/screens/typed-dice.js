import { send, thenClose } from "../core/actions.js";
import { h } from "../core/dom.js";
import { openDialog } from "../core/store.js";
import { gameOf } from "../games/index.js";
import { form, submit } from "../parts/controls.js";
import { foot } from "../parts/dialog.js";
import { countOfDice, diceEntry } from "../parts/keypad.js";

export function openTypedDice() {
  /** @type {Parameters<typeof diceEntry>[0]} */
  const draft = { dice: [] };
  openDialog(({ table }) => {
    const { dice } = draft;
    const prompt = table.check?.stage === "throw" && table.check.prompt;
    return {
      title: "Type dice",
      body: form(
        () => thenClose(send({ type: "type_dice", dice })),
        diceEntry(draft, gameOf(table).colorMeanings?.(table)),
        foot(
          h("p.muted.grow", null, prompt),
          submit(`Count ${countOfDice(dice.length)}`, { disabled: dice.length === 0 }),
        ),
      ),
    };
  });
}
