import { h } from "../../core/dom.js";
import { icon } from "../../parts/icons.js";
import { addButton, characterCard, partyDock, partyWelcome } from "../party.js";
import { openCheck, openGroup } from "./check.js";
import { editCharacter, sheetsOf } from "./creation.js";
import { openSheet } from "./sheet.js";

/** @import { UnderfootCharacterView, View } from "../../core/contract.js" */

/** @type {import("../index.js").Game} */
export const underfoot = {
  icon: "leaf",
  blurb: "Fairy folk and their familiars. By James Mullen.",
  welcome: (table) => partyWelcome(table, "Mischief awaits", editCharacter),
  openCheck,
  dock(table) {
    const add = addButton("Character", editCharacter);
    return partyDock(table, sheetsOf(table).characters, card, openGroup, add);
  },
};

/** @param {View} table @param {UnderfootCharacterView} character */
function card(table, character) {
  const { id, species, size, points, ability, skills, tricks } = character;
  return characterCard(table, character, {
    check: () => openCheck({ character: id }),
    sheet: () => openSheet(character),
    badge: h(
      "span.points.line",
      { role: "img", "aria-label": `Charm points: ${points}` },
      icon("star"),
      points,
    ),
    summary: `${species}, Size ${size}`,
    details: [
      ...skills.map(({ name, points }) => `${name} ${points}`),
      ...new Set([ability, ...tricks.map(({ name }) => name)]),
    ].join(" · "),
  });
}
