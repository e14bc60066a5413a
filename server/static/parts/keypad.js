// Choosing faces and colors, and putting a handful of dice together from them.

import { h } from "../core/dom.js";
import { choice, group } from "./controls.js";
import { dieFace, dieName, FACES, knownColors, knownFaces } from "./die.js";

/** @import { Color, Die, Face } from "./die.js" */

/**
 * @param {string} label
 * @param {Color} color
 * @param {(face: Face) => unknown} choose
 * @param {{chosen?: Face | null, faces?: readonly Face[], note?: (face: Face) => string | false}} [options]
 */
export function faceKeys(label, color, choose, { chosen, faces = knownFaces(), note } = {}) {
  const key = (/** @type {Face} */ face) =>
    h(
      "button.key",
      {
        key: face,
        "aria-label": [face, note?.(face)].filter(Boolean).join(", "),
        "aria-pressed": chosen === undefined ? null : face === chosen,
        onclick: () => choose(face),
      },
      dieFace({ face, color }),
      note ? h("small", note(face)) : !FACES.includes(face) && h("small.face-name", face),
    );
  return group(label, h("div.keys", faces.map(key)));
}

/**
 * @param {Color} chosen
 * @param {(color: Color) => unknown} choose
 * @param {Partial<Record<Color, string>>} [meanings] What a color stands for in this game.
 * @param {readonly Color[]} [colors]
 */
export function colorKeys(chosen, choose, meanings = {}, colors = knownColors()) {
  const options = colors.map((color) => ({
    value: color,
    props: { class: "tall narrow" },
    label: [
      dieFace({ color }),
      h("span.capital", color, meanings[color] && h("small", ` ${meanings[color]}`)),
    ],
  }));
  return choice("Color", options, chosen, choose);
}

/**
 * The dice entered so far. A tap takes one out of `dice`.
 * @param {Die[]} dice
 * @param {string} hint Shown while there are none.
 */
export function handful(dice, hint) {
  const entered = (/** @type {Die} */ die, /** @type {number} */ index) =>
    h(
      "button.key",
      {
        "aria-label": `Remove ${dieName(die)}`,
        onclick: () => dice.splice(index, 1),
      },
      dieFace(die),
    );
  return h("div.handful", dice.length ? dice.map(entered) : h("p.muted", hint));
}

/**
 * A keypad with the dice that were entered on it.
 * @param {{color?: Color, dice: {face: Face, color: Color}[]}} draft
 * @param {Partial<Record<Color, string>>} [meanings]
 * @param {{faces?: readonly Face[], colors?: readonly Color[]}} [offered]
 */
export function diceEntry(draft, meanings = {}, { faces, colors } = {}) {
  const color = draft.color ?? knownColors().find((color) => color in meanings) ?? "other";
  return [
    handful(draft.dice, "Tap a face for each die. Tap it here to take it back."),
    colorKeys(color, (color) => Object.assign(draft, { color }), meanings, colors),
    faceKeys("Face", color, (face) => draft.dice.push({ face, color }), { faces }),
  ];
}

/** "1 die", "3 dice". @param {number} count */
export const countOfDice = (count) => `${count} ${count === 1 ? "die" : "dice"}`;
