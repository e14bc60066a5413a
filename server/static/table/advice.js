// Each choice with its chance and its cost: of dice before the throw, and of moves after it.

import { send, thenClose } from "../core/actions.js";
import { h } from "../core/dom.js";
import { openDialog, store } from "../core/store.js";
import { gameOf } from "../games/index.js";
import { actionButton } from "../parts/commands.js";
import { button, meter } from "../parts/controls.js";
import { dieFace, letteredDie } from "../parts/die.js";
import { openCorrection } from "../screens/correction.js";
import { followInDemo } from "../screens/demo.js";

/** @import { Advice, CheckView, PageState } from "../core/contract.js" */
/** @import { Child } from "../core/dom.js" */

const LEGEND = "Chance of success and expected cost, with best play after each choice";

/** About what a row has room for on its buttons, without growing a second line. */
const MOST_BUTTONS = 2;
const MOST_LETTERS = 26;

/** @param {PageState} state @param {CheckView} check */
export function adviceList(state, check) {
  if (check.advice.length === 0) return null;
  const rows =
    check.stage === "throw"
      ? alike(check.advice).map((equals) => handfulsRow(state, equals))
      : check.advice.map((advice) => moveRow(state, check, advice));
  return h(
    "div.advice",
    { class: check.stage },
    h("p.muted", null, LEGEND),
    h("ul", { "aria-label": "Options" }, rows),
  );
}

/** Handfuls with the same figures share a row, which halves the list. @param {Advice[]} all */
function alike(all) {
  /** @type {Map<string, Advice[]>} */
  const rows = new Map();
  for (const advice of all) {
    const { chance, cost, successes, with_asset, best } = advice;
    const figures = JSON.stringify([chance, cost, successes, with_asset, best]);
    rows.set(figures, [...(rows.get(figures) ?? []), advice]);
  }
  return [...rows.values()];
}

/** @param {PageState} state @param {Advice[]} equals */
function handfulsRow(state, equals) {
  const meanings = gameOf(state.table).colorMeanings?.(state.table) ?? {};
  const handful = (/** @type {Advice} */ advice) => {
    const dice = advice.colors.map((color) => letteredDie(meanings[color] ?? "", color));
    const onclick = followInDemo(state, advice);
    const name = onclick ? `Throw ${advice.label} in the demo tray` : advice.label;
    const props = { "aria-label": name, title: name };
    return onclick
      ? h("button.handful-of", { ...props, type: "button", onclick }, dice)
      : h("span.handful-of", { ...props, role: "img" }, dice);
  };
  const [{ with_asset }] = equals;
  return row(
    equals[0],
    equals.map((advice, index) => [index > 0 && h("small", null, "or"), handful(advice)]),
    with_asset && [h("small", null, "With an asset: "), h("small", null, with_asset)],
  );
}

/** @param {PageState} state @param {CheckView} check @param {Advice} advice */
function moveRow(state, check, advice) {
  const die = check.dice.find(({ id }) => id === advice.die);
  const name = [die && dieFace(die.face, die.color), h("strong", null, advice.label)];
  return row(advice, name, ways(state, advice));
}

/** @param {Advice} advice @param {Child} name @param {Child} more */
function row({ label, die, chance, cost, successes, best }, name, more) {
  const certain = chance.value === 0 || chance.value === 1;
  return h(
    "li.option",
    { key: `${label} ${die}`, class: best && "best" },
    h("span.option-name", null, name, best && h("span.badge.strong", null, "Best")),
    h(
      "span.option-chance",
      null,
      h("strong", null, chance.percent),
      !certain && h("small", null, ` ${chance.fraction}`),
      meter(chance.value),
    ),
    h("span.option-cost", null, successes && h("span", null, successes, " "), cost),
    h("span.option-more", null, more),
  );
}

/** At a real tray a reroll needs no tap, so its button stands in for a hand. @param {PageState} state @param {Advice} advice */
function ways(state, advice) {
  const { actions, die, label } = advice;
  if (actions.length > 0 || !die) return actionButtons(advice);
  const follow = followInDemo(state, advice);
  return follow
    ? button("Throw", follow, { "aria-label": `Throw: ${label}`, icon: "die" })
    : button("Type it", () => openCorrection(die, "reroll"), {
        class: "quiet",
        "aria-label": `Type it: ${label}`,
      });
}

/** Too many to fit in the row are put behind one button. @param {Advice} advice */
function actionButtons({ actions, label }) {
  const letters = actions.map((action) => action.label).join("").length;
  if (actions.length <= MOST_BUTTONS && letters <= MOST_LETTERS) {
    return actions.map((action) => actionButton(action));
  }
  const choices = actions.map((action) =>
    actionButton(action, { class: "large" }, (command) => thenClose(send(command))),
  );
  const choose = () => {
    // The commands were made for the table as it is now, so any change closes the dialog.
    const version = store.state?.table.version;
    openDialog(({ table }) =>
      table.version === version ? { title: label, body: h("div.list", null, choices) } : null,
    );
  };
  return button("Choose", choose, { "aria-label": `Choose: ${label}`, "aria-haspopup": "dialog" });
}
