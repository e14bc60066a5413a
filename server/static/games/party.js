// What the games with characters share.

import { send } from "../core/actions.js";
import { h } from "../core/dom.js";
import { awaitedCheck, characters } from "../core/lookups.js";
import { characterOf, seatOf } from "../core/seat.js";
import { button, iconButton } from "../parts/controls.js";

/** @import { QuickCheck, View } from "../core/contract.js" */
/** @import { Child } from "../core/dom.js" */

/** @param {View} table @param {string} title @param {() => void} create */
export function partyWelcome(table, title, create) {
  const seat = seatOf(table);
  if (seat) return { title: seat.name, text: "Tap one of your checks below, and throw." };
  if (characters(table).length > 0) {
    return { title, text: "Tap a check, or a character to set one up. Or just throw some dice." };
  }
  return {
    title: "Gather your party",
    text: "Start with ready-made characters and roll at once, or make your own.",
    actions: [
      button("Use sample characters", () => send({ type: "add_samples" }), {
        class: "primary large",
      }),
      button("Create a character", create, { class: "large" }),
    ],
  };
}

/**
 * Every character with the GM's tools, or on a seated device its own character alone.
 * @template {{id: number}} T
 * @param {View} table @param {T[]} party @param {(table: View, character: T) => Child} card
 * @param {() => void} openGroup @param {Child} more
 */
export function partyDock(table, party, card, openGroup, more) {
  const own = party.find(({ id }) => id === seatOf(table)?.id);
  if (own) return card(table, own);
  const props = { class: "quiet add upright", icon: /** @type {const} */ ("group") };
  return [
    party.length > 1 && button("Group", openGroup, { ...props, "aria-label": "Group check" }),
    party.map((character) => card(table, character)),
    party.length > 0 && more,
  ];
}

/**
 * @typedef {object} CardParts
 * @property {() => void} check Sets up a check, which a tap on the name does.
 * @property {() => void} sheet
 * @property {Child} badge Beside the name.
 * @property {string} summary
 * @property {string} details For the character's own player, who has the room.
 * @property {string} [unable] Why the character has no checks, when that is so.
 */

/** @param {View} table @param {{id: number, name: string, checks: QuickCheck[]}} character @param {CardParts} parts */
export function characterCard(table, { id, name, checks }, parts) {
  const awaited = awaitedCheck(table);
  const rolling = awaited && characterOf(awaited) === id;
  const quick = (/** @type {QuickCheck} */ check) =>
    h(
      "button.chip.quick.upright",
      {
        key: check.name,
        "aria-label": `${name}: ${check.name}`,
        onclick: () => send(check.command),
      },
      check.label,
      check.note && h("small", check.note),
    );
  return h(
    "div.character.box",
    { key: id, class: rolling && "rolling", role: "group", "aria-label": name },
    h(
      "button.character-main.list.flush",
      { onclick: parts.check },
      h("span.name.line", h("span.unseen", "Check for "), h("strong", name), parts.badge),
      h("small", parts.summary),
      seatOf(table) && h("small.in-full", parts.details),
    ),
    iconButton("sheet", `Sheet of ${name}`, parts.sheet),
    h(
      "div.checks.line.tight",
      checks.length > 0 ? checks.map(quick) : button(parts.unable, parts.sheet, { class: "quick" }),
    ),
  );
}

/** @param {string} label @param {() => void} create */
export const addButton = (label, create) =>
  button(label, create, {
    key: label,
    class: "quiet add upright",
    icon: "plus",
    "aria-label": `New ${label.toLowerCase()}`,
  });
