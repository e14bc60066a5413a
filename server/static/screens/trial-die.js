// One die in Check my dice: its picture beside what was read, and the keys that correct it.

import { send, sendAndClose } from "../core/actions.js";
import { address } from "../core/client.js";
import { h } from "../core/dom.js";
import { closeDialog, openDialog } from "../core/store.js";
import { bind, button, textInput } from "../parts/controls.js";
import { foot } from "../parts/dialog.js";
import { dieFace, dieName } from "../parts/die.js";
import { colorKeys, faceKeys, facesOf, shapeKeys } from "../parts/keypad.js";
import { NAME_INPUT } from "./lesson-cards.js";

/** @import { Shape, TrialCorrect, TrialDieView } from "../core/contract.js" */

/** A close-up's side, in sides of the die's box. */
const CLOSE_UP_BOXES = 1.4;

/** @param {TrialDieView} die */
function closeUp({ scene, size: [width, height], box: [left, top, right, bottom] }) {
  const side = (right - left) * CLOSE_UP_BOXES;
  const viewBox = [(left + right - side) / 2, (top + bottom - side) / 2, side, side].join(" ");
  return h(
    "svg.close-up",
    { viewBox, "aria-hidden": true },
    h("image", { href: address("sceneJpeg", { id: scene }), width, height }),
  );
}

/** @param {TrialDieView} die */
const nameOf = (die) =>
  ({ die: dieName(die), "no die": "No die", "left out": "Unclear" })[die.status];

/** @param {TrialDieView} die @param {() => unknown} [onclick] */
export function dieCard(die, onclick) {
  return h(
    onclick ? "button.trial-die.card.row" : "div.trial-die.card.row",
    { key: `${die.scene} ${die.at}`, class: die.outcome, onclick },
    closeUp(die),
    die.status === "die" && dieFace(die),
    h("strong", nameOf(die)),
    die.note && [" ", h("small.muted.full", die.note)],
  );
}

/** @param {string} picture @param {number} at */
export function openTrialDie(picture, at) {
  const typed = { symbol: "" };
  openDialog((state) => {
    const dice = state.parts.calibration.trial?.throw?.dice;
    const die = dice?.find((each) => each.scene === picture && each.at === at);
    if (!die) return null;
    const { shape, face, color } = die;
    /** @type {TrialCorrect} */
    const asShown = { type: "trial.correct", picture, at, shape, face, color, status: "die" };
    /** @param {Partial<TrialCorrect>} change */
    const saying = (change) => ({ ...asShown, ...change });
    const reshape = (/** @type {Shape} */ shape) =>
      send(saying({ shape, face: facesOf(shape).includes(face) ? face : "" }));
    const nameSymbol = (/** @type {Event} */ event) => {
      event.preventDefault();
      if (typed.symbol.trim()) sendAndClose(saying({ face: typed.symbol }));
    };
    return {
      title: "What does it show?",
      body: [
        dieCard(die),
        shapeKeys(shape, reshape),
        colorKeys(color, (color) => send(saying({ color }))),
        faceKeys("Face", die, (face) => sendAndClose(saying({ face })), { chosen: face }),
        shape === "d6" &&
          h(
            "form.line",
            { onsubmit: nameSymbol },
            textInput("Another symbol", ...bind(typed, "symbol"), {
              ...NAME_INPUT,
              placeholder: "Another symbol",
            }),
            h("button.button", { type: "submit" }, "Name it"),
          ),
        foot(
          button("No die", () => sendAndClose(saying({ status: "no die" })), { class: "danger" }),
          button("I cannot tell", () => sendAndClose(saying({ status: "left out" }))),
          button("Done", closeDialog, { class: "primary" }),
        ),
      ],
    };
  });
}
