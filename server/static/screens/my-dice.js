// The dice that the tray has been taught, by set.

import { post, thenClose } from "../core/actions.js";
import { h } from "../core/dom.js";
import { query } from "../core/query.js";
import { closeDialog, openDialog, showToast } from "../core/store.js";
import {
  button,
  dropdown,
  fileButton,
  form,
  notice,
  submit,
  textField,
} from "../parts/controls.js";
import { confirmFirst, foot } from "../parts/dialog.js";
import { dieFace, dieName, facePicture } from "../parts/die.js";
import { icon } from "../parts/icons.js";
import { calibrationOf } from "./calibration.js";
import { openLesson } from "./lesson.js";
import { NAME_INPUT, TRAITS } from "./lesson-cards.js";

/** @import { MyDice, TaughtDie, TaughtExample, TaughtFace, TaughtSet } from "../core/contract.js" */

const ORIGINS = {
  lesson: "In a lesson",
  correction: "In play",
  folder: "From labelled photos",
};

export function openMyDice() {
  /** @type {ReturnType<typeof query<MyDice>>} */
  const ask = query();
  openDialog((state) => {
    const { revision, lesson } = calibrationOf(state);
    const { value, error } = ask("/ui/dice", undefined, revision);
    const begin = async () => (await post("/ui/lesson/begin")) && openLesson();
    return {
      title: "My dice",
      wide: true,
      body: [
        error && notice("warning", error),
        value?.sets.length === 0 &&
          h(
            "p.muted",
            null,
            "Numbered dice need no teaching. Add a die that has symbols, letters or blank faces, ",
            "one whose color should have a name, or one that is often misread.",
          ),
        lesson && notice("info", `“${lesson.name.trim() || "A new die"}” is not finished yet.`),
        value?.warnings.map((text) => notice("warning", text)),
        value?.sets.map(setSection),
        foot(
          fileButton("folder", "Import a set", importSet),
          button(lesson ? "Go on with it" : "Add a die", begin, { class: "primary", icon: "die" }),
        ),
      ],
    };
  });
}

/** @param {File} file */
async function importSet(file) {
  if (await post("/ui/dice/import", file)) showToast("The set is imported.");
}

/** @param {TaughtSet} set @param {object} change */
const edit = ({ profile, name }, change) =>
  post("/ui/dice/edit", { profile, set_name: name, ...change });

/** @param {string} title @param {string} warning @param {string} label @param {TaughtSet} set @param {object} change */
const editIfConfirmed = (title, warning, label, set, change) =>
  confirmFirst(title, warning, label, () => thenClose(edit(set, change)));

/** @param {TaughtSet} set */
function setSection(set) {
  const { profile, name, put_away } = set;
  return h(
    "section.dice-set",
    { key: `${profile} ${name}`, "aria-label": profile === "demo" ? `${name}, demo tray` : name },
    h(
      "div.row",
      null,
      h(
        "h3.grow",
        null,
        name,
        profile === "demo" && [" ", h("span.badge", null, "Demo tray")],
        put_away && [" ", h("span.badge", null, "Put away")],
      ),
      button(put_away ? "Bring back" : "Put away", () =>
        edit(set, { type: "put_away", put_away: !put_away }),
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
      set.examples.length > 0 && [
        h("p.muted.small", null, "Confirmed symbols and corrections. Tap a picture to forget it."),
        h(
          "div.crops",
          null,
          set.examples.map((example) => exampleKey(set, example)),
        ),
      ],
    ],
  );
}

/** @param {TaughtSet} set @param {TaughtDie} die */
function dieRow(set, { name, faces }) {
  const address = { profile: set.profile, set_name: set.name, name };
  const change = async () => (await post("/ui/lesson/reopen", address)) && openLesson();
  const remove = () =>
    editIfConfirmed(
      `Remove “${name}”?`,
      "The tray will no longer know its faces. Past rolls stay as they are.",
      "Remove",
      set,
      { type: "remove_die", name },
    );
  return h(
    "div.card.taught-die",
    { key: name, role: "group", "aria-label": name },
    h("strong", null, name),
    h(
      "div.row",
      null,
      button("Change", change, { class: "quiet" }),
      button("Remove", remove, { class: "danger" }),
    ),
    h("ul.crops", null, faces.map(faceTile)),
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
    picture ? h("img", { src: facePicture(picture), alt: "" }) : dieFace(face),
    h("span", null, face),
    notes.map((note) => note && h("small.muted", null, note)),
  );
}

/** @param {TaughtSet} set @param {string} color @param {string | null} trait */
function colorRow(set, color, trait) {
  return h(
    "div.row.taught-color",
    { key: color },
    dieFace("", color),
    h("span.capital", null, color),
    dropdown(`What ${color} stands for`, TRAITS, trait, (trait) =>
      edit(set, { type: "trait", color, trait }),
    ),
  );
}

/** @param {TaughtExample} example */
function taughtAs({ face, color, is_die, kind }) {
  if (!is_die) return "no die";
  if (!face) return color ?? "a die";
  return dieName({ face: face === "charm" ? (kind ?? face) : face, color: color ?? "other" });
}

/** @param {TaughtSet} set @param {TaughtExample} example */
function exampleKey(set, example) {
  const about = `${ORIGINS[example.origin]}, this picture was taught as: ${taughtAs(example)}.`;
  const onclick = () =>
    editIfConfirmed("Forget this?", about, "Forget", set, { type: "forget", ids: [example.id] });
  return h(
    "button.crop",
    { key: example.id, type: "button", onclick },
    h("img", { src: facePicture(example.id), alt: "", loading: "lazy" }),
    h("small", null, taughtAs(example)),
  );
}

/** @param {TaughtSet} set */
function openSet(set) {
  let { name } = set;
  const address = new URLSearchParams({ profile: set.profile, set_name: set.name });
  /** @type {Parameters<typeof openDialog>[0]} */
  const dialog = () => ({
    title: set.name,
    body: form(
      () => thenClose(edit(set, { type: "rename", name })),
      textField(
        "Name of the set",
        name,
        (typed) => {
          name = typed;
        },
        NAME_INPUT,
      ),
      h(
        "p.muted",
        null,
        "An export holds the set's dice, colors and pictures, for another tray to import.",
      ),
      foot(
        button("Remove", askToRemove, { class: "danger" }),
        h(
          "a.button",
          { href: `/ui/dice/export?${address}`, download: true },
          icon("download"),
          "Export",
        ),
        submit("Rename"),
      ),
    ),
  });
  function askToRemove() {
    const warning = "All that it was taught is lost. To keep that, put it away instead.";
    confirmFirst(`Remove “${set.name}”?`, warning, "Remove", async () => {
      if (await thenClose(edit(set, { type: "remove_set" }))) closeDialog(dialog);
    });
  }
  openDialog(dialog);
}
