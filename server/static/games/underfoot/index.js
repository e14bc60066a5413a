import { h } from "../../core/dom.js";
import { icon } from "../../parts/icons.js";
import { addButton, characterCard, partyWelcome } from "../party.js";
import { openCheck } from "./check.js";
import { createCharacter, sheetsOf } from "./creation.js";
import { openSheet } from "./sheet.js";

/** @import { UnderfootCharacterView, View } from "../../core/contract.js" */

/** @type {import("../index.js").Game} */
export const underfoot = {
  icon: "leaf",
  blurb: "Fairy folk and their familiars. By James Mullen.",
  welcome: (table) => partyWelcome(table, "Mischief awaits", () => createCharacter(table)),
  openCheck,
  dock(table) {
    const sheets = sheetsOf(table);
    return [
      sheets.characters.map((character) => card(table, character)),
      sheets.characters.length > 0 && addButton("Character", () => createCharacter(table)),
    ];
  },
};

/** @param {View} table @param {UnderfootCharacterView} character */
function card(table, character) {
  const { id, species, size, points } = character;
  return characterCard(table, character, {
    check: () => openCheck({ type: "underfoot.check", character: id }),
    sheet: () => openSheet(character),
    summary: h(
      "span.summary",
      h(
        "span.points",
        { role: "img", "aria-label": `Charm points: ${points}` },
        icon("star"),
        points,
      ),
      h("small", `${species}, Size ${size}`),
    ),
  });
}
