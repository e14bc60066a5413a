import { h } from "../../core/dom.js";
import { query } from "../../core/query.js";
import { button, form, group } from "../../parts/controls.js";
import { defineForm, preview } from "../../parts/drafts.js";
import { checkFoot } from "../../parts/forms.js";
import { inputControls } from "./inputs.js";
import { playerChips } from "./players.js";
import { sheetsOf } from "./sheets.js";

/** @import { RollByRule } from "../../core/contract.js" */

/** A roll needs no form, so this one only corrects. */
export const openCheck = defineForm("roll by a rule", {
  start: (_table, /** @type {RollByRule} */ terms) => terms,
  draw(table, filling) {
    const { draft, set, save } = filling;
    const { players, name, text } = sheetsOf(table);
    // The roll's own rule may no longer be the chosen one.
    const trial = query("tryRule", { text: draft.text ?? text, inputs: draft.inputs });
    const names = [...new Set([...players, ...(draft.player ? [draft.player] : [])])];
    return {
      title: "Correct the roll",
      body: form(
        () => save(draft),
        names.length > 0 &&
          group(
            "Who rolled",
            playerChips(names, draft.player ?? null, (player) => set({ player })),
          ),
        h(
          "div.row.inputs",
          inputControls(trial?.sheets?.inputs ?? [], (input, value) =>
            set({ inputs: { ...draft.inputs, [input]: value } }),
          ),
        ),
        draft.text !== text &&
          group(
            "Rule",
            button(`Judge it by ${name}, as that is now`, () => set({ text, inputs: {} })),
          ),
        checkFoot(table, filling, preview(table, draft)),
      ),
    };
  },
});
