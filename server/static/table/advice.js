// A player's few real options: of dice before the throw, and of moves after it. The choice is the
// player's, so the odds are shown only on a device that asks for them.

import { send, sendAndClose } from "../core/actions.js";
import { h } from "../core/dom.js";
import { prefer, prefers } from "../core/storage.js";
import { gameOf } from "../games/index.js";
import { actionButton } from "../parts/commands.js";
import { chip } from "../parts/controls.js";
import { openUntilChange } from "../parts/dialog.js";
import { dieFace, letteredDie } from "../parts/die.js";
import { openCorrection } from "../screens/correction.js";
import { followInDemo } from "../screens/demo.js";

/** @import { Advice, CheckView, PageState } from "../core/contract.js" */
/** @import { Child } from "../core/dom.js" */

const showsOdds = () => prefers("odds");

/** @param {CheckView} check */
export function oddsSwitch({ advice }) {
  const title = "The chance of success and the expected cost, with best play after each choice";
  return advice.length > 0 && chip("Odds", showsOdds(), (on) => prefer("odds", on), { title });
}

/** @param {PageState} state @param {CheckView} check */
export function adviceList(state, check) {
  if (check.advice.length === 0) return null;
  const options = check.advice.map((advice) =>
    h(
      "li",
      { key: advice.label },
      check.stage === "throw" ? handful(state, advice) : move(state, check, advice),
    ),
  );
  return h("ul.advice.row.centered.full", { class: check.stage, "aria-label": "Options" }, options);
}

/** @param {PageState} state @param {Advice} advice */
function handful(state, advice) {
  const meanings = gameOf(state.table).colorMeanings?.(state.table) ?? {};
  const dice = advice.colors.map((color) => letteredDie(meanings[color] ?? "", color));
  const onclick = followInDemo(state, advice);
  const name = [h("span.line.tight", dice), h("span.unseen", onclick && "Throw ", advice.label)];
  return option(advice, name, onclick);
}

/** At a real tray a reroll needs no tap, so its button stands in for a hand. @param {PageState} state @param {CheckView} check @param {Advice} advice */
function move(state, check, advice) {
  const die = check.dice.find(({ id }) => id === advice.die);
  const name = [die && dieFace(die), h("strong", advice.label)];
  if (!die) return option(advice, name, () => send(advice.actions[0].command));
  if (advice.actions.length > 0) return option(advice, name, () => chooseAsset(advice));
  const typeIt = () => openCorrection(die.id, "reroll");
  return option(advice, name, followInDemo(state, advice) ?? typeIt);
}

/** @param {Advice} advice @param {Child} name @param {(() => unknown) | null} onclick */
function option(advice, name, onclick) {
  const children = [h("span.option-name.line", name), showsOdds() && odds(advice)];
  const props = { class: showsOdds() && advice.best && "best" };
  return onclick
    ? h("button.option.box.list.centered", { ...props, onclick: () => onclick() }, children)
    : h("div.option.box.list.centered", props, children);
}

/** @param {Advice} advice */
function odds({ chance, cost, successes, with_asset, best }) {
  return h(
    "span.option-odds.small",
    best && h("span.badge.strong", "Best"),
    h("strong", { title: `Exactly ${chance.fraction}` }, ` ${chance.percent} `),
    [successes, cost].map((figure) => figure && h("span.figure", `· ${figure} `)),
    with_asset && h("small", `With an asset: ${with_asset}`),
  );
}

/** The asset must suit the action, so it is named even when only one is left. @param {Advice} advice */
function chooseAsset({ actions, label }) {
  const choices = actions.map((action) => actionButton(action, { class: "large" }, sendAndClose));
  // The commands were made for the table as it is now.
  openUntilChange(() => ({ title: label, body: h("div.list", choices) }));
}
