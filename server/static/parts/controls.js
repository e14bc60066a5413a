// The controls that every screen is made of. None keeps a value: each shows the one it is given
// and reports a change.

import { h } from "../core/dom.js";
import { icon } from "./icons.js";

/** @import { Child, Leaf, Props } from "../core/dom.js" */
/** @import { IconName } from "./icons.js" */

/**
 * A field's value and what changes it, for a control: `textField("Name", ...bind(draft, "name"))`.
 * @template {object} T @template {keyof T} Field
 * @param {T} holder @param {Field} field @returns {[T[Field], (value: T[Field]) => unknown]}
 */
export const bind = (holder, field) => [
  holder[field],
  (value) => Reflect.set(holder, field, value),
];

/**
 * Classes: `primary`, `quiet`, `danger`, `large`.
 * @param {Child} label
 * @param {() => unknown} onclick
 * @param {Props & {icon?: IconName}} [options]
 */
export function button(label, onclick, { icon: name, ...props } = {}) {
  return h("button.button", tappable(onclick, props), name && icon(name), h("span", label));
}

/** @param {IconName} name @param {string} label @param {() => unknown} onclick @param {Props} [props] */
export function iconButton(name, label, onclick, props) {
  const named = { "aria-label": label, title: label, ...props };
  return h("button.icon-button", tappable(onclick, named), icon(name));
}

/**
 * With `aria-disabled` a button takes no tap. Unlike with `disabled`, it keeps the keyboard's focus.
 * @param {() => unknown} act @param {Props} props
 */
const tappable = (act, props) => ({ onclick: () => props["aria-disabled"] || act(), ...props });

/** @param {string} label @param {string} href @param {Props} [props] */
export function downloadLink(label, href, props) {
  return h("a.button", { href, download: true, ...props }, icon("download"), label);
}

/** Submits the enclosing `form`. @param {string} label @param {Props} [props] */
export function submit(label, props) {
  return h("button.button.primary.large", { type: "submit", ...props }, label);
}

/** @param {() => unknown} onsubmit @param {...Child} children */
export function form(onsubmit, ...children) {
  const send = (/** @type {Event} */ event) => {
    event.preventDefault();
    onsubmit();
  };
  return h("form.stack", { onsubmit: send }, ...children);
}

/** Controls under one caption. @param {string} label @param {...Child} children */
export function group(label, ...children) {
  return h(
    "div.group",
    { key: label, role: "group", "aria-label": label },
    h("span.caption", { "aria-hidden": true }, label),
    h("div.row", ...children),
  );
}

/** A button that is on or off. @param {Child} label @param {boolean} on @param {(on: boolean) => unknown} change @param {Props} [props] */
export function chip(label, on, change, props) {
  return h("button.chip", { "aria-pressed": on, onclick: () => change(!on), ...props }, label);
}

/**
 * One of several.
 * @template T
 * @param {string} label
 * @param {readonly {value: T, label: Child, props?: Props}[]} options
 * @param {T} chosen
 * @param {(value: T) => unknown} choose
 */
export function choice(label, options, chosen, choose) {
  return group(
    label,
    options.map(({ value, label, props }) =>
      chip(label, value === chosen, () => choose(value), { key: String(value), ...props }),
    ),
  );
}

/** For `choice`: the whole numbers from one to another. @param {number} from @param {number} to */
export function numbers(from, to) {
  const values = Array.from({ length: to - from + 1 }, (_, index) => from + index);
  return values.map((value) => ({ value, label: value, props: { class: "number" } }));
}

/**
 * One of many, in a list that drops down.
 * @template T
 * @param {string} label
 * @param {readonly {value: T, label: string}[]} options
 * @param {T} chosen
 * @param {(value: T) => unknown} choose
 */
export function dropdown(label, options, chosen, choose) {
  const onchange = (/** @type {{target: HTMLSelectElement}} */ { target }) =>
    choose(options[target.selectedIndex].value);
  const value = options.findIndex((option) => option.value === chosen);
  return h(
    "select.chip",
    { value, onchange, "aria-label": label },
    options.map((option, index) => h("option", { value: index }, option.label)),
  );
}

/** A large option for `choice`, with a hint. @template {string | number} T @param {T} value @param {Leaf | Leaf[]} name @param {string} hint */
export function tile(value, name, hint) {
  return { value, label: [name, " ", h("small", hint)].flat(), props: { class: "tall" } };
}

/**
 * @param {string} label
 * @param {number} value
 * @param {(value: number) => unknown} change
 * @param {{min?: number, max?: number}} [limits]
 */
export function stepper(label, value, change, { min = 0, max = Number.POSITIVE_INFINITY } = {}) {
  const oninput = (/** @type {{target: HTMLInputElement}} */ { target }) => {
    const typed = Math.round(target.valueAsNumber);
    if (Number.isFinite(typed)) change(Math.min(max, Math.max(min, typed)));
  };
  return h(
    "div.stepper",
    { key: label },
    iconButton("minus", `${label}: less`, () => change(value - 1), {
      "aria-disabled": value <= min,
    }),
    h("input", { type: "number", inputmode: "numeric", "aria-label": label, value, oninput }),
    iconButton("plus", `${label}: more`, () => change(value + 1), {
      "aria-disabled": value >= max,
    }),
  );
}

/** A stepper under its caption. @type {typeof stepper} */
export const numberField = (label, ...rest) => group(label, stepper(label, ...rest));

/** @param {string} label @param {string} value @param {(value: string) => unknown} change @param {Props} [props] */
export function textInput(label, value, change, props) {
  const oninput = (/** @type {{target: HTMLInputElement}} */ event) => change(event.target.value);
  return h("input", { "aria-label": label, autocomplete: "off", value, oninput, ...props });
}

/** A text input under its caption. @type {typeof textInput} */
export const textField = (label, ...rest) =>
  h("label.group", { key: label }, h("span.caption", label), textInput(label, ...rest));

/**
 * A button that asks for a file.
 * @param {IconName} name
 * @param {string} label
 * @param {(...files: File[]) => unknown} chosen
 * @param {Props} [props] For the input, such as `accept` or `multiple`.
 */
export function fileButton(name, label, chosen, props) {
  const onchange = (/** @type {{target: HTMLInputElement}} */ { target }) => {
    const files = [...(target.files ?? [])];
    // Emptied, so that choosing the same file again is a change too.
    target.value = "";
    if (files.length > 0) chosen(...files);
  };
  return h(
    "label.button",
    { key: label },
    icon(name),
    h("span", label),
    h("input.unseen", { type: "file", onchange, ...props }),
  );
}

/** A sentence that stands out. @param {"info" | "warning"} kind @param {...Child} children */
export function notice(kind, ...children) {
  return h("div.notice.box", { class: kind, role: "status" }, icon(kind), h("p", ...children));
}

/** A bar filled to `share`, from 0 to 1. It illustrates a figure beside it. @param {number} share */
export function meter(share) {
  return h("span.meter", { "aria-hidden": true, vars: { share } });
}

/** The frame of a question and its answers. @param {string} label @param {Props["class"]} looks @param {...Child} children */
export function questionBox(label, looks, ...children) {
  const props = { key: label, class: looks, role: "group", "aria-label": label };
  return h("div.question.row.centered.box.full", props, ...children);
}
