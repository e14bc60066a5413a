// What a tap on a die opens.

import { sendAndClose } from "../core/actions.js";
import { recentDice } from "../core/lookups.js";
import { openDialog } from "../core/store.js";
import { gameOf } from "../games/index.js";
import { button, choice, tile } from "../parts/controls.js";
import { foot } from "../parts/dialog.js";
import { colorKeys, faceKeys } from "../parts/keypad.js";

/** @import { CorrectDie, DieView, View } from "../core/contract.js" */

const CORRECTIONS = [
  tile("misread", "Misread", "It really shows something else"),
  tile("count_as", "Count it as", "Read right, but the GM overrules it"),
];
const REROLL = tile("reroll", "Rerolled", "Thrown again, away from the camera");

/** @param {string} id @param {CorrectDie["kind"] | "reroll"} [kind] */
export function openCorrection(id, kind = "misread") {
  openDialog(({ table }) => {
    const die = recentDice(table).find((one) => one.id === id);
    if (!die || (kind === "reroll" && die.actions.length === 0)) return null;
    const reasons = die.actions.length > 0 ? [...CORRECTIONS, REROLL] : CORRECTIONS;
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
function rerollKeys({ color, actions }) {
  return faceKeys(
    "Face",
    color,
    (face) => {
      const action = actions.find((other) => other.face === face);
      if (action) sendAndClose(action.command);
    },
    { faces: actions.flatMap(({ face }) => face ?? []) },
  );
}

/** @param {View} table @param {DieView} die @param {CorrectDie["kind"]} kind */
function correctionKeys(table, die, kind) {
  /** @type {CorrectDie} */
  const draft = { type: "correct_die", die: die.id, kind };
  const removal = kind === "misread" ? "That is no die" : "Leave it out";
  return [
    faceKeys("Face", die.color, (face) => sendAndClose({ ...draft, face }), { chosen: die.face }),
    colorKeys(
      die.color,
      (color) => sendAndClose({ ...draft, color }),
      gameOf(table).colorMeanings?.(table),
    ),
    foot(button(removal, () => sendAndClose({ ...draft, remove: true }), { class: "danger" })),
  ];
}
