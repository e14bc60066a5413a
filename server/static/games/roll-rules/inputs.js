import { h } from "../../core/dom.js";
import { chip, choice, numberField, numbers } from "../../parts/controls.js";
import { letteredDie } from "../../parts/die.js";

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
  if (type === "number") {
    return max - min < MOST_NUMBERS
      ? choice(label, numbers(min, max), Number(value), change)
      : numberField(label, Number(value), change, { min, max });
  }
  const options = choices.map((one) => ({
    value: one,
    label: type === "color" ? swatch(one) : one,
    props: { class: type === "color" ? "number" : "capital" },
  }));
  return choice(label, options, value, change);
}

/** @param {string} color */
function swatch(color) {
  return h("span", { role: "img", "aria-label": color }, letteredDie(color, color));
}
