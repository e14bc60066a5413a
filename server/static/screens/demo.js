// The hands of the demo tray. They only move its dice: the camera still has to read them.

import { post, thenClose } from "../core/actions.js";
import { h } from "../core/dom.js";
import { openDialog } from "../core/store.js";
import { gameOf } from "../games/index.js";
import { button, chip, group } from "../parts/controls.js";
import { foot } from "../parts/dialog.js";
import { COLORS, dieFace, dieName } from "../parts/die.js";
import { diceEntry } from "../parts/keypad.js";

/** @import { Advice, DemoDieView, PageState } from "../core/contract.js" */

/** With no check open: one of each color. */
const PLAIN_THROW = COLORS.filter((color) => color !== "other").map((color) => ({ color }));

/** @param {string} move @param {object} [body] */
const play = (move, body) => post(`/ui/demo/${move}`, body);

/** @param {PageState} state */
export function demoButtons(state) {
  const { demo } = state;
  if (!demo) return null;
  return [
    button("Throw", () => demo.busy || play("throw", awaitedThrow(state)), {
      key: "throw",
      class: "primary",
      icon: "die",
      "aria-disabled": demo.busy,
    }),
    button("Arrange", openDemoTray, { key: "arrange", icon: "sliders" }),
  ];
}

/** The dice that the open check is waiting for. @param {PageState} state */
function awaitedThrow({ table: { check } }) {
  if (check?.stage !== "throw") return { dice: PLAIN_THROW };
  const colors = check.advice.find(({ best }) => best)?.colors;
  if (colors) return { dice: colors.map((color) => ({ color })) };
  const dice = Array.from({ length: check.dice_wanted }, () => ({}));
  return { dice, clear: check.dice.length === 0 };
}

/** What throws the dice that `advice` is about, if they are the demo's. @param {PageState} state @param {Advice} advice */
export function followInDemo(state, { colors, die }) {
  if (!state.demo) return null;
  if (colors.length > 0) return () => play("throw", { dice: colors.map((color) => ({ color })) });
  const id = die ? demoDieOf(state, die)?.id : undefined;
  return id === undefined ? null : () => play("rethrow", { dice: [{ id }] });
}

/** The demo's die that lies where the picture marks this one. @param {PageState} state @param {string} die */
function demoDieOf({ table, demo }, die) {
  const box = table.marks.find((mark) => mark.die === die)?.box;
  if (!box || !table.picture_size) return undefined;
  const [width, height] = table.picture_size;
  const [left, top, right, bottom] = box;
  return demo?.dice.find(({ x, y }) => {
    const [across, down] = [x * width, y * height];
    return across > left && across < right && down > top && down < bottom;
  });
}

function openDemoTray() {
  /** @type {Parameters<typeof diceEntry>[0] & {cocked: boolean}} */
  const draft = { dice: [], cocked: false };
  openDialog(({ table, demo }) => {
    if (!demo) return null;
    const last = draft.dice.length - 1;
    const dice = draft.dice.map((die, at) => ({ ...die, cocked: draft.cocked && at === last }));
    const disabled = dice.length === 0;
    const throwThem = (/** @type {boolean} */ clear) => thenClose(play("throw", { dice, clear }));
    return {
      title: "Arrange the demo tray",
      body: [
        diceEntry(draft, gameOf(table).colorMeanings?.(table)),
        group(
          "Mishap",
          chip("The last die lands cocked", draft.cocked, (cocked) =>
            Object.assign(draft, { cocked }),
          ),
        ),
        demo.dice.length > 0 &&
          group(
            "Lying in the tray",
            demo.dice.map(lyingDie),
            button("Empty the tray", () => thenClose(play("clear"))),
          ),
        foot(
          button("Add these", () => throwThem(false), { disabled }),
          button("Throw these", () => throwThem(true), { class: "primary", disabled }),
        ),
      ],
    };
  });
}

/** @param {DemoDieView} die */
function lyingDie(die) {
  const { id } = die;
  const move = (/** @type {string} */ label, /** @type {string} */ name, body = {}) =>
    button(label, () => thenClose(play(name, body)), { "aria-label": `${label} ${dieName(die)}` });
  return h(
    "div.row.line.lying",
    { key: id },
    dieFace(die.face, die.color),
    move("Rethrow", "rethrow", { dice: [{ id }] }),
    move("Knock", "knock", { id }),
    move("Lift", "remove", { ids: [id] }),
  );
}
