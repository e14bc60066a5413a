import { h } from "../core/dom.js";
import { query } from "../core/query.js";
import { meter, notice } from "../parts/controls.js";
import { defineDialog } from "../parts/dialog.js";
import { COLORS, dieFace } from "../parts/die.js";

/** @import { ColorReport } from "../core/contract.js" */

/** The chart's top is at least this many times the even count, so that noise looks like noise. */
const HEADROOM = 1.5;
/** With more faces than this, the columns are narrow, and have numbers in place of dice. */
const MOST_DRAWN = 8;
/** Of the counts, side by side on a phone. More are turned on their sides. */
const MOST_DIGITS = 32;

export const openFairness = defineDialog(({ table, parts }) => {
  const reports = query("fairnessByColor", undefined, [table.version, table.log[0]?.id]);
  return {
    title: "Are my dice fair?",
    wide: true,
    body: reports && [
      reports.length === 0 && notice("info", nothingYet("demo" in parts)),
      reports.length > 0 && h("div.cards.fairness", reports.map(colorCard)),
      h("p.muted.small", method(reports)),
    ],
  };
});

/** @param {boolean} simulated */
function nothingYet(simulated) {
  return simulated
    ? "The demo tray's throws are simulated, and say nothing about your dice. Connect a camera."
    : "Throw dice in the tray, in a check or just for this, and their faces are counted here.";
}

/** @param {ColorReport[]} reports */
function method(reports) {
  const tested = reports.filter(({ chance }) => chance !== null).length;
  return [
    "Each die that the camera saw thrown in this campaign is one throw, with misreads put right. ",
    "Typed, photographed, simulated and cocked dice are left out. Dice of one shape, color and kind are judged together. ",
    tested > 1 && `With ${tested} groups tested, one may look odd by luck: this is allowed for.`,
  ];
}

/** @param {ColorReport} report */
function colorCard(report) {
  const { color, kind, shape, faces, throws_needed, chi_square, chance } = report;
  const [headline, text] = report.told;
  const throws = report.counts.reduce((sum, each) => sum + each);
  const what = kind ?? (shape !== "d6" && shape);
  const colored = color === "other" ? "Other colors" : `${color} dice`;
  const name = what ? `${what}, ${colored.toLowerCase()}` : colored;
  return h(
    "section.fairness-card.list.well",
    { key: name, "aria-label": name, "data-finding": report.finding },
    h("p.caption", `${name} · ${throws} ${throws === 1 ? "throw" : "throws"}`),
    h("h3.big", headline),
    chart(report, throws),
    h("p", text),
    throws_needed > 0 && meter(throws / (throws + throws_needed)),
    chi_square !== null &&
      chance !== null &&
      h(
        "p.muted.small",
        `Chi-square ${chi_square.toFixed(1)}, ${faces.length - 1} ${faces.length === 2 ? "degree" : "degrees"} of freedom, `,
        h("span.figure", chance < 0.001 ? "p < 0.001" : `p = ${chance.toPrecision(2)}`),
      ),
  );
}

/** @param {ColorReport} report @param {number} throws */
function chart(report, throws) {
  const { color, kind, shape, faces, repeats, counts, symbols, symbol_counts_as } = report;
  const sides = repeats.reduce((sum, each) => sum + each);
  const long = faces.length * String(Math.max(...counts)).length > MOST_DIGITS;
  const narrow = faces.length > MOST_DRAWN;
  // A face that is on several sides is drawn at its count for each, so that fair dice look level.
  const perSide = counts.map((count, index) => count / repeats[index]);
  const even = throws / sides;
  const top = Math.max(...perSide, HEADROOM * even);
  /** @param {number} count @param {number} index */
  function bar(count, index) {
    const face = faces[index];
    return h(
      "li",
      { vars: { share: perSide[index] / top } },
      h("span.unseen", `Face ${face}: `),
      h("strong.count", count),
      h("span.column"),
      narrow
        ? h("span", { "aria-hidden": true }, face)
        : dieFace({ face, color, shape, kind: kind ? { name: kind } : null }),
    );
  }
  return h(
    "figure.chart",
    {
      class: [COLORS.includes(color) && color, narrow && "narrow-columns", long && "long-counts"],
      vars: { even: even / top, faces: faces.length },
    },
    h("ol", counts.map(bar)),
    h(
      "figcaption.muted.small",
      `Even would be ${even.toFixed(even < 10 ? 1 : 0)} ${faces.length < sides ? "for each side that a face is on" : "each"}`,
      symbols > 0 && `. The symbol is counted as the ${symbol_counts_as}`,
    ),
  );
}
