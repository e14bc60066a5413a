import { h } from "../../core/dom.js";
import { chip, choice, numberField } from "../../parts/controls.js";
import { dieFace } from "../../parts/die.js";

/** @import { InputView } from "../../core/contract.js" */

/** @typedef {(name: string, value: InputView["value"]) => unknown} Change */

/** A number with no more values than this gets a button for each, so that any is one tap away. */
const MOST_NUMBERS = 7;

/** @param {readonly InputView[]} inputs @param {Change} change */
export function inputControls(inputs, change) {
  return inputs.map((input) => control(input, (value) => change(input.name, value)));
}

/** @param {InputView} input @param {(value: InputView["value"]) => unknown} change */
function control({ label, type, value, min, max, choices }, change) {
  if (type === "switch") return chip(label, value === true, change, { key: label });
  if (type === "number" && max - min >= MOST_NUMBERS) {
    return numberField(label, Number(value), change, { min, max });
  }
  const values = type === "number" ? numbers(min, max) : choices;
  const options = values.map((one) => ({
    value: /** @type {InputView["value"]} */ (one),
    label: type === "color" ? swatch(String(one)) : one,
    props: { class: type === "choice" ? "capital" : "number" },
  }));
  return choice(label, options, value, change);
}

/** @param {number} min @param {number} max */
const numbers = (min, max) => Array.from({ length: max - min + 1 }, (_, index) => min + index);

/** @param {string} color */
function swatch(color) {
  return h("span", { role: "img", "aria-label": color }, dieFace(color[0].toUpperCase(), color));
}
