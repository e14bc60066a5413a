// Hands the tray's dice to the Foundry roll that is waiting for them: each die once, or never.

/** @import { CountedDie, SettledRoll } from "../../../server/static/core/contract.js" */

export const METHOD = "charmtray";

/** Foundry asks for an exploding or rerolled die only once it has taken the last. */
const OFFER_AGAIN_MS = 100;

/** By each die's id: the die as Foundry took it, or null if it took none. */
const seen = /** @type {Map<string | null, CountedDie | null>} */ (new Map());
const seenRolls = /** @type {Set<string>} */ (new Set());
/** The Foundry rolls that were waiting when the tray was last known to be in step. */
let waitedSince = /** @type {unknown[]} */ ([]);
/** Dice that Foundry has not asked for yet, and the rolls that waited when they were thrown. */
let spare = /** @type {CountedDie[]} */ ([]);
let spareFor = /** @type {unknown[]} */ ([]);
let timer = 0;

const waitingRolls = () => [...(Roll.defaultImplementation.RESOLVERS?.values() ?? [])];
const warn = (/** @type {string} */ text) => ui.notifications?.warn(`Charmtray: ${text}`);

/** Whether some roll waits, and none but these. @param {unknown[]} rolls */
function onlyTheseWait(rolls) {
  const waiting = waitingRolls();
  return waiting.length > 0 && waiting.every((roll) => rolls.includes(roll));
}

export function noteWaitingRolls() {
  waitedSince = waitingRolls();
}

/**
 * Dice that were thrown while the connection was broken count only if every roll that waits now
 * was waiting before it broke. Otherwise they may have been thrown for something else.
 * @param {SettledRoll[]} rolls @param {boolean} resumed
 */
export function catchUp(rolls, resumed) {
  const sameRolls = onlyTheseWait(waitedSince);
  const seenBefore = seen.size;
  for (const roll of rolls) {
    if (resumed && sameRolls) offer(roll);
    else takeNew(roll);
  }
  if (resumed && !sameRolls && waitingRolls().length > 0 && seen.size > seenBefore) {
    warn("dice that were thrown while the tray was out of reach were not used. Throw again.");
  }
}

/** @param {SettledRoll} roll */
export function offer(roll) {
  followCorrections(roll);
  // A correction can bring a reroll, but only a roll that we know tells which dice are new.
  const known = !roll.replaces || seenRolls.has(roll.replaces);
  const dice = takeNew(roll);
  if (!known || waitingRolls().length === 0) return;
  // The dice that are left of an earlier throw must not pass to a roll that has begun since.
  offerSpare();
  const sure = dice.filter((die) => numberOf(die) !== null);
  spare.push(...sure);
  spareFor = waitingRolls();
  offerSpare();
  if (sure.length < dice.length) {
    warn("a die was in doubt, or has no number. Throw it again, or type it in on the tray's page.");
  }
}

/** Again and again, until Foundry has taken them all or their rolls are over. */
function offerSpare() {
  clearTimeout(timer);
  for (const die of [...spare]) {
    if (!onlyTheseWait(spareFor) || !spare.includes(die)) continue;
    const taken = register(die);
    for (const each of taken) seen.set(each.id, each);
    spare = spare.filter((each) => !taken.includes(each));
  }
  if (spare.length > 0 && onlyTheseWait(spareFor)) {
    timer = window.setTimeout(offerSpare, OFFER_AGAIN_MS);
  } else if (spare.length > 0) {
    const unused = spare.map(describe).join(" and ");
    warn(`the roll took the dice that it needed from the left, and did not use ${unused}.`);
    spare = [];
  }
}

/** The dice that Foundry took. A d% and a d10 are its d100. @param {CountedDie} die */
function register(die) {
  const send = (/** @type {string} */ denomination, /** @type {number} */ result) =>
    Roll.defaultImplementation.registerResult(METHOD, denomination, result);
  const number = numberOf(die) ?? 0;
  const partner = partnerOf(die);
  if (partner) {
    const [tens, units] = die.shape === "d%" ? [die, partner] : [partner, die];
    const percent = (numberOf(tens) ?? 0) + ((numberOf(units) ?? 0) % 10);
    if (send("d100", percent || 100)) return [die, partner];
  }
  return die.shape !== "d%" && send(die.shape, number) ? [die] : [];
}

/** Of several, the one of its own color. @param {CountedDie} die */
function partnerOf(die) {
  const wanted = { "d%": "d10", d10: "d%" }[/** @type {string} */ (die.shape)];
  const partners = spare.filter(({ shape }) => shape === wanted);
  const alike = partners.find(({ color }) => color === die.color);
  // A d10 leaves a d% of another color to choose for itself.
  return die.shape === "d%" ? (alike ?? partners[0]) : alike;
}

/** Null if it is in doubt, or is a die such as Fate's. @param {CountedDie} die */
function numberOf({ shape, d6, number, doubts }) {
  if (shape === "d6") return d6;
  return doubts.every((doubt) => doubt === "color") ? number : null;
}

const describe = (/** @type {CountedDie} */ die) => `a ${numberOf(die)} on a ${die.shape}`;

/** Marks a roll's dice as seen, and returns those that were not yet. @param {SettledRoll} roll */
function takeNew(roll) {
  const dice = roll.dice.filter((die) => !seen.has(die.id));
  for (const die of dice) seen.set(die.id, null);
  seenRolls.add(roll.id);
  return dice;
}

/** A result cannot be taken back from Foundry. @param {SettledRoll} roll */
function followCorrections(roll) {
  for (const die of roll.dice) {
    const now = numberOf(die) === null ? [] : [die];
    spare = spare.flatMap((each) => (each.id === die.id ? now : [each]));
    const sent = seen.get(die.id);
    if (sent && now.length > 0 && describe(sent) !== describe(die)) {
      warn(
        `${describe(sent)} was sent, and is now corrected to ${describe(die)}. Adjust the roll.`,
      );
      seen.set(die.id, die);
    }
  }
}
