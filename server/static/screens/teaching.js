import { post, thenClose } from "../core/actions.js";
import { h } from "../core/dom.js";
import { query } from "../core/query.js";
import { closeDialog, openDialog } from "../core/store.js";
import { gameOf } from "../games/index.js";
import { button, group, meter, notice } from "../parts/controls.js";
import { confirmFirst, foot } from "../parts/dialog.js";
import { dieFace, dieName, FACES } from "../parts/die.js";
import { colorKeys, faceKeys } from "../parts/keypad.js";
import { livePicture } from "../parts/live-picture.js";
import { activityBody, calibrationOf, demoHand, isStirring } from "./calibration.js";

/** @import { LessonView, PageState, TaughtExample, TaughtExamples, Label } from "../core/contract.js" */
/** @import { Face } from "../parts/die.js" */

const TITLE = "Teach my dice";
const ODD_COLORS = ["purple", "teal", "orange"];
const DEMO_HANDFUL = { dice: [...ODD_COLORS, ...ODD_COLORS].map((color) => ({ color })) };
const ORIGINS = new Map([
  ["lesson", "From a lesson"],
  ["correction", "From a correction in play"],
  ["folder", "From labelled photos"],
]);

/** What has been taught, and the way into a lesson. @param {PageState} opened */
export function openTeaching(opened) {
  /** @type {Record<string, ReturnType<typeof query<TaughtExamples>>>} */
  const queries = { own: query(), demo: query() };
  openDialog((state) => {
    const list = (/** @type {string} */ profile) =>
      queries[profile](`/ui/taught/${profile}`, undefined, calibrationOf(state).revision).value;
    const begin = async () => (await post("/ui/lesson/begin")) && openLesson();
    return {
      title: TITLE,
      wide: true,
      body: [
        h(
          "p.muted",
          null,
          "If an emblem, a numeral or a color is misread, give the tray a lesson: throw a handful ",
          "a few times, and say what lies there. Each “Misread” in play teaches it too.",
        ),
        state.demo && taughtList("demo", "The demo tray's dice", list("demo")),
        taughtList("own", "Your dice", list("own")),
        foot(button("Start a lesson", begin, { class: "primary", icon: "die" })),
      ],
    };
  });
  if (calibrationOf(opened).activity?.kind === "lesson") openLesson();
}

/** @param {Omit<TaughtExample, "id" | "origin">} word */
function wordName({ face, color, is_die }) {
  if (!is_die) return "no die";
  return face ? dieName({ face, color: color ?? "other" }) : (color ?? "a die");
}

/** @param {string} src @param {Parameters<typeof wordName>[0]} word @param {object} props */
function cropKey(src, word, props) {
  return h(
    "button.crop",
    { key: src, type: "button", "aria-label": wordName(word), ...props },
    h("img", { src, alt: "", loading: "lazy" }),
    word.is_die && dieFace(word.face ?? "", word.color ?? "other"),
    h("small", null, wordName(word)),
  );
}

/** @param {string} profile @param {string} heading @param {TaughtExamples | null} taught */
function taughtList(profile, heading, taught) {
  if (!taught?.examples.length) return null;
  const forget = (/** @type {string[] | null} */ ids) =>
    thenClose(post(`/ui/taught/${profile}/forget`, { ids }));
  const forgetAll = () =>
    confirmFirst("Forget all?", `${heading} will be read as if never taught.`, "Forget all", () =>
      forget(null),
    );
  /** @param {TaughtExample} example */
  function entry(example) {
    const about = `${ORIGINS.get(example.origin)}: this picture was taught as ${wordName(example)}.`;
    const onclick = () => confirmFirst("Forget this?", about, "Forget", () => forget([example.id]));
    return cropKey(`/ui/taught/${profile}/${example.id}.jpg`, example, { onclick });
  }
  const order = (/** @type {TaughtExample} */ { color, face }) => `${color} ${face}`;
  const sorted = [...taught.examples].sort((one, other) => order(one).localeCompare(order(other)));
  return h(
    "section.group",
    { key: profile, "aria-label": heading },
    h(
      "div.row",
      null,
      h(
        "div.grow",
        null,
        h("h3", null, heading),
        h("p.muted.small", null, "Tap a picture to forget it."),
      ),
      button("Forget all", forgetAll, { class: "danger" }),
    ),
    taught.warnings.map((text) => notice("warning", text)),
    h("div.crops", null, sorted.map(entry)),
  );
}

function openLesson() {
  /** What the player says of the throw that is shown. @type {{throw: string, dice: Required<Label>[]}} */
  let draft = { throw: "", dice: [] };
  openDialog((state) => {
    const lesson = calibrationOf(state).activity;
    if (lesson?.kind !== "lesson") return null;
    const shown = lesson.throw;
    if (shown && shown.id !== draft.throw) {
      const dice = shown.dice.map(({ face, color }) => ({ face, color, is_die: true }));
      draft = { throw: shown.id, dice: /** @type {Required<Label>[]} */ (dice) };
    }
    const crops = draft.dice.map((word, index) => {
      const src = `/ui/lesson/${draft.throw}/${index}.jpg`;
      const unsure = !shown?.dice[index]?.sure && "unsure";
      return cropKey(src, word, { class: unsure, onclick: () => openWord(src, word) });
    });
    const confirm = () => post("/ui/lesson/confirm", draft);
    return {
      title: "A lesson",
      wide: true,
      body: [
        activityBody(
          "lesson",
          shown && !isStirring(state)
            ? h("div.crops.large", { role: "group", "aria-label": "Thrown" }, crops)
            : h("div.activity-picture", null, livePicture()),
          h(
            "div.stack",
            null,
            prompt(lesson),
            faceProgress(lesson),
            demoHand(state, "Throw a handful", "throw", DEMO_HANDFUL),
            lesson.warnings.map((text) => notice("warning", text)),
          ),
        ),
        foot(
          button("Finish", () => closeDialog(), { class: lesson.complete && !shown && "primary" }),
          shown && button("All are right", confirm, { key: "confirm", class: "primary" }),
        ),
      ],
    };
  });
}

/** @param {LessonView} lesson */
function prompt(lesson) {
  let words = ["Throw a handful", "Go on until six bars are full, with dice of every color."];
  if (lesson.throw) words = ["Is each die right?", "Tap any whose face or color is not."];
  else if (lesson.complete) words = ["Each face has been seen", "Finish, or teach other dice."];
  return h("div.group", { role: "status" }, h("h3", null, words[0]), h("p.muted", null, words[1]));
}

/** @param {LessonView} lesson */
function faceProgress({ faces, wanted }) {
  const seen = (/** @type {Face} */ face) =>
    h(
      "span.seen",
      { role: "img", "aria-label": `${face}: ${faces[face]}`, class: !faces[face] && "spent" },
      dieFace(face),
      meter(Math.min(1, faces[face] / wanted[face])),
    );
  return group("Faces seen", FACES.map(seen));
}

/** @param {string} src @param {Required<Label>} word */
function openWord(src, word) {
  const say = (/** @type {Partial<Required<Label>>} */ part) =>
    Object.assign(word, { is_die: true }, part);
  const noDie = () => {
    say({ is_die: false });
    closeDialog();
  };
  openDialog((state) => {
    const { table } = state;
    const lesson = calibrationOf(state).activity;
    if (lesson?.kind !== "lesson" || !src.includes(`/${lesson.throw?.id}/`)) return null;
    return {
      title: "What is this die?",
      body: [
        h("img.crop-close", { src, alt: "The die, as the camera saw it" }),
        faceKeys("Face", word.color ?? "other", (face) => say({ face }), { chosen: word.face }),
        colorKeys(
          word.color ?? "other",
          (color) => say({ color }),
          gameOf(table).colorMeanings?.(table),
        ),
        h(
          "p.muted.small",
          null,
          "Choose the color that it should count as, whatever it looks like.",
        ),
        foot(
          button("That is no die", noDie, { class: "danger" }),
          button("Done", () => closeDialog(), { class: "primary" }),
        ),
      ],
    };
  });
}
