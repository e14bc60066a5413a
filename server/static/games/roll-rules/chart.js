// The spread of a tally, as a small chart.

import { h } from "../../core/dom.js";

/** @import { Spread } from "../../core/contract.js" */

const BAR_SHARE = 0.8;

/**
 * @param {Spread} spread
 * @param {number | undefined} last What the last roll came to.
 * @param {number | undefined} chosen The value to give "at least" for.
 * @param {(value: number) => unknown} choose
 */
export function spreadChart({ label, mean, bars }, last, chosen, choose) {
  const values = bars.map(({ value }) => value);
  const [low, high] = [values[0], values[values.length - 1]];
  // A score may rise in steps of 50.
  const step = Math.min(high - low, ...values.slice(1).map((one, at) => one - values[at])) || 1;
  const width = high - low + step;
  const across = (/** @type {number} */ value) =>
    (Math.min(high, Math.max(low, value)) - low + step / 2) / width;
  const tallest = Math.max(...bars.map(({ chance }) => chance));
  const wanted = chosen ?? last ?? Math.ceil(mean);
  const from = bars.find(({ value }) => value >= wanted) ?? bars[bars.length - 1];
  const atLeast = `At least ${from.value}: ${from.at_least}`;
  const average = `Mean ${Number(mean.toFixed(2))}`;
  /** @param {string} kind @param {number} value @param {string} text */
  const marker = (kind, value, text) =>
    h(`div.marker.${kind}`, { vars: { across: across(value) } }, h("span", text));
  return h(
    "figure.spread",
    h("figcaption.row", h("span.caption.grow", label), h("strong", atLeast)),
    h(
      "div.plot",
      h(
        "svg",
        { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": true },
        bars.map(({ value, chance }) =>
          h("rect", {
            class: value >= from.value && "reached",
            x: across(value) - (BAR_SHARE * step) / width / 2,
            y: 1 - chance / tallest,
            width: (BAR_SHARE * step) / width,
            height: chance / tallest,
          }),
        ),
      ),
      marker("mean", mean, average),
      last !== undefined && marker("last", last, `Last roll ${last}`),
    ),
    h(
      "div.line.full",
      h("small", low),
      h("input.grow", {
        type: "range",
        "aria-label": `${label} of at least`,
        "aria-valuetext": atLeast,
        min: 0,
        max: bars.length - 1,
        value: bars.indexOf(from),
        oninput: (/** @type {{target: HTMLInputElement}} */ { target }) =>
          choose(values[target.valueAsNumber]),
      }),
      h("small", high),
    ),
  );
}
