// The character whose seat this device has taken. A seat only changes what is shown: it is no lock.

import { characters } from "./lookups.js";
import { keep, recall } from "./storage.js";

/** @import { CheckView, Question, View } from "./contract.js" */

const keyOf = (/** @type {View} */ table) => `seat ${table.campaign.id} ${table.game}`;

/** @param {View} table */
export function seatOf(table) {
  const id = recall(keyOf(table), "localStorage");
  return characters(table).find((character) => character.id === id);
}

/** @param {View} table @param {number | null} id Null leaves the seat. */
export const takeSeat = (table, id) => keep(keyOf(table), id, "localStorage");

/** @param {{terms: object}} check */
export const characterOf = ({ terms }) => ("character" in terms ? terms.character : null);

/** Whether this device is the GM's, or that of the check's player. @param {View} table @param {{terms: object}} check */
export function mayChange(table, check) {
  const seat = seatOf(table);
  return !seat || seat.id === characterOf(check);
}

/** The table without the GM's choices and other players'. @param {View} table @returns {View} */
export function seenFromSeat(table) {
  const seat = seatOf(table);
  if (!seat) return table;
  const isOwn = (/** @type {CheckView} */ check) => characterOf(check) === seat.id;

  /** @param {Question[]} questions */
  const toAnswer = (questions) =>
    questions
      .filter(({ chooser }) => chooser === null || chooser === seat.id)
      .map((one) => ({ ...one, answers: one.answers.filter(({ for_gm }) => !for_gm) }));

  /** @param {CheckView} check */
  function seen(check) {
    const asked = { ...check, questions: toAnswer(check.questions) };
    if (isOwn(check)) return asked;
    const prompt = check.stage === "throw" ? "Waiting for dice" : null;
    return { ...asked, prompt, advice: [], actions: [] };
  }

  const { check, queue, plain_roll: roll, repeat } = table;
  // The next player looks at their own check, while the others still look at the last result.
  const isNext = queue[0] && isOwn(queue[0]) && repeat && !(check && isOwn(check));
  const shown = isNext ? queue[0] : check;
  const ownIds = [check, ...queue].flatMap((one) => (one && isOwn(one) ? one.id : []));
  /** @param {{command: object}} action */
  const isForSeat = ({ command }) =>
    ("character" in command && command.character === seat.id) ||
    ("check" in command && ownIds.some((id) => id === (command.check ?? check?.id)));
  return {
    ...table,
    check: shown && seen(shown),
    focus: isNext && table.focus === "none" ? "check" : table.focus,
    plain_roll: roll && {
      ...roll,
      actions: roll.actions.filter((one) => one.command.type === "dismiss_roll" || isForSeat(one)),
    },
    questions: [
      ...toAnswer(table.questions.filter(({ chooser }) => chooser === null)),
      ...toAnswer(table.earlier.find((one) => isOwn(one) && one.questions[0])?.questions ?? []),
    ],
    repeat: null,
  };
}
