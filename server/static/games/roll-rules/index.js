import { send } from "../../core/actions.js";
import { h } from "../../core/dom.js";
import { button } from "../../parts/controls.js";
import { openCheck } from "./check.js";
import { openChooser } from "./chooser.js";
import { inputControls } from "./inputs.js";
import { openOdds } from "./odds.js";
import { rollerChoice } from "./players.js";
import { sheetsOf } from "./sheets.js";

/** @type {import("../index.js").Game} */
export const rollRules = {
  icon: "die",
  blurb: "Any other d6 game: totals, hits, pushes, sets, or a rule of your own.",
  groupFrom: 7,
  welcome(table) {
    const { name, about } = sheetsOf(table);
    return { title: name, text: `${about} Just throw.` };
  },
  openCheck,
  diceToThrow: (table) => sheetsOf(table).count,
  dock(table) {
    const sheets = sheetsOf(table);
    return h(
      "div.rule-dock",
      h(
        "div.row",
        button(sheets.name, openChooser, {
          class: "rule-name",
          icon: "sheet",
          "aria-label": `${sheets.name}: change the rule`,
        }),
        button("Odds", openOdds, { class: "rule-odds", icon: "chart" }),
        rollerChoice(sheets),
      ),
      h(
        "div.row",
        inputControls(sheets.inputs, (name, value) => send({ type: "rules.set", name, value })),
      ),
    );
  },
};
