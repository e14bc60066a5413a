import { h } from "../core/dom.js";
import { characters } from "../core/lookups.js";
import { seatOf, takeSeat } from "../core/seat.js";
import { closeAllDialogs, showToast } from "../core/store.js";
import { button, iconButton } from "../parts/controls.js";
import { defineDialog } from "../parts/dialog.js";
import { inviteTo } from "./invite.js";

/** @import { PageState, View } from "../core/contract.js" */

const ABOUT =
  "A device with a seat shows that character’s sheet, checks and choices, and not the GM’s tools. " +
  "It is no lock: anyone can take any seat, or leave it.";

export const openSeats = defineDialog(({ table }) => ({
  title: "Seats",
  body: [
    h("p.muted", characters(table).length > 0 ? ABOUT : "This game has no characters to seat."),
    characters(table).map((character) =>
      h("div.line.full", h("strong.grow", character.name), seatButtons(table, character)),
    ),
  ],
}));

/** @param {View} table @param {{id: number, name: string}} character */
export function seatButtons(table, character) {
  const { id, name } = character;
  const isTaken = seatOf(table)?.id === id;
  const label = isTaken ? "Leave this seat" : "Take this seat";
  function sit() {
    takeSeat(table, isTaken ? null : id);
    closeAllDialogs();
  }
  return [
    button(label, sit, { "aria-label": `${label}: ${name}` }),
    iconButton("qr", `QR code for ${name}`, () => inviteTo(character)),
  ];
}

/** A seat's QR code ends in `#seat=ID`. @param {PageState} state */
export function takeLinkedSeat({ table }) {
  const id = Number(/^#seat=(\d+)$/.exec(location.hash)?.[1]);
  if (!id) return;
  history.replaceState(history.state, "", location.pathname);
  if (characters(table).some((one) => one.id === id)) takeSeat(table, id);
  else
    showToast(
      "That seat is not in the game being played. Choose one under Menu, Seats.",
      "warning",
    );
}
