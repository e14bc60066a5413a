import { h } from "../../core/dom.js";
import { chip, choice, dropdown, group, numberField, numbers } from "../../parts/controls.js";
import { letteredDie } from "../../parts/die.js";

/** @import { InputView } from "../../core/contract.js" */

/** @typedef {(name: string, value: InputView["value"]) => unknown} Change */

/** A number with no more values than this gets a button for each, so that any is one tap away. */
const MOST_NUMBERS = 7;
/** More buttons than this, or any on a phone, would crowd out the stage. They become lists. */
const MOST_BUTTONS = 10;

/** @param {readonly InputView[]} inputs @param {Change} change */
export function inputControls(inputs, change) {
  const isCrowded =
    inputs.flatMap(optionsOf).length > MOST_BUTTONS || matchMedia("(max-width: 40rem)").matches;
  return inputs.map((input) => control(input, isCrowded, (value) => change(input.name, value)));
}

/** @param {InputView} input @returns {InputView["value"][]} Empty unless it is one of a few. */
function optionsOf({ type, min, max, choices }) {
  const isFew = type === "number" && max - min < MOST_NUMBERS;
  return isFew ? numbers(min, max).map(({ value }) => value) : [...choices];
}

/** @param {InputView} input @param {boolean} asList @param {(value: InputView["value"]) => unknown} change */
function control(input, asList, change) {
  const { label, type, value, min, max } = input;
  const options = optionsOf(input).map((one) => ({ value: one, label: String(one) }));
  if (type === "switch") return chip(label, value === true, change, { key: label });
  if (options.length === 0) return numberField(label, Number(value), change, { min, max });
  if (asList) return group(label, dropdown(label, options, value, change));
  const buttons = options.map((one) => ({
    value: one.value,
    label: type === "color" ? swatch(one.label) : one.label,
    props: { class: type === "choice" ? "capital" : "number" },
  }));
  return choice(label, buttons, value, change);
}

/** @param {string} color */
function swatch(color) {
  return h("span", { role: "img", "aria-label": color }, letteredDie(color, color));
}
