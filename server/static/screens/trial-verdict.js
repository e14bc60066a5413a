// How Check my dice ends: the counts, the misses, the likeliest cure, and what a cure has changed.

import { send } from "../core/actions.js";
import { address } from "../core/client.js";
import { h } from "../core/dom.js";
import { button, downloadLink, notice } from "../parts/controls.js";
import { foot } from "../parts/dialog.js";
import { countOfDice } from "../parts/keypad.js";
import { openLesson } from "./lesson.js";
import { beginSetup } from "./tray-setup.js";
import { dieCard } from "./trial-die.js";

/** @import { Comparison, Cure, Tally, VerdictView } from "../core/contract.js" */

export const END = /** @type {const} */ ({ type: "activity.end", name: "trial" });
const OUTCOMES = /** @type {const} */ ([
  ["right", "Right"],
  ["asked", "Asked about"],
  ["wrong", "Wrong"],
]);

/** @type {Record<NonNullable<Cure["leads_to"]>, [string, () => unknown]>} */
const WAYS = {
  setup: ["Set up the tray", () => beginSetup({ over: true })],
  lesson: ["Teach that die", () => openLesson({ type: "trial.lesson" })],
  teach: ["Teach these dice", () => send({ type: "trial.teach" })],
};

/** @param {VerdictView} verdict */
export function verdictBody(verdict) {
  const { headline, tally, remarks, misses, cures, comparison, comparing, learned } = verdict;
  const unshown = tally.asked + tally.wrong - misses.length;
  return [
    h("h3", { role: "status" }, headline),
    h(
      "ul.tally.cards",
      OUTCOMES.map(([outcome, label]) =>
        h(
          "li.card.upright",
          { class: tally[outcome] > 0 && outcome },
          h("strong", tally[outcome]),
          " ",
          label,
        ),
      ),
    ),
    h(
      "div.row",
      h("p.muted.roomy", remarks.join(" ")),
      button("More throws", () => send({ type: "trial.go_on" })),
    ),
    comparing && notice("info", "Reading the other throws again…"),
    comparison && beforeAndAfter(comparison),
    learned > 0 &&
      h(
        "div.row",
        h("p.muted.grow", `Pictures taught from this check: ${learned}.`),
        button("Forget them", () => send({ type: "trial.forget" }), { class: "danger" }),
      ),
    cures.length > 0 &&
      section(
        "The likeliest cure",
        cures.map(cure),
        h("p.muted.small", "After any change, tap “Check again” to compare new throws with these."),
      ),
    misses.length > 0 &&
      section(
        "The misses",
        h(
          "div.cards",
          misses.map((die) => dieCard(die)),
        ),
        unshown > 0 && h("p.muted.small", `And ${unshown} more.`),
      ),
    h(
      "div.row",
      { key: "labels" },
      h("p.muted.small.grow", "These throws are now confirmed labels among the recorded throws."),
      downloadLink("Export", address("recordedThrows"), { class: "quiet" }),
    ),
    foot(
      button("Check again", () => send({ type: "trial.repeat" })),
      button("Done", () => send(END), { class: cures.length === 0 && "primary" }),
    ),
  ];
}

/** @param {string} heading @param {...import("../core/dom.js").Child} children */
const section = (heading, ...children) =>
  h("section.group", { key: heading, "aria-label": heading }, h("h3", heading), ...children);

/** @param {Cure} cure @param {number} rank */
function cure({ text, leads_to }, rank) {
  return h(
    "div.card.cure.row.to-end",
    { key: text },
    h("p.roomy", rank > 0 && h("span.muted", "Also: "), text),
    leads_to && button(...WAYS[leads_to], { class: rank === 0 && "primary" }),
  );
}

/** @param {Comparison} comparison */
function beforeAndAfter({ about, before, after, finding }) {
  /** @param {string} name @param {Tally} tally */
  const row = (name, tally) =>
    h(
      "tr",
      h("th", { scope: "row" }, `${name}: ${countOfDice(tally.right + tally.asked + tally.wrong)}`),
      OUTCOMES.map(([outcome]) => h("td", tally[outcome])),
    );
  const heads = OUTCOMES.map(([, label]) => h("th", { scope: "col" }, label));
  return section(
    about,
    h(
      "table.comparison.full.centered",
      // The button that asked for it may lie far below.
      { mounted: (/** @type {Element} */ table) => table.scrollIntoView({ block: "center" }) },
      h("thead", h("tr", h("td"), heads)),
      h("tbody", row("Before", before), row("After", after)),
    ),
    h("p", finding),
  );
}
