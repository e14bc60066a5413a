// The hands of the demo tray. They only move its dice: the camera still has to read them.

import { send, sendAndClose } from "../core/actions.js";
import { h } from "../core/dom.js";
import { awaitedCheck } from "../core/lookups.js";
import { openDialog } from "../core/store.js";
import { gameOf } from "../games/index.js";
import { bind, button, chip, choice, group, stepper } from "../parts/controls.js";
import { foot } from "../parts/dialog.js";
import { COLORS, dieFace, dieName, FACES } from "../parts/die.js";
import { countOfDice, diceEntry, shapeKeys } from "../parts/keypad.js";

/** @import { AnyCommand } from "../core/actions.js" */
/** @import { Advice, BloodAndBileSheetsView, DemoDie, DemoState, LyingDie, PageState, Shape, UnderfootSheetsView, View } from "../core/contract.js" */

/** With no check open, one of each is thrown. */
const PLAIN_COLORS = COLORS.filter((color) => color !== "other");
const MOST_DICE = 60;
/** Numbered dice with a clover, which is where the settings say that the symbol is. */
const USUAL = "usual";

/** What this device throws, until it is changed under Arrange. */
const hand = { kind: USUAL, count: PLAIN_COLORS.length };

/** @param {PageState} state */
export function demoButtons(state) {
  const { demo } = state.parts;
  if (!demo) return null;
  return [
    button("Throw", () => send(awaitedThrow(state)), {
      key: "throw",
      class: "primary",
      icon: "die",
      "aria-disabled": demo.busy,
    }),
    button("Arrange", openDemoTray, { key: "arrange", icon: "sliders" }),
  ];
}

/** @param {View} table @param {DemoDie[]} dice @param {boolean} [clear] @returns {AnyCommand} */
function throwOf(table, dice, clear = true) {
  const kindOf = (/** @type {DemoDie} */ { color }) =>
    hand.kind === USUAL ? `clover on the ${symbolOn(table, color ?? "other")}` : hand.kind;
  return { type: "demo.throw", dice: dice.map((die) => ({ ...die, kind: kindOf(die) })), clear };
}

/** @param {number[]} ids @returns {AnyCommand} */
const rethrowOf = (ids) => ({
  type: "demo.rethrow",
  faces: Object.fromEntries(ids.map((id) => [id, null])),
});

/** @param {View} table @param {string} color */
function symbolOn(table, color) {
  const { sheets, charm_on, charm_on_by_color } = table;
  const check = awaitedCheck(table);
  const { characters } = /** @type {Partial<UnderfootSheetsView | BloodAndBileSheetsView>} */ (
    sheets
  );
  const thrower = check?.stage === "throw" ? check.character : null;
  const own = characters?.find(({ name }) => name === thrower)?.form.charm_on;
  return own ?? charm_on_by_color[color] ?? charm_on;
}

/** Dice of these shapes, in one color after another. @param {Shape[]} shapes @returns {DemoDie[]} */
const plainDice = (shapes) => shapes.map((shape, at) => ({ shape, color: PLAIN_COLORS[at % 3] }));

/** As many as were asked for. @param {Shape} shape */
const handful = (shape) => plainDice(Array(hand.count).fill(shape));

/** Of what the open check is waiting for. @param {PageState} state @returns {AnyCommand} */
function awaitedThrow(state) {
  const { table } = state;
  const check = awaitedCheck(table);
  const isAwaited = check?.stage === "throw";
  const cocked = isAwaited ? check.dice.filter(({ role }) => role === "waiting") : [];
  const shapes = gameOf(table).diceToThrow?.(table, (isAwaited && check.dice_wanted) || hand.count);
  if (shapes && cocked.length === 0) {
    return throwOf(table, plainDice(isAwaited ? shapes.slice(-check.dice_wanted) : shapes));
  }
  if (!isAwaited) return throwOf(table, handful("d6"));
  const lying = cocked.flatMap(({ id }) => demoDieOf(state, id) ?? []);
  if (lying.length > 0) return rethrowOf(lying.map(({ id }) => id));
  const colors =
    cocked.length > 0
      ? cocked.map(({ color }) => color)
      : check.advice.find(({ best }) => best)?.colors;
  const dice = colors?.map((color) => ({ color })) ?? Array(check.dice_wanted).fill({});
  return throwOf(table, dice, check.dice.length === 0);
}

/** What throws the dice that `advice` is about, if they are the demo's. @param {PageState} state @param {Advice} advice */
export function followInDemo(state, { colors, die }) {
  if (!state.parts.demo) return null;
  const dice = colors.map((color) => ({ color }));
  if (dice.length > 0) return () => send(throwOf(state.table, dice));
  const id = die ? demoDieOf(state, die)?.id : undefined;
  return id === undefined ? null : () => send(rethrowOf([id]));
}

/** The demo's die that lies where the picture marks this one. @param {PageState} state @param {string} die */
function demoDieOf({ table, parts: { demo } }, die) {
  const box = table.marks.find((mark) => mark.die === die)?.box;
  if (!box) return undefined;
  const [left, top, right, bottom] = box;
  return demo?.dice.find(({ x, y }) => x > left && x < right && y > top && y < bottom);
}

function openDemoTray() {
  /** @type {Parameters<typeof diceEntry>[0] & {cocked: boolean, chosen: Set<number>}} */
  const draft = { dice: [], cocked: false, chosen: new Set() };
  openDialog(({ table, parts: { demo } }) => {
    if (!demo) return null;
    const last = draft.dice.length - 1;
    const dice = draft.dice.map((die, at) => ({ ...die, cocked: draft.cocked && at === last }));
    const disabled = dice.length === 0;
    const throwThem = (/** @type {boolean} */ clear) => sendAndClose(throwOf(table, dice, clear));
    const shape = draft.shape ?? "d6";
    const ofKind = hand.kind === USUAL ? FACES : [...new Set(demo.kinds[hand.kind])];
    const faces = shape === "d6" ? ofKind : table.shapes[shape];
    const colors = [...new Set([...COLORS, ...demo.colors])];
    return {
      title: "Arrange the demo tray",
      body: [
        shapeKeys(shape, (shape) => Object.assign(draft, { shape })),
        shape === "d6" && kindChoice(demo),
        diceEntry(draft, gameOf(table).colorMeanings?.(table), { faces, colors }),
        group(
          "By chance",
          stepper("How many dice", ...bind(hand, "count"), { min: 1, max: MOST_DICE }),
          button(`Roll ${countOfDice(hand.count)}`, () =>
            sendAndClose(throwOf(table, handful(shape))),
          ),
        ),
        group("Mishap", chip("The last die lands cocked", ...bind(draft, "cocked"))),
        demo.dice.length > 0 && lyingDice(demo.dice, draft.chosen),
        foot(
          button("Add these", () => throwThem(false), { disabled }),
          button("Throw these", () => throwThem(true), { class: "primary", disabled }),
        ),
      ],
    };
  });
}

/** Which kind of dice the demo tray throws. @param {DemoState} demo */
function kindChoice({ kinds }) {
  const others = Object.keys(kinds).filter((kind) => !kind.startsWith("clover"));
  const options = [USUAL, ...others].map((kind) => ({
    value: kind,
    label: kind === USUAL ? "With a clover" : kind[0].toUpperCase() + kind.slice(1),
  }));
  return choice("Kind of dice", options, ...bind(hand, "kind"));
}

/** @param {LyingDie[]} dice @param {Set<number>} chosen */
function lyingDice(dice, chosen) {
  const ids = dice.map(({ id }) => id).filter((id) => chosen.has(id));
  /** @param {LyingDie} die */
  const key = ({ id, face, color, shape }) =>
    chip(
      dieFace({ face, color, shape }),
      chosen.has(id),
      (on) => (on ? chosen.add(id) : chosen.delete(id)),
      { key: id, "aria-label": dieName({ face, color, shape }) },
    );
  /** @param {string} label @param {AnyCommand} command @param {boolean} possible */
  const move = (label, command, possible) =>
    button(label, () => sendAndClose(command), { disabled: !possible });
  return [
    group("Lying in the tray", dice.map(key)),
    h(
      "div.row",
      move("Rethrow", rethrowOf(ids), ids.length > 0),
      move("Lift", { type: "demo.remove", ids }, ids.length > 0),
      move("Knock", { type: "demo.knock", id: ids[0] }, ids.length === 1),
      move("Empty the tray", { type: "demo.clear" }, true),
    ),
  ];
}
