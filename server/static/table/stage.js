// The middle of the page: the check or roll in hand, in type that reads across a table.

import { send } from "../core/actions.js";
import { h } from "../core/dom.js";
import { mayChange } from "../core/seat.js";
import { gameOf } from "../games/index.js";
import { actionButton, questionCard } from "../parts/commands.js";
import { button, iconButton, notice } from "../parts/controls.js";
import { copyButton } from "../parts/copy.js";
import { CROWD, groupName, groupsOf } from "../parts/groups.js";
import { icon } from "../parts/icons.js";
import { openDice } from "../screens/correction.js";
import { fixButton } from "../screens/fix.js";
import { adviceList, oddsSwitch } from "./advice.js";
import { diceRow } from "./dice.js";
import { smallDice } from "./log.js";

/** @import { Action, CheckView, DieView, PageState, PlainRollView, View } from "../core/contract.js" */
/** @import { Child } from "../core/dom.js" */

/** The exact odds of a full table of dice run to forty digits, which nobody reads across it. */
const LONGEST_FRACTION = 15;

/** @param {PageState} state */
export function stage(state) {
  const { table } = state;
  const { check, roll } = inHand(table);
  const settled = check?.stage === "settled";
  return h(
    "section.stage.stack.compact",
    { "aria-label": "The check", class: settled && check.verdict?.tone },
    table.questions.map(questionCard),
    check && table.plain_roll && strayRoll(table.plain_roll),
    check && checkView(state, check),
    roll && plainRollView(table, roll),
    !check && !roll && welcome(table),
  );
}

/** @param {View} table */
function inHand({ focus, check, plain_roll }) {
  return {
    check: focus === "check" ? check : null,
    roll: focus === "plain_roll" ? plain_roll : null,
  };
}

/** The stage in a sentence or two, for a screen reader. @param {View} table */
export function announcement(table) {
  const { check, roll } = inHand(table);
  const shown = check ?? roll;
  if (!shown) return "";
  return [
    diceInWords(shown.dice),
    roll?.headline,
    check?.verdict && [check.verdict.headline, check.verdict.details],
    check?.prompt,
    shown.notices,
    [table, table.check, table.plain_roll].flatMap(
      (asker) => asker?.questions.map(({ text }) => text) ?? [],
    ),
  ]
    .flat(2)
    .filter(Boolean)
    .join(". ");
}

/** A crowd is counted by face, so that the outcome is not kept waiting. @param {DieView[]} dice */
function diceInWords(dice) {
  const names = dice.length < CROWD ? dice.map((die) => die.label) : groupsOf(dice).map(groupName);
  return names.join("; ");
}

/** @param {PageState} state @param {CheckView} check */
function checkView(state, check) {
  const { table } = state;
  const awaited = check.stage === "throw" && check.exact ? check.dice_wanted : 0;
  const game = gameOf(table);
  const advised = check.advice.length > 0;
  const crowded = advised || check.questions.length + table.questions.length > 0;
  const thrown = check.dice.length > 0;
  const isOwn = mayChange(table, check);
  return h(
    "div.scene.stack.centered",
    { key: check.id, class: [advised && "advised", crowded && "crowded"] },
    h(
      "div.terms.line",
      h("p", check.character && [h("strong", check.character), " · "], check.title),
      game.progress?.(table, check.terms),
      isOwn &&
        !thrown &&
        iconButton("edit", "Correct the check", () => game.openCheck(check.terms)),
      check.stage === "settled" && copyButton(lineOf(table, check)),
    ),
    h(
      "div.result.stack.centered",
      headline(check),
      diceRow(check.dice, { open: openDice, awaited, groupFrom: game.groupFrom }),
    ),
    check.notices.map((text) => notice("warning", text)),
    check.questions.map(questionCard),
    adviceList(state, check),
    h(
      "div.actions.row.centered",
      oddsSwitch(check),
      repeatButton(table),
      nextSteps(check).map((action) =>
        actionButton(action, { class: action.primary ? "large" : !thrown && "quiet" }),
      ),
      isOwn && thrown && fixButton(check),
    ),
  );
}

/** The line of the log that now tells of it. @param {View} table @param {CheckView | PlainRollView} shown */
function lineOf({ log }, shown) {
  const kind = "terms" in shown ? "outcome" : "roll";
  const ids = shown.dice.map(({ id }) => id);
  const standing = log.filter((line) => line.kind === kind && line.status === "standing");
  return standing.find(({ dice }) => dice.some(({ id }) => id && ids.includes(id)));
}

/** @param {{actions: Action[]}} shown */
const nextSteps = ({ actions }) => actions.filter((action) => !action.is_fix);

/** @param {CheckView} check */
function headline({ stage, verdict, prompt, chance }) {
  if (verdict) {
    return words(
      stage !== "settled" && h("p.caption", "As it stands"),
      big("verdict", verdict.headline, verdict.tone),
      h(
        "ul.details",
        verdict.details.map((detail) => h("li", detail)),
      ),
      prompt && h("p.muted", prompt),
    );
  }
  return words(
    prompt && big("prompt", prompt),
    chance &&
      h(
        "p.chance.muted",
        h("strong", chance.percent),
        " chance ",
        chance.fraction.length <= LONGEST_FRACTION && h("small", chance.fraction),
      ),
  );
}

/** @param {...Child} children */
const words = (...children) => h("div.words.list", ...children);

/** @param {"verdict" | "prompt"} kind @param {string} text @param {string} [tone] */
function big(kind, text, tone) {
  return h(`h2.${kind}`, { key: text, class: tone, vars: { letters: text.length } }, text);
}

/** @param {View} table @param {PlainRollView} roll */
function plainRollView(table, roll) {
  const questions = [...roll.questions, ...(table.check?.questions ?? [])];
  const uses = nextSteps(roll);
  return h(
    "div.scene.stack.centered",
    { key: roll.id, class: ["plain", questions.length + table.questions.length > 0 && "crowded"] },
    h("div.terms.line", h("p", "Plain roll"), roll.sure && copyButton(lineOf(table, roll))),
    h(
      "div.result.stack.centered",
      words(big("verdict", `${roll.headline}${roll.sure ? "" : "?"}`)),
      diceRow(roll.dice, { open: openDice }),
    ),
    roll.notices.map((text) => notice("info", text)),
    questions.map(questionCard),
    h(
      "div.actions.row.centered",
      uses.map((action) => actionButton(action)),
      uses.length + questions.length === 0 && repeatButton(table),
      fixButton(roll),
    ),
  );
}

/** Dice that the check in hand did not take. @param {PlainRollView} roll */
function strayRoll({ id, dice, total, headline, notices, questions, actions }) {
  const amount = headline === `Total ${total}` ? total : headline;
  return h(
    "div.stray.list.well",
    { key: id, role: "group", "aria-label": "Plain roll" },
    h(
      "div.row",
      smallDice(dice),
      h("p.muted.grow", `Plain roll of ${amount}, not counted`),
      actions.map((action) => actionButton(action)),
    ),
    notices.map((text) => notice("info", text)),
    questions.map(questionCard),
  );
}

/** @param {View} table */
function welcome(table) {
  const game = gameOf(table);
  const { title, text, actions } = game.welcome(table);
  return h(
    "div.scene.welcome.stack.centered",
    icon(game.icon),
    big("prompt", title),
    h("p.muted", text),
    h("div.actions.row.centered", actions),
  );
}

/** @param {View} table */
function repeatButton({ repeat }) {
  if (!repeat) return null;
  return button(repeat.label, () => send(repeat.command), {
    key: "repeat",
    class: "repeat",
    icon: "repeat",
  });
}
