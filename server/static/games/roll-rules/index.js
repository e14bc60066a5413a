import { send } from "../../core/actions.js";
import { h } from "../../core/dom.js";
import { button, notice } from "../../parts/controls.js";
import { openCheck } from "./check.js";
import { openChooser } from "./chooser.js";
import { inputControls } from "./inputs.js";
import { openOdds } from "./odds.js";
import { rollerChoice } from "./players.js";
import { scoreboard } from "./scores.js";
import { firstThrow, sheetsOf } from "./sheets.js";

/** @type {import("../index.js").Game} */
export const rollRules = {
  icon: "die",
  blurb: "Any other dice game: totals, hits, d20s, battles, scores, or a rule of your own.",
  groupFrom: 7,
  welcome(table) {
    const { name, about } = sheetsOf(table);
    return { title: name, text: `${about} Just throw.` };
  },
  openCheck,
  diceToThrow(table, usual) {
    const sheets = sheetsOf(table);
    return sheets.awaited.length > 0 ? sheets.awaited : firstThrow(sheets, usual);
  },
  dock(table) {
    const sheets = sheetsOf(table);
    return h(
      "div.rule-dock.row",
      sheets.warning && notice("warning", sheets.warning),
      h(
        "div.row",
        button(sheets.name, openChooser, {
          class: "rule-name",
          icon: "sheet",
          "aria-label": `${sheets.name}: change the rule`,
        }),
        button("Odds", openOdds, { class: "rule-odds", icon: "chart" }),
      ),
      sheets.scoreboard ? scoreboard(sheets, sheets.scoreboard) : rollerChoice(sheets),
      h(
        "div.row.rule-inputs",
        inputControls(sheets.inputs, (name, value) => send({ type: "rules.set", name, value })),
      ),
    );
  },
};
