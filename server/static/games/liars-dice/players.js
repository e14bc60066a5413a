// Who is playing, and how many dice each has left.

import { sendAndClose } from "../../core/actions.js";
import { h } from "../../core/dom.js";
import { openDialog } from "../../core/store.js";
import { button, choice, form, numbers, submit } from "../../parts/controls.js";
import { foot } from "../../parts/dialog.js";
import { dieFace } from "../../parts/die.js";
import { defineForm, preview } from "../../parts/drafts.js";
import { formSummary, isFilled, nameList } from "../../parts/forms.js";
import { icon } from "../../parts/icons.js";
import { countOfDice } from "../../parts/keypad.js";

/** @import { LiarsDiceSheetsView, PageState, Player, StartGame } from "../../core/contract.js" */
/** @import { Form } from "../../parts/drafts.js" */

const openForm = defineForm("liars players", playersForm, {
  restsOn: ({ sheets }) => /** @type {LiarsDiceSheetsView} */ (sheets).players.map(({ id }) => id),
  overtaken: "Another device has just begun a game.",
});

/** @param {StartGame} last */
export const openPlayers = (last) =>
  openForm({ ...last, players: last.players.length > 0 ? last.players : ["", ""] });

/** @param {PageState} state @param {Form<StartGame>} filling */
function playersForm({ table }, { draft, set, save }) {
  const sheets = /** @type {LiarsDiceSheetsView} */ (table.sheets);
  const start = { ...draft, players: draft.players.filter(isFilled) };
  const ready = start.players.length >= 2 && start.players.length <= sheets.most_players;
  const hint = `Name 2 to ${sheets.most_players} players, in the order of play.`;
  return {
    title: "A new game",
    body: form(
      () => save(start),
      nameList("Player", draft.players, "Name"),
      choice("Dice each", numbers(1, sheets.most_dice_each), draft.dice, (dice) => set({ dice })),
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
}

/** A player in the dock. A tap puts their number of dice right. @param {Player} player @param {boolean} wins */
export function playerButton({ id, name, dice }, wins) {
  const standing = wins ? "wins" : dice === 0 && "out";
  return h(
    "button.player",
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

/** @param {number} player */
function openDiceLeft(player) {
  openDialog(({ table }) => {
    const { players, most_dice_each } = /** @type {LiarsDiceSheetsView} */ (table.sheets);
    const seated = players?.find(({ id }) => id === player);
    if (!seated) return null;
    const set = (/** @type {number} */ dice) =>
      sendAndClose({ type: "liars.set_dice", player, dice });
    return {
      title: seated.name,
      body: choice("Dice left", numbers(0, most_dice_each), seated.dice, set),
    };
  });
}
