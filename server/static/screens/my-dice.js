// The dice that the tray has been taught, by set.

import { send, sendAndClose, sendFile } from "../core/actions.js";
import { address } from "../core/client.js";
import { h } from "../core/dom.js";
import { query } from "../core/query.js";
import { closeDialog, openDialog, showToast } from "../core/store.js";
import {
  bind,
  button,
  downloadLink,
  dropdown,
  fileButton,
  form,
  iconButton,
  notice,
  submit,
  textField,
} from "../parts/controls.js";
import { askFirst, foot } from "../parts/dialog.js";
import { dieFace, dieName, facePicture } from "../parts/die.js";
import { openLesson } from "./lesson.js";
import { NAME_INPUT, TRAITS } from "./lesson-cards.js";
import { openTrial } from "./trial.js";

/** @import { TaughtDie, TaughtExample, TaughtFace, TaughtSet } from "../core/contract.js" */
/** @import { AnyCommand } from "../core/actions.js" */
/** @import { Leaf } from "../core/dom.js" */

const ORIGINS = {
  lesson: "In a lesson",
  correction: "In play or in Check my dice",
  folder: "From labelled photos",
};

/** A set's newest loose pictures are shown at first, and this many more at each tap. */
const PICTURES_A_PAGE = 24;

export function openMyDice() {
  /** By set. @type {Map<string, number>} */
  const shown = new Map();
  openDialog((state) => {
    const { revision, lesson } = state.parts.calibration;
    const taught = query("taughtDice", undefined, revision);
    const begin = () => openLesson({ type: "lesson.begin" });
    return {
      title: "My dice",
      wide: true,
      body: [
        taught?.length === 0 &&
          h(
            "p.muted",
            "Numbered dice need no teaching. Add a die that has symbols, letters or blank faces, ",
            "or one whose color should have a name. If a die is often misread, check your dice.",
          ),
        lesson && notice("info", `“${lesson.name.trim() || "A new die"}” is not finished yet.`),
        // Comparing many pictures takes seconds, which the sets do not wait for.
        taught &&
          query("diceWarnings", undefined, revision)?.map((text) => notice("warning", text)),
        taught?.map((set) => setSection(set, shown)),
        foot(
          button("Check my dice", openTrial, { class: "quiet", icon: "check" }),
          fileButton("folder", "Import a set", importSet),
          button(lesson ? "Go on with it" : "Add a die", begin, { class: "primary", icon: "die" }),
        ),
      ],
    };
  });
}

/** @param {File} file */
async function importSet(file) {
  if (await sendFile("importDice", file)) showToast("The set is imported.");
}

/** @param {TaughtSet} set */
const where = ({ profile, name }) => ({ profile, set_name: name });

/** @param {TaughtSet} set @param {Map<string, number>} shown */
function setSection(set, shown) {
  const { profile, name, put_away, examples } = set;
  const key = `${profile} ${name}`;
  const count = shown.get(key) ?? PICTURES_A_PAGE;
  return h(
    "section.dice-set.stack.compact",
    { key, "aria-label": profile === "demo" ? `${name}, demo tray` : name },
    h(
      "div.row",
      h(
        "h3.grow",
        name,
        profile === "demo" && [" ", h("span.badge", "Demo tray")],
        put_away && [" ", h("span.badge", "Put away")],
      ),
      button(put_away ? "Bring back" : "Put away", () =>
        send({ type: "dice.put_away", of: where(set), put_away: !put_away }),
      ),
      button("More", () => openSet(set), { "aria-haspopup": "dialog" }),
    ),
    !put_away && [
      set.dice.map((die) => dieRow(set, die)),
      h(
        "div.row",
        { key: "colors" },
        Object.entries(set.colors).map(([color, trait]) => colorRow(set, color, trait)),
      ),
      examples.length > 0 && [
        h("p.muted.small", "Confirmed symbols and corrections. Tap a picture to forget it."),
        h(
          "div.crops.cards.full",
          examples
            .slice(-count)
            .reverse()
            .map((example) => exampleKey(set, example)),
        ),
        examples.length > count &&
          button(`Show more of ${examples.length}`, () => shown.set(key, count + PICTURES_A_PAGE)),
      ],
    ],
  );
}

/** @param {TaughtSet} set @param {TaughtDie} die */
function dieRow(set, { name, faces }) {
  const change = () => openLesson({ type: "lesson.reopen", of: where(set), name });
  const remove = askFirst(
    `Remove “${name}”?`,
    "The tray will no longer know its faces. Past rolls stay as they are.",
    "Remove",
    { type: "dice.remove", of: where(set), die: name },
  );
  return h(
    "div.card.taught-die.row",
    { key: name, role: "group", "aria-label": name },
    h("strong", name),
    h(
      "div.row",
      button("Change", change, { class: "quiet" }),
      button("Remove", remove, { class: "danger" }),
    ),
    h("ul.crops.cards.full", faces.map(faceTile)),
  );
}

/** @param {TaughtFace} face */
function faceTile({ face, number, charm, repeats, picture }) {
  const notes = [
    charm && face !== "charm" && "the charm",
    number !== null && String(number) !== face && `counts ${number}`,
    repeats > 1 && `on ${repeats} sides`,
  ];
  return h(
    "li.crop",
    { key: face },
    picture ? h("img", { loading: "lazy", src: facePicture(picture), alt: "" }) : dieFace({ face }),
    h("span", face),
    notes.map((note) => note && h("small.muted", note)),
  );
}

/** @param {TaughtSet} set @param {string} color @param {TaughtSet["colors"][string]} trait */
function colorRow(set, color, trait) {
  return h(
    "div.taught-color.line",
    { key: color },
    dieFace({ color }),
    h("span.capital", color),
    dropdown(`What ${color} stands for`, TRAITS, trait, (trait) =>
      send({ type: "dice.trait", of: where(set), color, trait }),
    ),
    iconButton("edit", `Rename or remove ${color}`, () => openColor(set, color)),
  );
}

/** @param {TaughtExample} example */
function taughtAs({ face, color, is_die, kind, shape }) {
  if (!is_die) return "no die";
  if (!face) return color ?? "a die";
  return dieName({
    face: face === "charm" ? (kind ?? face) : face,
    color: color ?? "other",
    shape,
  });
}

/** @param {TaughtSet} set @param {TaughtExample} example */
function exampleKey(set, example) {
  const about = `${ORIGINS[example.origin]}, this picture was taught as: ${taughtAs(example)}.`;
  const forget = askFirst("Forget this?", about, "Forget", {
    type: "dice.forget",
    of: where(set),
    ids: [example.id],
  });
  return h(
    "button.crop",
    { key: example.id, onclick: forget },
    h("img", { loading: "lazy", src: facePicture(example.id), alt: "" }),
    h("small", taughtAs(example)),
  );
}

/** @param {TaughtSet} set */
function openSet(set) {
  openNamed("set", set.name, {
    about: "An export holds the set's dice, colors and pictures, for another tray to import.",
    loss: "All that it was taught is lost. To keep that, put it away instead.",
    rename: (name) => ({ type: "dice.rename", of: where(set), name }),
    remove: { type: "dice.remove", of: where(set) },
    link: downloadLink("Export", address("exportDice", where(set))),
  });
}

/** @param {TaughtSet} set @param {string} color */
function openColor(set, color) {
  openNamed("color", color, {
    about: "Past rolls keep the old name. Giving it another color's name makes them one.",
    loss: "This set's dice are no longer known by that color. Their faces are kept.",
    rename: (name) => ({ type: "dice.recolor", of: where(set), color, name }),
    remove: { type: "dice.recolor", of: where(set), color, name: null },
  });
}

/**
 * Renames or removes something.
 * @param {string} what @param {string} title
 * @param {{about: string, loss: string, rename: (name: string) => AnyCommand, remove: AnyCommand, link?: Leaf}} options
 */
function openNamed(what, title, { about, loss, rename, remove, link }) {
  const typed = { name: title };
  const close = () => closeDialog(dialog);
  const askToRemove = askFirst(`Remove “${title}”?`, loss, "Remove", remove, close);
  /** @type {Parameters<typeof openDialog>[0]} */
  const dialog = () => ({
    title,
    body: form(
      () => sendAndClose(rename(typed.name)),
      textField(`Name of the ${what}`, ...bind(typed, "name"), NAME_INPUT),
      h("p.muted", about),
      foot(button("Remove", askToRemove, { class: "danger" }), link, submit("Rename")),
    ),
  });
  openDialog(dialog);
}
