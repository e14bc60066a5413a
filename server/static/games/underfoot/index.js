import { h } from "../../core/dom.js";
import { icon } from "../../parts/icons.js";
import { addButton, characterCard, partyWelcome } from "../party.js";
import { openCheck } from "./check.js";
import { createCharacter } from "./creation.js";
import { openSheet } from "./sheet.js";

/** @import { Action, CharmOn, Table } from "../../core/state.js" */

/**
 * @typedef {{name: string, points: number}} Skill
 * @typedef {{name: string, cost: number, can_buy: number, use: Action | null}} Trick
 * @typedef {{type: string, id: number | null, name: string, size: number, ability: string}} Species
 * @typedef {{type: string, id: number | null, name: string, species: number | null, size_shift: number, skills: Skill[], tricks: string[], charm_on: CharmOn | null}} CharacterForm
 * @typedef {{id: number, name: string, species: string, size: number, ability: string, bonus_die: boolean, points: number, skills: Skill[], tricks: Trick[], budget: string, form: CharacterForm}} Character
 * @typedef {{characters: Character[], species: Species[], kinds: {id: string, label: string, hint: string}[], sizes: number[], budget_help: string}} Sheets
 */

/** @type {import("../index.js").Game} */
export const underfoot = {
  icon: "leaf",
  blurb: "Fairy folk and their familiars. By James Mullen.",
  welcome: (table) => partyWelcome(table, "Mischief awaits", () => createCharacter(table.sheets)),
  openCheck,
  dock(table) {
    /** @type {Sheets} */
    const sheets = table.sheets;
    return [
      sheets.characters.map((character) => card(table, character)),
      sheets.characters.length > 0 && addButton("Character", () => createCharacter(sheets)),
    ];
  },
};

/** @param {Table} table @param {Character} character */
function card(table, character) {
  const { id, species, size, points } = character;
  return characterCard(table, character, {
    check: () => openCheck({ type: "underfoot.check", character: id }),
    sheet: () => openSheet(id),
    summary: h(
      "span.summary",
      null,
      h(
        "span.points",
        { role: "img", "aria-label": `Charm points: ${points}` },
        icon("star"),
        points,
      ),
      h("small", null, `${species}, Size ${size}`),
    ),
  });
}
