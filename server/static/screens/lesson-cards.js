// The groups of like faces and like colors in a lesson, and what can be said of each.

import { enter, entered, send } from "../core/actions.js";
import { h } from "../core/dom.js";
import { button, chip, dropdown, iconButton, textInput } from "../parts/controls.js";
import { defineDialog } from "../parts/dialog.js";
import { facePicture } from "../parts/die.js";

/** @import { ColorGroupView, FaceGroupView, LessonView } from "../core/contract.js" */
/** @typedef {"face" | "color"} Part */

const MOST_NUMBER = 99;
const FATE_FACES = ["plus", "minus", "blank"];
const REPEATS = [1, 2, 3, 4, 5, 6].map((value) => ({
  value,
  label: `On ${value} ${value === 1 ? "side" : "sides"}`,
}));

export const NAME_INPUT = { maxlength: 40, autocapitalize: "off" };
export const TRAITS = /** @type {const} */ ([null, "brawn", "guile", "reflexes"]).map((value) => ({
  value,
  label: `Stands for ${value ?? "nothing"}`,
}));

/**
 * A field's value, and what changes it.
 * @template {object} T @template {keyof T & string} Field
 * @param {{type: "lesson.die"} | {type: "lesson.face" | "lesson.color", id: string}} subject
 * @param {T} saved
 * @param {Field} field
 * @returns {[T[Field], (value: unknown) => void]}
 */
export function entry(subject, saved, field) {
  const key = `${Object.values(subject)} ${field}`;
  const change = (/** @type {unknown} */ value) =>
    enter(key, { ...subject, entry: { [field]: value } });
  return [(entered(key)?.entry ?? saved)[field], change];
}

/** @param {LessonView} lesson @param {FaceGroupView} face @param {number} position */
export function faceCard({ pattern }, face, position) {
  const subject = /** @type {const} */ ({ type: "lesson.face", id: face.id });
  const [name, rename] = entry(subject, face, "name");
  const naming =
    pattern === "fate"
      ? FATE_FACES.map((each) => chip(each, face.face === each, () => rename(each), { key: each }))
      : textInput("Name", name, rename, { ...NAME_INPUT, placeholder: "Name" });
  return h(
    "div.card.lesson-card",
    {
      key: face.id,
      role: "group",
      "aria-label": `Face ${position + 1}`,
      class: !face.face && "unnamed",
    },
    pictureButton(face, "face"),
    h("div.line", naming),
    face.repeated
      ? h("p.muted.small.meaning", `More pictures of “${face.face}”.`)
      : h(
          "div.meaning.line",
          face.has_own_meaning && [
            numberInput(
              pattern === "numbered" ? "Replaces" : "Number",
              ...entry(subject, face, "number"),
            ),
            chip("Charm", ...entry(subject, face, "charm")),
          ],
          pattern === "own" && dropdown("Sides", REPEATS, ...entry(subject, face, "repeats")),
        ),
  );
}

/** @param {string} label @param {number | null} value @param {(value: number | null) => unknown} change */
function numberInput(label, value, change) {
  /** @param {string} text */
  function typed(text) {
    const number = Math.min(MOST_NUMBER, Math.max(-MOST_NUMBER, Math.round(Number(text))));
    change(text === "" ? null : number);
  }
  return textInput(label, String(value ?? ""), typed, { type: "number", placeholder: label });
}

/** @param {ColorGroupView} color @param {number} position */
export function colorCard(color, position) {
  const subject = /** @type {const} */ ({ type: "lesson.color", id: color.id });
  const [name, rename] = entry(subject, color, "name");
  return h(
    "div.card.lesson-card",
    { key: color.id, role: "group", "aria-label": `Color ${position + 1}` },
    pictureButton(color, "color"),
    textInput("Name", name, rename, { ...NAME_INPUT, placeholder: "Color" }),
    name.trim() &&
      h("div.meaning.line", dropdown("Stands for", TRAITS, ...entry(subject, color, "trait"))),
  );
}

/** @param {{id: string, pictures: string[]}} group @param {Part} part */
function pictureButton({ id, pictures }, part) {
  const label = `${pictures.length} ${pictures.length === 1 ? "picture" : "pictures"}`;
  return h(
    "button.crop",
    { "aria-label": label, onclick: () => openPictures(id, part) },
    h("img", { src: facePicture(pictures[0]), alt: "" }),
    pictures.length > 1 && h("span.badge", pictures.length),
  );
}

/** Those of the group with that id. */
const openPictures = defineDialog((state, /** @type {string} */ id, /** @type {Part} */ part) => {
  const { lesson } = state.parts.calibration;
  /** @type {{id: string, name: string, pictures: string[]}[]} */
  const groups = lesson?.[part === "face" ? "faces" : "colors"] ?? [];
  const group = groups.find((each) => each.id === id);
  if (!group) return null;
  const places = [
    ...groups.map((each, at) => ({
      value: each.id,
      label: each.name || `Unnamed ${part} ${at + 1}`,
    })),
    { value: null, label: `Another ${part}` },
  ];
  const remove = (/** @type {string[]} */ ids) => () => send({ type: "lesson.remove", ids });
  const line = (/** @type {string} */ picture) =>
    h(
      "li.picture-line.line",
      { key: picture },
      h("img", { src: facePicture(picture), alt: "The die, as the camera saw it" }),
      h(
        "div.grow",
        dropdown("Belongs to", places, id, (to) =>
          send({ type: "lesson.move", id: picture, part, to }),
        ),
      ),
      iconButton("repeat", "Turn", () => send({ type: "lesson.turn", id: picture })),
      iconButton("close", "Remove", remove([picture])),
    );
  return {
    title: group.name.trim() ? `Pictures of “${group.name.trim()}”` : `Pictures of this ${part}`,
    body: [
      h("ul.list", group.pictures.map(line)),
      button("Remove all: they are not of this die", remove(group.pictures), { class: "danger" }),
    ],
  };
});
