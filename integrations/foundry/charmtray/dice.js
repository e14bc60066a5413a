// Hands the tray's dice to the Foundry roll that is waiting for them: each die once, or never.

/** @import { SettledRoll } from "../../../server/static/core/contract.js" */

export const METHOD = "charmtray";

/** By each die's id: the number that Foundry took for it, or null if it took none. */
const seen = /** @type {Map<string | null, number | null>} */ (new Map());
const seenRolls = /** @type {Set<string>} */ (new Set());
/** The Foundry rolls that were waiting when the tray was last known to be in step. */
let waitedSince = /** @type {unknown[]} */ ([]);

const waitingRolls = () => [...(Roll.defaultImplementation.RESOLVERS?.values() ?? [])];
const warn = (/** @type {string} */ text) => ui.notifications?.warn(`Charmtray: ${text}`);

export function noteWaitingRolls() {
  waitedSince = waitingRolls();
}

/**
 * Dice that were thrown while the connection was broken count only if every roll that waits now
 * was waiting before it broke. Otherwise they may have been thrown for something else.
 * @param {SettledRoll[]} rolls @param {boolean} resumed
 */
export function catchUp(rolls, resumed) {
  const waiting = waitingRolls();
  const sameRolls = waiting.length > 0 && waiting.every((roll) => waitedSince.includes(roll));
  const seenBefore = seen.size;
  for (const roll of rolls) {
    if (resumed && sameRolls) offer(roll);
    else takeNew(roll);
  }
  if (resumed && !sameRolls && waiting.length > 0 && seen.size > seenBefore) {
    warn("dice that were thrown while the tray was out of reach were not used. Throw again.");
  }
}

/** @param {SettledRoll} roll */
export function offer(roll) {
  warnOfCorrections(roll);
  // A correction can bring a reroll, but only a roll that we know tells which dice are new.
  const known = !roll.replaces || seenRolls.has(roll.replaces);
  const dice = takeNew(roll);
  if (!known) return;
  const sure = dice.flatMap(({ id, d6 }) => (d6 === null ? [] : [{ id, d6 }]));
  let taken = 0;
  for (const { id, d6 } of sure) {
    if (Roll.defaultImplementation.registerResult(METHOD, "d6", d6)) {
      seen.set(id, d6);
      taken++;
    }
  }
  if (taken > 0 && taken < sure.length) {
    warn(`the roll needed only ${taken} of the ${sure.length} dice, and took them from the left.`);
  }
  if (sure.length < dice.length && waitingRolls().length > 0) {
    warn("a die was in doubt, or is no d6 that counts from 1 to 6. Throw again, or type it in.");
  }
}

/** Marks a roll's dice as seen, and returns those that were not yet. @param {SettledRoll} roll */
function takeNew(roll) {
  const dice = roll.dice.filter((die) => !seen.has(die.id));
  for (const die of dice) seen.set(die.id, null);
  seenRolls.add(roll.id);
  return dice;
}

/** A result cannot be taken back from Foundry. @param {SettledRoll} roll */
function warnOfCorrections(roll) {
  for (const { id, d6, shape } of roll.dice) {
    const sent = seen.get(id);
    const now = shape === "d6" ? d6 : shape;
    if (sent && now && sent !== now) {
      warn(`a die that was sent as a ${sent} has been corrected to a ${now}. Adjust the roll.`);
      seen.set(id, d6);
    }
  }
}
