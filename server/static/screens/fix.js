// All the ways to put a check or a plain roll right, behind one button.

import { sendAndClose } from "../core/actions.js";
import { h } from "../core/dom.js";
import { recentCheck } from "../core/lookups.js";
import { gameOf } from "../games/index.js";
import { actionButton, questionCard } from "../parts/commands.js";
import { button } from "../parts/controls.js";
import { defineDialog, openUntilChange } from "../parts/dialog.js";
import { diceRow } from "../table/dice.js";
import { openDice } from "./correction.js";

/** @import { CheckView, PlainRollView, View } from "../core/contract.js" */

/** For the check or roll on the stage. It closes on any change, to show the result. @param {CheckView | PlainRollView} shown */
export function fixButton({ id }) {
  const open = () =>
    openUntilChange(({ table }) => {
      const now = table.plain_roll?.id === id ? table.plain_roll : recentCheck(table, Number(id));
      return now ? { title: "Fix", body: fixes(table, now) } : null;
    });
  return button("Fix", open, {
    key: "fix",
    class: "quiet",
    icon: "edit",
    "aria-haspopup": "dialog",
  });
}

/** For a check in History. It is off the stage, so its verdict and questions are here. @type {(id: number | null) => void} */
export const openPastCheck = defineDialog(({ table }, id) => {
  const check = recentCheck(table, id);
  if (!check) return null;
  // The table's other questions may be about another check, and would pass for this one's.
  const disputes = table.questions.filter(({ kind }) => kind === "dispute");
  const { character, title, verdict, questions } = check;
  const words = [
    h("p.muted", character && [h("strong", character), " · "], title),
    verdict && [
      h("h3.tone", { class: verdict.tone }, verdict.headline),
      h("p", verdict.details.join(" · ")),
    ],
  ];
  return {
    title: "Correct a check",
    body: [
      h("div.words.list.centered", words),
      [...disputes, ...questions].map(questionCard),
      ...fixes(table, check),
    ],
  };
});

/** @param {View} table @param {CheckView | PlainRollView} shown */
function fixes(table, shown) {
  const game = gameOf(table);
  const dice = diceRow(shown.dice, { open: openDice, groupFrom: game.groupFrom });
  const large = { class: "large" };
  return [
    dice && h("div.scene.crowded.stack.centered", h("p.muted", "Tap a die to correct it."), dice),
    h(
      "div.list",
      "terms" in shown && button("Correct the check", () => game.openCheck(shown.terms), large),
      shown.actions.map((action) => action.is_fix && actionButton(action, large, sendAndClose)),
    ),
  ];
}
