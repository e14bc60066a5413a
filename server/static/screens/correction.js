// What a tap on a die opens.

import { send, sendAndClose } from "../core/actions.js";
import { recentDice } from "../core/lookups.js";
import { seatOf } from "../core/seat.js";
import { openDialog } from "../core/store.js";
import { gameOf } from "../games/index.js";
import { button, choice, tile } from "../parts/controls.js";
import { foot } from "../parts/dialog.js";
import { colorKeys, faceKeys, shapeKeys } from "../parts/keypad.js";
import { diceRow } from "../table/dice.js";

/** @import { Command, CorrectDie, DieView, View } from "../core/contract.js" */

const MISREAD = tile("misread", "Misread", "It really shows something else");
const COUNT_AS = tile("count_as", "Count it as", "Read right, but the GM overrules it");
const REROLL = tile("reroll", "Rerolled", "Thrown again, away from the camera");

/** A group's dice are first shown one by one, as they are now. @param {DieView[]} group */
export function openDice(group) {
  if (group.length === 1) return openCorrection(group[0].id);
  openDialog(({ table }) => {
    const dice = recentDice(table).filter((die) => group.some(({ id }) => id === die.id));
    const body = diceRow(dice, { open: openDice, groupFrom: Number.POSITIVE_INFINITY });
    return body && { title: "Tap a die to correct it", body };
  });
}

/** @param {string} id @param {CorrectDie["kind"] | "reroll"} [kind] */
export function openCorrection(id, kind = "misread") {
  openDialog(({ table }) => {
    const die = recentDice(table).find((one) => one.id === id);
    if (!die || (kind === "reroll" && die.actions.length === 0)) return null;
    const reasons = [
      MISREAD,
      ...(seatOf(table) ? [] : [COUNT_AS]),
      ...(die.actions[0] ? [REROLL] : []),
    ];
    return {
      title: `This die: ${die.label}`,
      body: [
        choice("What happened", reasons, kind, (chosen) => {
          kind = chosen;
        }),
        kind === "reroll" ? rerollKeys(die) : correctionKeys(table, die, kind),
      ],
    };
  });
}

/** A die's own actions are one for each face that it may have been rerolled to. @param {DieView} die */
function rerollKeys(die) {
  const commands = new Map(die.actions.map(({ face, command }) => [face ?? "", command]));
  const choose = (/** @type {string} */ face) =>
    sendAndClose(/** @type {Command} */ (commands.get(face)));
  return faceKeys("Face", die, choose, { faces: [...commands.keys()] });
}

/** @param {View} table @param {DieView} die @param {CorrectDie["kind"]} kind */
function correctionKeys(table, die, kind) {
  /** @type {CorrectDie} */
  const draft = { type: "correct_die", die: die.id, kind };
  const correct = (/** @type {Partial<CorrectDie>} */ change) =>
    sendAndClose({ ...draft, ...change });
  const removal = kind === "misread" ? "That is no die" : "Leave it out";
  return [
    faceKeys("Face", die, (face) => correct({ face }), { chosen: die.face }),
    colorKeys(die.color, (color) => correct({ color }), gameOf(table).colorMeanings?.(table)),
    // The dialog stays open, since the new shape has other numbers to choose from.
    shapeKeys(die.shape, (shape) => send({ ...draft, shape })),
    foot(button(removal, () => correct({ remove: true }), { class: "danger" })),
  ];
}
