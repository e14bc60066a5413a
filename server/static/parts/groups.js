// Many dice are shown as one of each face, with a count.

/** @typedef {{face: string, color: string, role?: string}} Shown */

/** From this many on, dice are grouped in every game. */
export const CROWD = 15;

/**
 * Dice with the same face and role, in the order of their faces.
 * @template {Shown} T
 * @param {readonly T[]} dice
 * @param {(die: T) => boolean} [standsAlone]
 * @returns {T[][]}
 */
export function groupsOf(dice, standsAlone = () => false) {
  /** @type {Map<string, T[]>} */
  const groups = new Map();
  dice.forEach((die, place) => {
    const key = JSON.stringify([die.face, die.role, standsAlone(die) && place]);
    groups.set(key, [...(groups.get(key) ?? []), die]);
  });
  return [...groups.values()].sort(([a], [b]) => a.face.localeCompare(b.face));
}

/** The color that they share, or else none. @param {readonly Shown[]} group */
export function colorOf(group) {
  return group.every(({ color }) => color === group[0].color) ? group[0].color : "other";
}
