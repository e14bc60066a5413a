import { send } from "../../core/actions.js";
import { h } from "../../core/dom.js";
import { button } from "../../parts/controls.js";
import { openCheck } from "./bid.js";
import { openPlayers, playerButton, sheetsOf } from "./players.js";

/** @import { View } from "../../core/contract.js" */

/** Two players' cups, until a first showdown says otherwise. */
const FIRST_IN_PLAY = 10;

/** @type {import("../index.js").Game} */
export const liarsDice = {
  icon: "cup",
  blurb: "Bid, bluff, and let the tray count the showdown.",
  welcome(table) {
    const { winner } = sheetsOf(table);
    if (winner) return { title: `${winner} wins the game!`, text: "Nobody else has a die left." };
    return {
      title: "Someone is lying",
      text: "When a bid is challenged, enter it and slide the dice into the tray.",
    };
  },
  openCheck,
  dock(table) {
    const { players, winner, again } = sheetsOf(table);
    const terms = players.length > 0 ? {} : { in_play: likelyInPlay(table) };
    const call = () => openCheck({ type: "liars.check", ...terms });
    const large = { class: "primary large call", icon: /** @type {const} */ ("cup") };
    return [
      winner
        ? button("Play again", () => send(again), { ...large, key: "again" })
        : button("Call a bid", call, { ...large, key: "call" }),
      h(
        "div.players.line",
        { key: "seated" },
        players.map((player) => playerButton(player, player.name === winner)),
        button(players.length > 0 ? "New game" : "Name the players", openPlayers, {
          key: "players",
          class: "quiet",
          icon: "plus",
        }),
      ),
    ];
  },
};

/** With no players to count for, the last showdown has presumably cost somebody a die. @param {View} table */
function likelyInPlay({ check }) {
  const last = check?.terms.type === "liars.check" && check.terms.in_play;
  if (!last) return FIRST_IN_PLAY;
  return check.stage === "settled" ? Math.max(2, last - 1) : last;
}
