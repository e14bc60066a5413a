import { h } from "../core/dom.js";
import { dieFace } from "../parts/die.js";
import { openCorrection } from "../screens/correction.js";

/** @import { DieView } from "../core/contract.js" */

/** Where a value came from, when it was not simply read. @type {Partial<Record<DieView["origin"], string>>} */
export const ORIGINS = {
  typed: "typed",
  confirmed: "confirmed",
  misread: "corrected",
  count_as: "GM’s call",
};

/** So that no role is told by its color alone. @type {Partial<Record<DieView["role"], string>>} */
const ROLES = { hit: "counts", lost: "set aside", waiting: "in question", ignored: "not counted" };

/** @type {Partial<Record<DieView["role"], string>>} */
const SIGNS = { hit: "✓", lost: "✕", waiting: "?" };

/** From this many dice on, each is drawn a size smaller. */
const MANY = 7;
const CROWD = 15;

/** The large dice of a check or roll. @param {DieView[]} dice @param {number} [awaited] */
export function diceRow(dice, awaited = 0) {
  const count = dice.length + awaited;
  if (count === 0) return null;
  const many = count >= MANY;
  // Among many dice there is no room for words, so each conversion is said once, below them.
  const legend = many ? [...new Set(dice.flatMap((die) => die.conversion ?? []))] : [];
  return [
    h(
      "ul.dice",
      { class: [many && "many", count >= CROWD && "crowd"], "aria-label": "Dice" },
      dice.map((die) => h("li", { key: die.id }, thrownDie(die, many))),
      Array.from({ length: awaited }, () => h("li.awaited", { "aria-hidden": true })),
    ),
    legend.length > 0 && h("p.muted.small", null, legend.join(" · ")),
  ];
}

/** @param {DieView} die @param {boolean} brief Whether to leave out its conversion and origin. */
function thrownDie(die, brief) {
  const notes = [die.conversion, ...die.notes, ORIGINS[die.origin]].filter(Boolean);
  const unsure = die.doubts.length > 0;
  // A whole cup may be in question at once, and its signs say enough.
  const briefNotes = die.role === "waiting" ? [] : die.notes;
  const sign = SIGNS[die.role] ?? (unsure && "?");
  return h(
    "button.thrown",
    {
      type: "button",
      class: die.role,
      "aria-label": [die.label, ROLES[die.role], unsure && "unsure", ...notes]
        .filter(Boolean)
        .join(", "),
      "aria-haspopup": "dialog",
      onclick: () => openCorrection(die.id),
    },
    dieFace(die.face, die.color),
    sign && h("span.sign", null, sign),
    die.trait && h("strong.capital", null, die.trait),
    (brief ? briefNotes : notes).map((note) => h("small", null, note)),
  );
}
