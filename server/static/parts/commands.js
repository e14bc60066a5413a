// Buttons and questions whose commands the table has made ready.

import { send } from "../core/actions.js";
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
      type: "button",
      onclick: () => act(command),
      ...props,
      class: [primary && "primary", props?.class].filter(Boolean).join(" "),
    },
    (face || color) && dieFace(face ?? "", color ?? "other"),
    h("span", null, label),
  );
}

/** @param {Question} question */
export function questionCard({ text, answers, blocking }) {
  return h(
    "div.question",
    { key: text, class: blocking && "blocking", role: "group", "aria-label": text },
    h("p", null, text),
    h(
      "div.row.centered",
      null,
      answers.map((answer) => actionButton(answer)),
    ),
  );
}
