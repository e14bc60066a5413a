// Who is playing, and how many dice each has left.

import { sendAndClose } from "../../core/actions.js";
import { h } from "../../core/dom.js";
import { bind, button, choice, form, numbers, submit } from "../../parts/controls.js";
import { defineDialog, foot } from "../../parts/dialog.js";
import { dieFace } from "../../parts/die.js";
import { defineForm, preview } from "../../parts/drafts.js";
import { formSummary, isFilled, nameList } from "../../parts/forms.js";
import { icon } from "../../parts/icons.js";
import { countOfDice } from "../../parts/keypad.js";

/** @import { LiarsDiceSheetsView, Player, View } from "../../core/contract.js" */

export const sheetsOf = (/** @type {View} */ table) =>
  /** @type {LiarsDiceSheetsView} */ (table.sheets);

export const openPlayers = defineForm("liars players", {
  start(table) {
    const { again } = sheetsOf(table);
    return again.players.length > 0 ? again : { ...again, players: ["", ""] };
  },
  restsOn: (table) => sheetsOf(table).players.map(({ id }) => id),
  overtaken: "Another device has just begun a game.",
  draw(table, { draft, save }) {
    const sheets = sheetsOf(table);
    const start = { ...draft, players: draft.players.filter(isFilled) };
    const ready = start.players.length >= 2 && start.players.length <= sheets.most_players;
    const hint = `Name 2 to ${sheets.most_players} players, in the order of play.`;
    return {
      title: "A new game",
      body: form(
        () => save(start),
        nameList("Player", draft.players, "Name"),
        choice("Dice each", numbers(1, sheets.most_dice_each), ...bind(draft, "dice")),
        sheets.players.length > 0 &&
          button("Play on with no players", () => save({ ...start, players: [] }), {
            class: "quiet",
          }),
        foot(
          formSummary(ready ? preview(table, start) : null, hint),
          submit("Start", { disabled: !ready }),
        ),
      ),
    };
  },
});

/** A player in the dock. A tap puts their number of dice right. @param {Player} player @param {boolean} wins */
export function playerButton({ id, name, dice }, wins) {
  const standing = wins ? "wins" : dice === 0 && "out";
  return h(
    "button.player.box.line",
    {
      key: id,
      class: standing,
      "aria-label": `${name}: ${standing || countOfDice(dice)}`,
      onclick: () => openDiceLeft(id),
    },
    wins ? icon("crown") : dice > 0 && dieFace({ face: String(dice) }),
    h("strong", name),
    standing && h("small", standing),
  );
}

/** @type {(player: number) => void} */
const openDiceLeft = defineDialog(({ table }, player) => {
  const { players, most_dice_each } = sheetsOf(table);
  const seated = players.find(({ id }) => id === player);
  if (!seated) return null;
  const body = choice("Dice left", numbers(0, most_dice_each), seated.dice, (dice) =>
    sendAndClose({ type: "liars.set_dice", player, dice }),
  );
  return { title: seated.name, body };
});
