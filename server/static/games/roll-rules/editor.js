// A rule's text, beside what it makes of sample dice.

import { h } from "../../core/dom.js";
import { query } from "../../core/query.js";
import { button, notice, stepper } from "../../parts/controls.js";
import { askFirst, foot } from "../../parts/dialog.js";
import { dieFace, dieName } from "../../parts/die.js";
import { defineForm } from "../../parts/drafts.js";
import { inputControls } from "./inputs.js";
import { namePicker } from "./names.js";
import { oddsList } from "./odds.js";

/** @import { InputView, RuleEntry, Trial, View } from "../../core/contract.js" */
/** @import { Form } from "../../parts/drafts.js" */

const FIRST_COUNT = 4;
/** Every shape's number of sides goes into this. */
const SIDES = 120;
/** Dice beyond these use the same sides again. */
const SAMPLE_DICE = 60;

const NEW_RULE = `name = "My rule"

[inputs]
needed = 2

[tallies]
hits = "count(value >= 5)"

[outcomes]
success = { when = "hits >= needed", success = true }
failure = {}
`;

/** @typedef {{id: string, own: boolean, name: string, saved: string, text: string}} Draft */

const anySides = () => Array.from({ length: SAMPLE_DICE }, () => Math.floor(Math.random() * SIDES));
/** @type {{sides: number[], count: number, inputs: Record<string, InputView["value"]>}} */
const sample = { sides: anySides(), count: FIRST_COUNT, inputs: {} };
/** @type {import("./odds.js").Chosen} */
const chosenOdds = {};

export const openEditor = defineForm("rule", {
  /** @param {View} _table @param {RuleEntry} [rule] Without one, a new rule. */
  start(_table, rule) {
    if (!rule) return { id: "", own: false, name: "", saved: "", text: NEW_RULE };
    const { id, own, name, text } = rule;
    const renamed = text.replace(`"${name}"`, `"My ${name.toLowerCase()}"`);
    return { id, own, name, saved: text, text: own ? text : renamed };
  },
  draw: editorForm,
});

/** @param {View} table @param {Form<Draft>} filling */
function editorForm(table, { draft, save, finish }) {
  const { id, own, name, saved, text } = draft;
  const trial = query("tryRule", { text, ...sample });
  const saveAsNew = () => save({ type: "rule_file.save", text: draft.text });
  const saveOver = () =>
    save({ type: "rule_file.save", text: draft.text, rule: id, replacing: saved });
  const warning = "Its file is deleted, and Undo does not bring it back. Past outcomes stay.";
  const deletion = /** @type {const} */ ({ type: "rule_file.delete", rule: id });
  const remove = askFirst(`Delete ${name}?`, warning, "Delete", deletion, finish);

  return {
    title: id ? `${own ? "Edit" : "A copy of"} ${name}` : "New rule",
    wide: true,
    body: [
      h(
        "div.rule-editor.split.lopsided",
        h("div.stack", textArea(draft, trial?.line), namePicker(table), HELP),
        h("section.rule-trial.stack.compact", { "aria-label": "Preview" }, trial && preview(trial)),
      ),
      foot(
        own && [button("Delete", remove, { class: "danger" }), button("Save as a copy", saveAsNew)],
        button("Save and play", own ? saveOver : saveAsNew, { class: "primary large" }),
      ),
    ],
  };
}

/** @param {{text: string}} draft @param {number | null | undefined} faulty A line's number. */
function textArea(draft, faulty) {
  const lines = draft.text.split(/\r\n?|\n/);
  const oninput = (/** @type {{target: HTMLTextAreaElement}} */ { target }) => {
    draft.text = target.value;
  };
  // The numbered lines lie under the text, unseen, so that both wrap alike and give it its height.
  return h(
    "div.rule-text.well",
    h(
      "ol",
      { "aria-hidden": true },
      lines.map((line, index) => h("li", { class: index + 1 === faulty && "faulty" }, line)),
    ),
    h("textarea", {
      "aria-label": "The rule",
      value: lines.join("\n"),
      oninput,
      spellcheck: "false",
      autocapitalize: "off",
      autocomplete: "off",
      autocorrect: "off",
    }),
  );
}

/** @param {Trial} trial */
function preview({ problem, sheets, dice, verdict }) {
  if (!sheets || !verdict) return notice("warning", problem);
  const { warning, inputs, least_dice: min, most_dice: max } = sheets;
  const recount = (/** @type {number} */ count) => Object.assign(sample, { count });
  return [
    warning && notice("info", warning),
    h("h3.tone", { class: verdict.tone }, verdict.headline),
    h("p.muted", verdict.details.join(" · ")),
    h(
      "div.row",
      dice.map((die, place) => [
        die.step && die.step !== dice[place - 1]?.step && h("p.caption.full", die.step),
        sampleDie(die, () => sample.sides[place % SAMPLE_DICE]++),
      ]),
    ),
    h(
      "div.row",
      button("Other dice", () => Object.assign(sample, { sides: anySides() }), { icon: "repeat" }),
      min < max && stepper("Dice", sheets.last_roll?.dice.length ?? min, recount, { min, max }),
    ),
    h(
      "div.row.inputs",
      inputControls(inputs, (name, value) => Object.assign(sample.inputs, { [name]: value })),
    ),
    oddsList(sheets, chosenOdds),
  ];
}

/** @param {Trial["dice"][0]} die @param {() => unknown} turn */
function sampleDie(die, turn) {
  return h(
    "button.thrown.list.centered.flush",
    { class: die.role, "aria-label": `Turn the ${dieName(die)}`, onclick: turn },
    dieFace(die),
  );
}

const HELP = h(
  "details",
  h("summary", "What a formula can say"),
  h(
    "dl.rule-help",
    [
      ["count(value >= 5)", "How many such dice. Each has a value, face, color, kind and shape"],
      ["sum(), highest(), lowest()", "Of all dice, or of some: sum(color == 'red')"],
      ["best(2), worst(2)", "The sum of the two highest or lowest"],
      [
        "alike(), pairs(), different(), run()",
        "The largest set, sets of two or more, faces, the longest run",
      ],
      ["dice, rerolls", "How many dice there are, and how many rerolls were made"],
      ["+ - * / == != < <= > >=", "With and, or, not, in [5, 6], and A if B else C"],
      ["min, max, abs, floor, ceil", "Of numbers, as in max(0, hits - 1)"],
      [
        `[throws]\nextra = { dice = "count(latest and value == 6)", repeat = true }`,
        "A throw that the result so far calls for. It may have say, by, shapes and optional",
      ],
      ["throw == 'extra', latest", "Of a die: which throw it is of, and whether that is the last"],
      ["added(highest(latest))", "A number after each throw, added up"],
      ["beats(throw == 'first', throw == 'extra')", "The pairs that one side wins, die by die"],
      [`[score]\ntally = "points"\ngoal = 100`, "Keeps a score, and passes the turn"],
    ].map(([code, meaning]) => [h("dt", code), h("dd.muted", meaning)]),
  ),
);
