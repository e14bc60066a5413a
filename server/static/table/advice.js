import { h } from "../core/dom.js";
import { actionButton } from "../parts/commands.js";
import { button, meter } from "../parts/controls.js";
import { dieFace } from "../parts/die.js";
import { openCorrection } from "../screens/correction.js";
import { followInDemo } from "../screens/demo.js";

/** @import { Advice, Check, State } from "../core/state.js" */

/** Each choice with its chance and its cost. @param {State} state @param {Check} check */
export function adviceList(state, check) {
  if (check.advice.length === 0) return null;
  return h(
    "ul.advice",
    { class: check.stage, "aria-label": "Options" },
    check.advice.map((advice) => option(state, check, advice)),
  );
}

/** @param {State} state @param {Check} check @param {Advice} advice */
function option(state, check, advice) {
  const { label, chance, best } = advice;
  const die = check.dice.find(({ id }) => id === advice.die);
  const dice = die ? [dieFace(die.face, die.color)] : advice.colors.map((c) => dieFace("", c));
  return h(
    "li.option",
    { key: `${label} ${advice.die}`, class: best && "best" },
    h("span.option-dice", null, dice),
    h(
      "span.option-name",
      null,
      h("strong", null, label),
      best && [" ", h("span.badge.strong", null, "Best")],
      advice.with_asset && h("small", null, advice.with_asset),
    ),
    h(
      "span.option-chance",
      null,
      h("strong", null, chance.percent),
      h("small", null, " ", advice.successes ?? chance.fraction),
      meter(chance.value),
    ),
    h("span.option-cost", null, advice.cost),
    h("span.option-actions", null, ways(state, advice)),
  );
}

/** At a real tray a throw needs no tap, so those buttons stand in for a hand. @param {State} state @param {Advice} advice */
function ways(state, advice) {
  const { actions, die, label } = advice;
  if (actions.length > 0) return actions.map((action) => actionButton(action));
  const follow = followInDemo(state, advice);
  if (follow) return button("Throw", follow, { "aria-label": `Throw in the demo tray: ${label}` });
  return (
    die &&
    button("Type it", () => openCorrection(die), {
      class: "quiet",
      "aria-label": `Type it: ${label}`,
    })
  );
}
