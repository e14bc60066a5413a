// Buttons and questions whose commands the table has made ready.

import { send } from "../core/actions.js";
import { address } from "../core/client.js";
import { h } from "../core/dom.js";
import { questionBox } from "./controls.js";
import { dieFace } from "./die.js";
import { dieKey } from "./keypad.js";

/** @import { Action, Command, Question } from "../core/contract.js" */
/** @import { Props } from "../core/dom.js" */

/** More faces than this would not fit on a phone as buttons with words. */
const MOST_FACE_BUTTONS = 9;
const TEACHING_HINT = "Dice with other symbols are taught under My dice, in the menu.";

/** @param {Action} action @param {Props} [props] @param {(command: Command) => unknown} [act] */
export function actionButton(action, props, act = send) {
  const { label, command, face, color, primary } = action;
  const looks = [primary && "primary", props?.class].filter(Boolean).join(" ");
  return h(
    "button.button",
    { key: label, onclick: () => act(command), ...props, class: looks },
    (face || color) && dieFace(dieOf(action)),
    h("span", label),
  );
}

/** @param {Action} action */
const dieOf = ({ face, color, shape }) => ({
  face: face ?? undefined,
  color: color ?? "other",
  shape,
});

/** The shape that an answer gives a die, if it says nothing else. @param {Action} answer */
const shapeIn = ({ command, face }) => command.type === "correct_die" && !face && command.shape;

/** Beside the die's own picture, or when they are many, faces are bare keys. @param {Question} question */
export function questionCard({ text, answers, blocking, kind, picture }) {
  const faces = answers.filter(({ label, face }) => label === face);
  const bare = kind === "symbol" || picture || faces.length > MOST_FACE_BUTTONS ? faces : [];
  const shapes = answers.filter(shapeIn);
  const worded = answers.filter((answer) => !bare.includes(answer) && !shapes.includes(answer));
  const rows = [
    h(
      "div.row.centered",
      worded.map((answer) => actionButton(answer)),
    ),
    h("div.row.centered.face-keys.full", bare.map(answerKey)),
  ];
  const src = picture && address("dieJpeg", { roll: picture.picture_id, index: picture.index });
  const words = h("p", text, kind === "symbol" && [" ", h("small.muted", TEACHING_HINT)]);
  return questionBox(
    text,
    blocking && "blocking",
    src ? h("div.pictured.line.full", h("img", { src, alt: "The die in question" }), words) : words,
    answers[0] === bare[0] ? rows.reverse() : rows,
    shapes.length > 0 &&
      h("div.row.centered.face-keys.full", h("span.caption", "Or a"), shapes.map(answerKey)),
  );
}

/** @param {Action} answer */
function answerKey(answer) {
  const shape = shapeIn(answer);
  return dieKey(answer.label, shape ? { face: shape, shape } : dieOf(answer), () =>
    send(answer.command),
  );
}
