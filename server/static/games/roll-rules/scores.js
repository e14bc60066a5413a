// The scoreboard of a rule that keeps a score, and its correction by hand.

import { send } from "../../core/actions.js";
import { h } from "../../core/dom.js";
import { button, chip, form, iconButton, numberField, submit } from "../../parts/controls.js";
import { foot } from "../../parts/dialog.js";
import { defineForm } from "../../parts/drafts.js";
import { icon } from "../../parts/icons.js";
import { editPlayers } from "./players.js";
import { sheetsOf } from "./sheets.js";

/** @import { RuleSheetsView, ScoreboardView } from "../../core/contract.js" */

const MOST = 1e9;

/** A tap gives a player the turn. @param {RuleSheetsView} sheets @param {ScoreboardView} board */
export function scoreboard({ players, roller }, { seats, goal, winner }) {
  const seat = (/** @type {ScoreboardView["seats"][0]} */ { name, score }) =>
    chip(
      [h("small", name === winner && icon("star"), name), " ", h("strong", score)],
      name === roller,
      () => (players.length > 0 ? send({ type: "rules.roller", player: name }) : openScores()),
      {
        key: name,
        class: "score upright",
        "aria-label": `${name} ${score}${name === winner ? ", the winner" : ""}`,
        vars: { share: goal ? Math.min(1, Math.max(0, score / goal)) : 0 },
      },
    );
  return h(
    "div.row.scoreboard",
    { role: "group", "aria-label": "Scores, and whose turn it is" },
    seats.map(seat),
    players.length === 0 && button("Players", editPlayers, { class: "quiet", icon: "plus" }),
    iconButton("edit", "Change the scores or the players", openScores),
  );
}

/** Only the scores that were changed are sent, so that a roll made meanwhile keeps its points. */
const openScores = defineForm("scores", {
  start: () => ({ changed: /** @type {[string, number][]} */ ([]) }),
  draw(table, { draft, set, save }) {
    const sheets = sheetsOf(table);
    if (!sheets.scoreboard) return null;
    const { seats, goal, winner } = sheets.scoreboard;
    const changed = new Map(
      draft.changed.filter(([one]) => seats.some(({ name }) => name === one)),
    );
    const field = (/** @type {ScoreboardView["seats"][0]} */ { name, score }) =>
      numberField(
        name,
        changed.get(name) ?? score,
        (value) => set({ changed: [...changed.set(name, value)] }),
        { min: -MOST, max: MOST },
      );
    return {
      title: "Scores",
      body: form(
        () => save({ type: "rules.scores", scores: Object.fromEntries(changed) }),
        goal && h("p.muted", winner ? `${winner} has won.` : `The first to ${goal} wins.`),
        h("div.columns.score-fields", seats.map(field)),
        foot(
          button("New game", () => save({ type: "rules.new_game" })),
          button("Players", editPlayers),
          submit("Save", { disabled: changed.size === 0 }),
        ),
      ),
    };
  },
});
