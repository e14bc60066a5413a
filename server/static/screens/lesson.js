// Teaching one die: show the tray its faces, and name each of them once.

import { send } from "../core/actions.js";
import { h } from "../core/dom.js";
import { closeAllDialogs, closeDialog, openDialog, showToast } from "../core/store.js";
import { button, choice, notice, textField, tile } from "../parts/controls.js";
import { askFirst, foot } from "../parts/dialog.js";
import { livePicture } from "../parts/live-picture.js";
import { activityDialog, demoHand, photosButton } from "./calibration.js";
import { colorCard, entry, faceCard, NAME_INPUT } from "./lesson-cards.js";
import { missedDie } from "./missed-die.js";

/** @import { LessonView, PageState } from "../core/contract.js" */

const PATTERNS = [
  tile("own", "Its own faces", "Symbols, letters or words"),
  tile("numbered", "Numbered", "1 to 6, perhaps with a symbol"),
  tile("fate", "Fate", "Plus, minus and blank"),
];
/** What the demo tray throws for each of them. */
const DEMO_DICE = {
  own: { kind: "symbols" },
  numbered: { kind: "skull on the 1", color: "purple" },
  fate: { kind: "Fate" },
};
const DEMO_HANDFUL = 8;

const askToDiscard = askFirst(
  "Discard this lesson?",
  "Nothing that was added in it is kept.",
  "Discard",
  { type: "activity.end", name: "lesson" },
);

export const openLesson = activityDialog("lesson", (state, lesson) => ({
  title: lesson.editing ? "Change a die" : "Add a die",
  body: [
    h("div.lesson-top.split", aboutTheDie(lesson), sources(state, lesson)),
    lesson.trouble && notice("warning", lesson.trouble),
    cards(
      "Faces",
      "Name each one. Tap a picture to turn, move or remove it.",
      lesson.faces.map((face, at) => faceCard(lesson, face, at)),
    ),
    cards("Colors", "Give a color any name, or leave it empty.", lesson.colors.map(colorCard)),
    foot(
      h("p.muted.grow", { role: "status" }, lesson.unfinished ?? "All six sides are known."),
      button("Discard", askToDiscard, { class: "danger" }),
      button("Later", later),
      button("Finish", () => finish(state), { class: !lesson.unfinished && "primary" }),
    ),
  ],
}));

/** @param {string} heading @param {string} hint @param {ReturnType<typeof h>[]} each */
function cards(heading, hint, each) {
  if (each.length === 0) return null;
  return h(
    "section.group",
    { key: heading, "aria-label": heading },
    h("div", h("h3", heading), h("p.muted.small", hint)),
    h("div.cards", each),
  );
}

/** @param {LessonView} lesson */
function aboutTheDie(lesson) {
  const die = /** @type {const} */ ({ type: "lesson.die" });
  const sets = lesson.set_names.map((value) => h("option", { value }));
  return h(
    "div.stack",
    h(
      "div.lesson-names",
      textField("Name of the die", ...entry(die, lesson, "name"), NAME_INPUT),
      textField("In the set", ...entry(die, lesson, "set_name"), { ...NAME_INPUT, list: "sets" }),
      h("datalist", { id: "sets" }, sets),
    ),
    lesson.put_away && notice("info", "That set is put away. Bring it back to play with this die."),
    choice("Kind of die", PATTERNS, ...entry(die, lesson, "pattern")),
  );
}

/** Where its pictures come from. @param {PageState} state @param {LessonView} lesson */
function sources(state, { pattern, picture }) {
  const dice = Array(DEMO_HANDFUL).fill(DEMO_DICE[pattern]);
  return h(
    "div.lesson-sources.list",
    state.camera.state === "ok" && h("div.activity-picture.view.exact", livePicture()),
    demoHand(state, "Throw a handful", { type: "demo.throw", dice }),
    photosButton("lessonPhoto"),
    (picture || state.camera.state === "ok") &&
      button("A die was missed", () => pointOutDie(picture)),
  );
}

/** @param {LessonView["picture"]} last A throw in which nothing was found leaves none. */
async function pointOutDie(last) {
  const look = () => send({ type: "lesson.look" });
  if (!last && !(await look())) return;
  const picker = missedDie();
  openDialog((state) => {
    const { picture, trouble } = state.parts.calibration.lesson ?? {};
    if (!picture) return null;
    return picker(picture, [
      h("p.refused.grow", { role: "status" }, trouble),
      state.camera.state === "ok" && button("Use the tray as it is", look),
      button("Done", closeDialog, { class: "primary" }),
    ]);
  });
}

/** @param {PageState} state */
async function finish({ parts: { demo } }) {
  if (!(await send({ type: "lesson.finish" }))) return;
  showToast(`The die is saved.${demo ? " The demo tray's dice are chosen under Arrange." : ""}`);
}

async function later() {
  if (await send({ type: "activity.pause", name: "lesson" })) closeAllDialogs();
}
