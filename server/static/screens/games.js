import { send } from "../core/actions.js";
import { h } from "../core/dom.js";
import { closeDialog } from "../core/store.js";
import { GAMES } from "../games/index.js";
import { defineDialog } from "../parts/dialog.js";
import { icon } from "../parts/icons.js";

/** @import { GameView } from "../core/contract.js" */

export const openGames = defineDialog(({ table }) => ({
  title: "Choose a game",
  body: [
    h(
      "div.list",
      table.games.map((game) => entry(game, game.id === table.game)),
    ),
    h("p.muted.small", "Charmtray is not affiliated with the games’ authors."),
  ],
}));

/** @param {GameView} game @param {boolean} current */
function entry({ id, title }, current) {
  const onclick = () => (current ? closeDialog() : send({ type: "choose_game", game: id }));
  return h(
    "button.card.game-card",
    { "data-game": id, "aria-current": current, onclick },
    icon(GAMES[id].icon),
    h("span", h("strong", title), " ", h("small", GAMES[id].blurb)),
  );
}
