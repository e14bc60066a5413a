// The one place that sets which number the symbol on the dice replaces.

import { send } from "../core/actions.js";
import { h } from "../core/dom.js";
import { query } from "../core/query.js";
import { button, choice, group, notice } from "../parts/controls.js";
import { defineDialog } from "../parts/dialog.js";
import { facePicture } from "../parts/die.js";
import { knownColors } from "../parts/keypad.js";
import { openLesson } from "./lesson.js";

/** @import { CharmOn, TaughtSet, View } from "../core/contract.js" */

/** @type {{value: CharmOn, label: string}[]} */
const NUMBERS = [
  { value: 6, label: "The 6" },
  { value: 1, label: "The 1" },
];
const EXCEPTIONS = [{ value: null, label: "As the table" }, ...NUMBERS];
const type = "set_charm_on";

export const openSymbol = defineDialog((state) => {
  const { table } = state;
  const taught = query("taughtDice", undefined, state.parts.calibration.revision);
  const sets = taught?.filter(({ put_away }) => !put_away) ?? [];
  return {
    title: "The symbol",
    body: [
      h("p.muted", "Some dice have a symbol in place of a number. Which does it replace?"),
      choice("At this table", NUMBERS, table.charm_on, (charm_on) => send({ type, charm_on })),
      sets.map((set) => [confirmedSymbols(set, table.charm_on), taughtDice(set)].flat()),
      h("h3", "Dice that differ"),
      h("div.columns", ownDice(table), coloredDice(table)),
    ],
  };
});

/** These hold for every die that the character throws. @param {View} table */
function ownDice({ sheets }) {
  return ("characters" in sheets ? sheets.characters : []).map(({ name, form }) =>
    choice(`${name}’s dice`, EXCEPTIONS, form.charm_on ?? null, (charm_on) =>
      send({ ...form, charm_on }),
    ),
  );
}

/** @param {View} table */
function coloredDice({ charm_on_by_color }) {
  return knownColors().map((color) =>
    choice(
      color === "other" ? "Dice of other colors" : `${color} dice`,
      EXCEPTIONS,
      charm_on_by_color[color] ?? null,
      (charm_on) => send({ type, charm_on, color }),
    ),
  );
}

/** A symbol keeps the number that it was confirmed with. @param {TaughtSet} set @param {CharmOn} usual */
function confirmedSymbols({ profile, name, examples }, usual) {
  return NUMBERS.flatMap(({ value }) => {
    const ids = examples
      .filter(({ face, kind }) => face === "charm" && kind === `symbol on the ${value}`)
      .map(({ id }) => id);
    if (ids.length === 0) return [];
    const move = (/** @type {CharmOn} */ replaces) =>
      send({ type: "dice.symbol", of: { profile, set_name: name }, ids, replaces });
    const picture = (/** @type {string} */ id) =>
      h("div.crop", h("img", { src: facePicture(id), alt: "A confirmed symbol", loading: "lazy" }));
    return [
      choice(`The confirmed symbol in ${name}`, NUMBERS, value, move),
      h("div.crops.cards.full", ids.map(picture)),
      value !== usual &&
        notice(
          "warning",
          `This symbol counts as the ${value}, unlike the table's. If it is on the same dice, change it too.`,
        ),
    ];
  });
}

/** A die that was taught whole has a number for each face. @param {TaughtSet} set */
function taughtDice({ profile, name: set_name, dice }) {
  return dice.flatMap(({ name, faces }) => {
    const symbol = faces.find(({ charm, number }) => charm && number !== null);
    if (!symbol) return [];
    const change = () => openLesson({ type: "lesson.reopen", of: { profile, set_name }, name });
    const words = h("p.grow", `The ${symbol.face} replaces the ${symbol.number}.`);
    return group(name, words, button("Change the die", change));
  });
}
