// Many dice are shown as one of each face, with a count.

import { dieName } from "./die.js";

/** @import { Die } from "./die.js" */

/** From this many on, dice are grouped in every game. */
export const CROWD = 15;

/**
 * Dice with the same shape, face and role, in the order of their shapes and faces.
 * @template {Die & {role?: string}} T
 * @param {readonly T[]} dice
 * @param {(die: T) => boolean} [standsAlone]
 * @returns {T[][]}
 */
export function groupsOf(dice, standsAlone = () => false) {
  /** @type {Map<string, T[]>} */
  const groups = new Map();
  dice.forEach((die, place) => {
    const key = JSON.stringify([die.shape, die.face, die.role, standsAlone(die) && place]);
    groups.set(key, [...(groups.get(key) ?? []), die]);
  });
  const order = (/** @type {T} */ { shape, face }) => `${shape} ${face}`;
  return [...groups.values()].sort(([a], [b]) =>
    order(a).localeCompare(order(b), "en", { numeric: true }),
  );
}

/** The die that stands for a group. It has a color only if they share one. @template {Die} T @param {readonly T[]} group */
export function oneOf([first, ...others]) {
  return others.every(({ color }) => color === first.color) ? first : { ...first, color: "other" };
}

/** "3 × 4". @param {readonly Die[]} group */
export const groupName = (group) => `${group.length} × ${dieName({ ...group[0], color: "other" })}`;
