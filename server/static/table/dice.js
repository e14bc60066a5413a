import { h } from "../core/dom.js";
import { recentDice } from "../core/lookups.js";
import { openDialog } from "../core/store.js";
import { dieFace } from "../parts/die.js";
import { CROWD, groupName, groupsOf, oneOf } from "../parts/groups.js";
import { openCorrection } from "../screens/correction.js";

/** @import { DieView } from "../core/contract.js" */
/** @import { Child } from "../core/dom.js" */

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

/** The large dice of a check or roll. @param {DieView[]} dice @param {number} [awaited] @param {number} [groupFrom] */
export function diceRow(dice, awaited = 0, groupFrom = CROWD) {
  // A throw that is not counted yet stays apart from the dice that are.
  const parts = [dice.filter((die) => !isHeld(die)), dice.filter(isHeld)];
  const grouped =
    dice.length >= Math.max(CROWD, groupFrom) || parts.some((part) => part.length >= groupFrom);
  const groups = grouped
    ? parts.flatMap((part) => groupsOf(part, isAskedAbout))
    : dice.map((die) => [die]);
  // The prompt gives their number, so a crowd of empty places would only take room.
  const places = grouped || awaited >= CROWD ? 0 : awaited;
  const count = groups.length + places;
  if (count === 0) return null;
  const many = grouped || count >= MANY;
  // Among many dice there is no room for words, so each conversion is said once, below them.
  const legend = many ? [...new Set(dice.flatMap((die) => die.conversion ?? []))] : [];
  return [
    h(
      "ul.dice",
      {
        class: [many && "many", count >= CROWD && "crowd"],
        vars: { count: Math.min(count, MANY) },
        "aria-label": "Dice",
      },
      groups.map((group) =>
        h("li", { key: group[0].id }, grouped ? groupOfDice(group) : thrownDie(group[0], many)),
      ),
      Array.from({ length: places }, () => h("li.awaited", { "aria-hidden": true })),
    ),
    legend.length > 0 && h("p.muted.small", legend.join(" · ")),
  ];
}

const isHeld = (/** @type {DieView} */ die) => die.role === "waiting" && die.doubts.length === 0;

const isAskedAbout = (/** @type {DieView} */ die) =>
  die.role === "waiting" && die.doubts.length > 0;

/** @param {DieView[]} group */
function groupOfDice(group) {
  const die = { ...oneOf(group), doubts: group.flatMap(({ doubts }) => doubts) };
  const open = () => (group.length > 1 ? openGroup(group) : openCorrection(die.id));
  const count = h("strong.count", `×${group.length}`);
  return dieButton({ ...die, label: groupName(group) }, [], open, count);
}

/** Its dice one by one, as they are now, so that a correction shows. @param {DieView[]} group */
function openGroup(group) {
  const ids = new Set(group.map(({ id }) => id));
  openDialog(({ table }) => {
    const dice = recentDice(table).filter(({ id }) => ids.has(id));
    if (dice.length === 0) return null;
    return { title: "Tap a die to correct it", body: diceRow(dice, 0, Number.POSITIVE_INFINITY) };
  });
}

/** @param {DieView} die @param {boolean} brief Whether to leave out its conversion and origin. */
function thrownDie(die, brief) {
  const notes = [die.conversion, ...die.notes, ORIGINS[die.origin]].filter(Boolean);
  // A whole cup may be in question at once, and its signs say enough.
  const briefNotes = die.role === "waiting" ? [] : die.notes;
  return dieButton(die, notes, () => openCorrection(die.id), [
    die.trait && h("strong.capital", die.trait),
    (brief ? briefNotes : notes).map((note) => h("small", note)),
  ]);
}

/** @param {DieView} die @param {unknown[]} notes For a screen reader. @param {() => void} onclick @param {Child} below */
function dieButton(die, notes, onclick, below) {
  const unsure = die.doubts.length > 0;
  const sign = SIGNS[die.role] ?? (unsure && "?");
  const name = [die.label, ROLES[die.role], unsure && "unsure", ...notes].filter(Boolean);
  return h(
    "button.thrown",
    { class: die.role, "aria-label": name.join(", "), "aria-haspopup": "dialog", onclick },
    dieFace(die),
    sign && h("span.sign", sign),
    die.shape !== "d6" && h("strong.shape", die.shape),
    below,
  );
}
