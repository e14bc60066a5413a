// Buttons and questions whose commands the table has made ready.

import { send } from "../core/actions.js";
import { address } from "../core/client.js";
import { h } from "../core/dom.js";
import { dieFace } from "./die.js";

/** @import { Action, Command, Question } from "../core/contract.js" */
/** @import { Props } from "../core/dom.js" */

/** @param {Action} action @param {Props} [props] @param {(command: Command) => unknown} [act] */
export function actionButton({ label, command, face, color, primary }, props, act = send) {
  return h(
    "button.button",
    {
      key: label,
      onclick: () => act(command),
      ...props,
      class: [primary && "primary", props?.class].filter(Boolean).join(" "),
    },
    (face || color) && dieFace({ face: face ?? undefined, color: color ?? "other" }),
    h("span", label),
  );
}

/** @param {Question} question */
export function questionCard(question) {
  const { text, answers, blocking, kind } = question;
  return h(
    "div.question",
    { key: text, class: blocking && "blocking", role: "group", "aria-label": text },
    kind === "symbol"
      ? symbolQuestion(question)
      : [
          h("p", text),
          h(
            "div.row.centered",
            answers.map((answer) => actionButton(answer)),
          ),
        ],
  );
}

/** The die's own picture, and the faces as bare keys so that all fits on a phone. @param {Question} question */
function symbolQuestion({ text, answers, picture }) {
  const faces = answers.filter(({ label, face }) => label === face);
  const key = (/** @type {Action} */ { label, command, color }) =>
    h(
      "button.key",
      {
        key: label,
        "aria-label": label,
        title: label,
        onclick: () => send(command),
      },
      dieFace({ face: label, color: color ?? "other" }),
    );
  const others = answers.filter((answer) => !faces.includes(answer));
  return [
    h(
      "div.row.line.new-symbol",
      picture &&
        h("img", {
          src: address("dieJpeg", { roll: picture.picture_id, index: picture.index }),
          alt: "The die in question",
        }),
      h(
        "p",
        text,
        " ",
        h("small.muted", "Dice with other symbols are taught under My dice, in the menu."),
      ),
    ),
    h(
      "div.row.centered",
      others.map((answer) => actionButton(answer)),
    ),
    h("div.row.centered.face-keys", faces.map(key)),
  ];
}
