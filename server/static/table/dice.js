// The large dice of a check or roll, on the page and on the overlay.

import { h } from "../core/dom.js";
import { dieFace } from "../parts/die.js";
import { CROWD, groupName, groupsOf, oneOf } from "../parts/groups.js";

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
export const MANY = 7;

/**
 * @param {DieView[]} dice
 * @param {{open?: (dice: DieView[]) => void, awaited?: number, groupFrom?: number}} [options]
 *   `open` is for a tap on a die or a group.
 */
export function diceRow(dice, options = {}) {
  const steps = new Set(dice.flatMap(({ step }) => step ?? []));
  if (steps.size < (options.awaited ? 1 : 2)) return oneThrow(dice, options);
  // Dice that are awaited, or not placed yet, come last and have no caption.
  const drawn = [...steps, null].map((step) => {
    const own = dice.filter((die) => (die.step ?? null) === step);
    const row = oneThrow(own, { ...options, awaited: step ? 0 : options.awaited });
    return row && h("div.step", { key: step ?? "" }, h("p.caption", step), row);
  });
  const all = Math.min(dice.length + (options.awaited ?? 0), CROWD);
  return h("div.steps", { vars: { all } }, drawn);
}

/** @param {DieView[]} dice @param {NonNullable<Parameters<typeof diceRow>[1]>} options */
function oneThrow(dice, { open, awaited = 0, groupFrom = CROWD }) {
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
      groups.map((group) => {
        const onclick = open && (() => open(group));
        const drawn = grouped ? groupOfDice(group, onclick) : thrownDie(group[0], many, onclick);
        return h("li", { key: group[0].id }, drawn);
      }),
      Array.from({ length: places }, () => h("li.awaited", { "aria-hidden": true })),
    ),
    legend.length > 0 && h("p.muted.small", legend.join(" · ")),
  ];
}

const isHeld = (/** @type {DieView} */ die) => die.role === "waiting" && die.doubts.length === 0;

const isAskedAbout = (/** @type {DieView} */ die) =>
  die.role === "waiting" && die.doubts.length > 0;

/** @param {DieView[]} group @param {() => void} [onclick] */
function groupOfDice(group, onclick) {
  const die = { ...oneOf(group), doubts: group.flatMap(({ doubts }) => doubts) };
  const count = h("strong.count", `×${group.length}`);
  return largeDie({ ...die, label: groupName(group) }, [], count, onclick);
}

/** @param {DieView} die @param {boolean} brief Whether to leave out its conversion and origin. @param {() => void} [onclick] */
function thrownDie(die, brief, onclick) {
  const notes = [die.conversion, ...die.notes, ORIGINS[die.origin]].filter(Boolean);
  // A whole cup may be in question at once, and its signs say enough.
  const briefNotes = die.role === "waiting" ? [] : die.notes;
  const below = [
    die.trait && h("strong.capital", die.trait),
    (brief ? briefNotes : notes).map((note) => h("small.muted", note)),
  ];
  return largeDie(die, notes, below, onclick);
}

/** @param {DieView} die @param {unknown[]} notes For a screen reader. @param {Child} below @param {() => void} [onclick] */
function largeDie(die, notes, below, onclick) {
  const unsure = die.doubts.length > 0;
  const sign = SIGNS[die.role] ?? (unsure && "?");
  const name = [die.label, ROLES[die.role], unsure && "unsure", ...notes].filter(Boolean);
  return h(
    onclick ? "button.thrown.list.centered.flush" : "div.thrown.list.centered.flush",
    {
      class: die.role,
      "aria-label": name.join(", "),
      "aria-haspopup": onclick && "dialog",
      onclick,
    },
    dieFace(die),
    sign && h("span.sign", sign),
    die.shape !== "d6" && h("strong.shape", die.shape),
    below,
  );
}
