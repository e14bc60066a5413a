import { send } from "../../core/actions.js";
import { h } from "../../core/dom.js";
import { button, chip, form, iconButton, submit } from "../../parts/controls.js";
import { foot } from "../../parts/dialog.js";
import { defineForm } from "../../parts/drafts.js";
import { isFilled, nameList } from "../../parts/forms.js";
import { sheetsOf } from "./sheets.js";

/** @import { RuleSheetsView } from "../../core/contract.js" */

export const editPlayers = defineForm("players", {
  start(table) {
    const { players } = sheetsOf(table);
    return { names: players.length > 0 ? players : [""] };
  },
  restsOn: (table) => sheetsOf(table).players,
  overtaken: "The players were just changed on another device.",
  draw: (_table, { draft: { names }, save }) => ({
    title: "Players",
    body: form(
      () => save({ type: "rules.players", players: names.filter(isFilled) }),
      nameList("Player", names, "Name"),
      foot(submit("Save")),
    ),
  }),
});

/** @param {RuleSheetsView} sheets */
export function rollerChoice({ players, roller }) {
  if (players.length === 0) return button("Players", editPlayers, { class: "quiet", icon: "plus" });
  return h(
    "div.row",
    { role: "group", "aria-label": "Who is rolling" },
    playerChips(players, roller, (player) => send({ type: "rules.roller", player })),
    iconButton("edit", "Edit the players", editPlayers),
  );
}

/** @param {readonly string[]} players @param {string | null} chosen @param {(player: string | null) => unknown} choose */
export function playerChips(players, chosen, choose) {
  return players.map((name) =>
    chip(name, name === chosen, (on) => choose(on ? name : null), { key: name }),
  );
}
