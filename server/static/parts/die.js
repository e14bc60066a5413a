import { address } from "../core/client.js";
import { h } from "../core/dom.js";

/** @import { Looks, Shape } from "../core/contract.js" */

/**
 * @typedef {string} Face
 * @typedef {string} Color
 * @typedef {{face: Face, color: Color, shape?: Shape, kind?: {name: string} | null}} Die
 *   Its `face` is "" until it has been read. `kind` tells apart dice that have faces of one name.
 */

/** The faces that need no teaching. */
export const FACES = ["1", "2", "3", "4", "5", "6", "charm"];
/** The colors that need no teaching. @type {Color[]} */
export const COLORS = ["other", "blue", "green", "red"];

/** @type {Looks} */
let looks = { faces: [], colors: [] };
/** The address of a taught picture. @param {string} id */
export let facePicture = (id) => address("faceJpeg", { id });

/** Call this before drawing, with what has been taught. @param {Looks | undefined} taught */
export function useLooks(taught, pictures = facePicture) {
  looks = taught ?? looks;
  facePicture = pictures;
}

/** The places that each face fills on a 3 × 3 grid, counted along the rows. */
const PIPS = new Map([
  ["1", [4]],
  ["2", [2, 6]],
  ["3", [2, 4, 6]],
  ["4", [0, 2, 6, 8]],
  ["5", [0, 2, 4, 6, 8]],
  ["6", [0, 2, 3, 5, 6, 8]],
]);

/** Of a name that is printed on a die. */
const MOST_LETTERS = 6;

const CHARM = "M50 14c3 22 14 33 36 36-22 3-33 14-36 36-3-22-14-33-36-36 22-3 33-14 36-36z";

/**
 * In a square of 100: each shape's outline, and the room for its number. A d6 is a rounded square.
 * @type {Record<string, {outline: string, middle: number, size: number, width: number}>}
 */
export const SHAPES = {
  d4: { outline: "M50 3 99 92H1z", middle: 64, size: 44, width: 72 },
  d8: { outline: "M50 0 98 50 50 100 2 50z", middle: 50, size: 50, width: 90 },
  d10: { outline: "M50 0 99 46 93 70 50 98 7 70 1 46z", middle: 54, size: 50, width: 110 },
  "d%": { outline: "M50 98 99 52 93 28 50 0 7 28 1 52z", middle: 45, size: 44, width: 90 },
  d12: { outline: "M50 1 99 37 80 95H20L1 37z", middle: 54, size: 46, width: 110 },
  d20: { outline: "M50 0 94 25V75L50 100 6 75V25z", middle: 50, size: 46, width: 110 },
};

/**
 * A die as a picture, sized by the CSS variable `--die`. Its meaning must be given beside it.
 * @param {Partial<Die>} die Its face may be other text to print, such as a "7". With none it is blank.
 */
export function dieFace({ face = "blank", color = "other", shape = "d6", kind = null }) {
  const isOther = shape !== "d6";
  const printed = face || "?";
  return h(
    "svg.die",
    {
      vars: paint(color),
      class: [COLORS.includes(color) && color, isOther && "shaped"],
      viewBox: "0 0 100 100",
      "aria-hidden": true,
      "data-shape": shape,
    },
    isOther ? solid(shape, printed) : cube(marks(printed, color, kind?.name ?? null)),
  );
}

/** @param {import("../core/dom.js").Child} ink */
const cube = (ink) => [
  h("rect.edge", { x: 1, y: 4, width: 98, height: 96, rx: 20 }),
  h("rect.body", { x: 1, y: 0, width: 98, height: 95, rx: 20 }),
  h("g.ink", { transform: "translate(0 -2.5)" }, ink),
];

/** @param {Shape} shape @param {Face} face */
function solid(shape, face) {
  const { outline, middle, size, width } = SHAPES[shape];
  return [
    h("path.ring", { d: outline }),
    h("path.body", { d: outline }),
    face !== "blank" && h("g.ink", lettering(face, middle, Math.min(size, width / face.length))),
  ];
}

/** @param {string} text @param {number} middle @param {number} size */
const lettering = (text, middle, size) =>
  h("text", { x: 50, y: middle + 0.35 * size, "font-size": size }, text);

/** @param {string} face @param {Color} color @param {string | null} kind */
function marks(face, color, kind) {
  if (face === "blank") return null;
  if (face === "charm") return h("path", { d: CHARM });
  const pips = PIPS.get(face)?.map((place) =>
    h("circle", { cx: 26 + 24 * (place % 3), cy: 26 + 24 * Math.floor(place / 3), r: 9 }),
  );
  if (pips) return pips;
  const named = looks.faces.filter((look) => look.face === face);
  const look = named.find((each) => each.kind === kind) ?? named[0];
  // The picture may be of a die of another color, and then takes on this one's.
  if (look)
    return h("image", {
      href: facePicture(look.picture),
      class: color !== "other" && color !== look.color && "tinted",
      x: 8,
      y: 9,
      width: 84,
      height: 82,
      preserveAspectRatio: "none",
    });
  const letters = [...face].slice(0, MOST_LETTERS);
  return lettering(letters.join(""), 50, Math.min(66, 160 / (letters.length + 1)));
}

/** The style sheet knows only the usual colors. @param {Color} color */
function paint(color) {
  const body = looks.colors.find((look) => look.color === color)?.body ?? color;
  if (COLORS.includes(color) || !CSS.supports("color", body)) return null;
  return { body, ink: `oklch(from ${body} clamp(0, (0.68 - l) * 100, 1) 0 0)` };
}

/** "red 4", "7 (d8)", or "red d8" until it has been read. @param {Die} die */
export function dieName({ face, color, shape = "d6" }) {
  const ofOtherShape = face ? `${face} (${shape})` : shape;
  const what = shape === "d6" ? face || "die" : ofOtherShape;
  return color === "other" ? what : `${color} ${what}`;
}

/** A die in a line of text. @param {Die} die */
export const smallDie = (die) =>
  h("span", { role: "img", "aria-label": dieName(die) }, dieFace(die));

/** A die with the initial of what its color means, for those who cannot tell by color. @param {string} meaning @param {Color} color */
export function letteredDie(meaning, color) {
  return dieFace({ face: meaning.slice(0, 1).toUpperCase() || "blank", color });
}
