import { send } from "../../core/actions.js";
import { h } from "../../core/dom.js";
import { button, chip, form, iconButton, submit } from "../../parts/controls.js";
import { foot } from "../../parts/dialog.js";
import { defineForm } from "../../parts/drafts.js";
import { isFilled, nameList } from "../../parts/forms.js";

/** @import { PageState, RuleSheetsView } from "../../core/contract.js" */
/** @import { Form } from "../../parts/drafts.js" */

const openPlayers = defineForm("players", playersForm, {
  restsOn: ({ sheets }) => "players" in sheets && sheets.players,
  overtaken: "The players were just changed on another device.",
});

/** @param {RuleSheetsView} sheets */
export function editPlayers({ players }) {
  openPlayers({ names: players.length > 0 ? [...players] : [""] });
}

/** @param {RuleSheetsView} sheets */
export function rollerChoice(sheets) {
  const { players, roller } = sheets;
  const edit = () => editPlayers(sheets);
  if (players.length === 0) return button("Players", edit, { class: "quiet", icon: "plus" });
  return h(
    "div.row",
    { role: "group", "aria-label": "Who is rolling" },
    playerChips(players, roller, (player) => send({ type: "rules.roller", player })),
    iconButton("edit", "Edit the players", edit),
  );
}

/** @param {readonly string[]} players @param {string | null} chosen @param {(player: string | null) => unknown} choose */
export function playerChips(players, chosen, choose) {
  return players.map((name) =>
    chip(name, name === chosen, (on) => choose(on ? name : null), { key: name }),
  );
}

/** @param {PageState} _state @param {Form<{names: string[]}>} filling */
function playersForm(_state, { draft: { names }, save }) {
  return {
    title: "Players",
    body: form(
      () => save({ type: "rules.players", players: names.filter(isFilled) }),
      nameList("Player", names, "Name"),
      foot(submit("Save")),
    ),
  };
}
