// Choosing faces and colors, and putting a handful of dice together from them.

import { h } from "../core/dom.js";
import { latest } from "../core/store.js";
import { choice, group } from "./controls.js";
import { dieFace, dieName, FACES } from "./die.js";

/** @import { Shape } from "../core/contract.js" */
/** @import { Child } from "../core/dom.js" */
/** @import { Color, Die, Face } from "./die.js" */

/** The usual colors, and those of the sets in use. */
export const knownColors = () => Object.keys({ other: null, ...latest().table.colors });

/** @param {Shape} shape Only d6s have taught faces. */
export function facesOf(shape) {
  const { faces, shapes } = latest().table;
  return shape === "d6" ? faces : shapes[shape];
}

/**
 * A die that is a button.
 * @param {string} label @param {Partial<Die>} die @param {() => unknown} onclick
 * @param {{pressed?: boolean, note?: Child}} [options]
 */
export function dieKey(label, die, onclick, { pressed, note } = {}) {
  const props = { key: label, title: label, "aria-label": label, "aria-pressed": pressed, onclick };
  return h("button.key", props, dieFace(die), note);
}

/**
 * @param {string} label
 * @param {Partial<Die>} die Its color and shape are those of the keys.
 * @param {(face: Face) => unknown} choose
 * @param {{chosen?: Face | null, faces?: readonly Face[], note?: (face: Face) => string | false}} [options]
 */
export function faceKeys(label, { color, shape = "d6" }, choose, options = {}) {
  const { chosen, faces = facesOf(shape), note } = options;
  /** @param {Face} face */
  function key(face) {
    const isTaught = shape === "d6" && !FACES.includes(face);
    const name = [face, note?.(face)].filter(Boolean).join(", ");
    return dieKey(name, { face, color, shape }, () => choose(face), {
      pressed: chosen === undefined ? undefined : face === chosen,
      note: note ? h("small", note(face)) : isTaught && h("small.face-name", face),
    });
  }
  return group(label, h("div.keys", { class: shape !== "d6" && "tens" }, faces.map(key)));
}

/** @param {Shape} chosen @param {(shape: Shape) => unknown} choose */
export function shapeKeys(chosen, choose) {
  const shapes = /** @type {Shape[]} */ (Object.keys(latest().table.shapes));
  const key = (/** @type {Shape} */ shape) =>
    dieKey(shape, { face: shape, shape }, () => shape === chosen || choose(shape), {
      pressed: shape === chosen,
    });
  return group("Shape", h("div.keys.shapes", shapes.map(key)));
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
    dieKey(`Remove ${dieName(die)}`, die, () => dice.splice(index, 1));
  return h("div.handful.row.centered.well", dice.length ? dice.map(entered) : h("p.muted", hint));
}

/**
 * A keypad with the dice that were entered on it.
 * @param {{color?: Color, shape?: Shape, dice: {face: Face, color: Color, shape?: Shape}[]}} draft
 * @param {Partial<Record<Color, string>>} [meanings]
 * @param {{faces?: readonly Face[], colors?: readonly Color[]}} [offered] With no `faces`, all shapes.
 */
export function diceEntry(draft, meanings = {}, { faces, colors } = {}) {
  const color = draft.color ?? knownColors().find((color) => color in meanings) ?? "other";
  const { shape } = draft;
  return [
    handful(draft.dice, "Tap a face for each die. Tap it here to take it back."),
    colorKeys(color, (color) => Object.assign(draft, { color }), meanings, colors),
    !faces && shapeKeys(shape ?? "d6", (shape) => Object.assign(draft, { shape })),
    faceKeys("Face", { color, shape }, (face) => draft.dice.push({ face, color, shape }), {
      faces,
    }),
  ];
}

/** "1 die", "3 dice". @param {number} count */
export const countOfDice = (count) => `${count} ${count === 1 ? "die" : "dice"}`;
