// A rule's text, beside what it makes of sample dice.

import { send } from "../../core/actions.js";
import { h } from "../../core/dom.js";
import { query } from "../../core/query.js";
import { closeAllDialogs } from "../../core/store.js";
import { button, notice, stepper } from "../../parts/controls.js";
import { askFirst, foot } from "../../parts/dialog.js";
import { dieFace, dieName } from "../../parts/die.js";
import { defineForm } from "../../parts/drafts.js";
import { inputControls } from "./inputs.js";
import { namePicker } from "./names.js";
import { oddsList, toWeigh, valuesOf } from "./odds.js";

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

const preview = previewer();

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
function editorForm(table, { draft, finish }) {
  const { id, own, name, saved } = draft;
  const { trial, view } = preview(draft.text);

  /** @param {boolean} asCopy */
  async function save(asCopy) {
    const over = asCopy ? {} : { rule: id, replacing: saved };
    if (!(await send({ type: "rule_file.save", text: draft.text, ...over }))) return;
    finish();
    closeAllDialogs();
  }

  const warning = "Its file is deleted, and Undo does not bring it back. Past outcomes stay.";
  const deletion = /** @type {const} */ ({ type: "rule_file.delete", rule: id });
  const remove = askFirst(`Delete ${name}?`, warning, "Delete", deletion, finish);

  return {
    title: id ? `${own ? "Edit" : "A copy of"} ${name}` : "New rule",
    wide: true,
    body: [
      h(
        "div.rule-editor.split",
        h("div.stack", textArea(draft, trial?.line), namePicker(table), HELP),
        view,
      ),
      foot(
        own && [
          button("Delete", remove, { class: "danger" }),
          button("Save as a copy", () => save(true)),
        ],
        button("Save and play", () => save(!own), { class: "primary large" }),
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

/** Keeps the sample's dice and inputs while the text changes. */
function previewer() {
  const odds = oddsList();
  /** @type {{sides: number[], count: number, inputs: Record<string, InputView["value"]>}} */
  const sample = { sides: [], count: FIRST_COUNT, inputs: {} };

  return (/** @type {string} */ text) => {
    const shake = () => {
      sample.sides = Array.from({ length: SAMPLE_DICE }, () => Math.floor(Math.random() * SIDES));
    };
    if (sample.sides.length === 0) shake();
    const trial = query("tryRule", { text, ...sample });
    const recount = (/** @type {number} */ count) => Object.assign(sample, { count });
    const view = h(
      "section.rule-trial.stack.compact",
      { "aria-label": "Preview" },
      trial?.problem && notice("warning", trial.problem),
      trial?.warning && notice("info", trial.warning),
      trial?.verdict && [
        h("h3", { class: trial.verdict.tone }, trial.verdict.headline),
        h("p.muted", trial.verdict.details.join(" · ")),
        h(
          "div.row",
          trial.dice.map((die, place, dice) => [
            die.step && die.step !== dice[place - 1]?.step && h("p.caption.full", die.step),
            sampleDie(die, () => sample.sides[place % SAMPLE_DICE]++),
          ]),
        ),
        h(
          "div.row",
          button("Other dice", shake, { icon: "repeat" }),
          trial.least_dice < trial.most_dice &&
            stepper("Dice", trial.count, recount, { min: trial.least_dice, max: trial.most_dice }),
        ),
        h(
          "div.row.inputs",
          inputControls(trial.inputs, (name, value) =>
            Object.assign(sample.inputs, { [name]: value }),
          ),
        ),
        odds({
          text: trial.text,
          inputs: valuesOf(trial.inputs),
          dice: trial.dice.slice(0, trial.count).map(toWeigh),
        }),
      ],
    );
    return { trial, view };
  };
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
