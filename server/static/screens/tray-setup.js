import { enter, entered, send } from "../core/actions.js";
import { h } from "../core/dom.js";
import { closeAllDialogs, showToast } from "../core/store.js";
import { button, choice, notice } from "../parts/controls.js";
import { askFirst, defineDialog, foot } from "../parts/dialog.js";
import { countOfDice } from "../parts/keypad.js";
import { livePicture } from "../parts/live-picture.js";
import { activityDialog, arrowKeys, demoHand, pointedAt } from "./calibration.js";

/** @import { PageState, SetupDrag, SetupView, Tray } from "../core/contract.js" */
/** @import { AnyCommand } from "../core/actions.js" */
/** @import { Child } from "../core/dom.js" */
/** @import { Point } from "./calibration.js" */

const TITLE = "Set up the tray";
const STEPS = { corners: "Corners", paper: "White", dice: "Dice", review: "Review" };
const CORNER_NAMES = ["Top left", "Top right", "Bottom right", "Bottom left"];
/** @type {{value: SetupDrag["mains_hz"], label: string}[]} */
const MAINS = [
  { value: 50, label: "50 Hz" },
  { value: 60, label: "60 Hz (Americas)" },
];
const DEMO_HANDFUL = Array(8).fill({});

const askToRemove = askFirst(
  "Remove the set-up?",
  "The corners and the camera's settings are lost. Taught dice are kept.",
  "Remove",
  { type: "setup.forget" },
);
const askToDiscard = askFirst(
  "Cancel this set-up?",
  "The tray stays as it was before.",
  "Cancel it",
  { type: "activity.end", name: "setup" },
);

/** @param {PageState} state */
export function openTraySetup(state) {
  const { tray, setup } = state.parts.calibration;
  if (setup) openSteps();
  else if (tray) openPresentSetup();
  else beginSetup();
}

/** @param {{over?: boolean}} [options] Whether the dialogs that are open come back afterwards. */
export async function beginSetup({ over = false } = {}) {
  if (!(await send({ type: "setup.begin" }))) return;
  if (!over) closeAllDialogs();
  openSteps();
}

const openPresentSetup = defineDialog(({ parts }) => {
  const { tray } = parts.calibration;
  if (!tray) return null;
  return {
    title: TITLE,
    body: [
      h("p", "The tray is set up. ", describe(tray)),
      h("p.muted", "Set it up again when the camera, the tray or the lamp has moved."),
      foot(
        button("Remove the set-up", askToRemove, { class: "danger" }),
        button("Set up again", beginSetup, { class: "primary" }),
      ),
    ],
  };
});

/** @param {Tray} tray */
function describe({ die_px, settings }) {
  const locked = [
    settings.exposure_us !== null && "exposure",
    (settings.color_gains ?? settings.color_temperature) !== null && "white balance",
    settings.focus !== null && "focus",
  ].filter(Boolean);
  const held = locked.length
    ? `Locked: ${locked.join(", ")}.`
    : "This camera has no settings that can be locked.";
  return `A die is ${Math.round(die_px)} pixels wide. ${held}`;
}

const openSteps = activityDialog("setup", (state, setup) => {
  const { corners, mains_hz, trouble } = setup;
  /** @type {SetupDrag} */
  const draft = entered("corners") ?? { type: "setup.drag", corners, mains_hz };
  const [words, buttons] = step(state, setup, draft);
  return {
    title: TITLE,
    body: [
      h(
        "div.split.lopsided",
        picture(setup, draft),
        h("div.stack", progress(setup), ...words, trouble && notice("warning", trouble)),
      ),
      foot(
        h("p.muted.grow", { role: "status" }, setup.working && "Measuring…"),
        button("Cancel", askToDiscard, { class: "quiet" }),
        ...buttons,
      ),
    ],
  };
});

/** @param {SetupView} setup */
function progress(setup) {
  const steps = Object.entries(STEPS).map(([name, label]) =>
    h("li", { "aria-current": name === setup.step && "step" }, label),
  );
  return h("ol.activity-steps.muted.small.line", { "aria-label": "Steps" }, steps);
}

/** @param {PageState} state @param {SetupView} setup @param {SetupDrag} draft @returns {[Child[], Child[]]} */
function step(state, setup, draft) {
  /** @param {string} label @param {AnyCommand} command @param {string} [look] */
  function next(label, command, look = "primary") {
    const waiting = setup.working || Boolean(state.parts.demo?.busy);
    return button(label, () => send(command), {
      key: label,
      class: look,
      "aria-disabled": waiting,
    });
  }
  const say = (/** @type {string} */ heading, /** @type {string} */ text) =>
    h("div.group", h("h3", heading), h("p.muted", text));

  if (setup.step === "corners") {
    const choose = (/** @type {50 | 60} */ mains_hz) => enter("corners", { ...draft, mains_hz });
    return [
      [
        say("Mark the tray's floor", "Drag each dot to a corner. Dice outside are ignored."),
        setup.asks_mains && choice("Mains, against flicker", MAINS, draft.mains_hz, choose),
      ],
      [next("Next", { ...draft, type: "setup.corners" })],
    ];
  }
  if (setup.step === "paper") {
    return [
      [
        say("Lay white paper in the tray", "Use the light that you play by, and keep hands out."),
        demoHand(state, "Lay the paper", { type: "demo.paper", laid: true }),
      ],
      [
        next("Skip", { type: "setup.paper", skip: true }, "quiet"),
        next("Measure the paper", { type: "setup.paper", skip: false }),
      ],
    ];
  }
  if (!setup.measurement) {
    return [
      [
        say("Throw a handful of dice", "Take the paper out. Six or more, well spread, are best."),
        demoHand(state, "Throw a handful", { type: "demo.throw", dice: DEMO_HANDFUL }),
      ],
      [next("Measure the dice", { type: "setup.dice" })],
    ];
  }
  const { advice, dice, tray } = setup.measurement;
  return [
    [
      say(
        advice.length ? "What to improve" : "The picture is good",
        `Found ${countOfDice(dice)}. ${describe(tray)}`,
      ),
      advice.map((text) => notice("warning", text)),
    ],
    [next("Check again", { type: "setup.dice" }, ""), button("Save", save, { class: "primary" })],
  ];
}

async function save() {
  if (await send({ type: "setup.save" })) showToast("The tray is set up.");
}

/** @param {SetupView} setup @param {SetupDrag} draft */
function picture(setup, draft) {
  const placing = setup.step === "corners";
  const corners = placing ? draft.corners : setup.corners;
  const floor = `M${corners.join("L")}z`;
  return h(
    "div.activity-picture.view.exact",
    { vars: { ratio: setup.ratio } },
    livePicture(),
    h(
      "svg.floor",
      { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": true },
      h("path.beyond", { d: `M0,0H1V1H0z${floor}` }),
      h("path.outline", { d: floor }),
    ),
    placing && corners.map((_, index) => handle(draft, index)),
  );
}

/** @param {SetupDrag} draft @param {number} index */
function handle(draft, index) {
  const [x, y] = draft.corners[index];
  /** @param {Point} to */
  function move(to) {
    const corners = [...draft.corners];
    corners[index] = to;
    enter("corners", { ...draft, corners });
  }
  /** @typedef {PointerEvent & {currentTarget: HTMLElement}} Touch */
  return h("button.corner", {
    "aria-label": `${CORNER_NAMES[index]} corner: drag it, or use the arrow keys`,
    vars: { x, y },
    onpointerdown: (/** @type {Touch} */ event) =>
      event.currentTarget.setPointerCapture(event.pointerId),
    onpointermove(/** @type {Touch} */ event) {
      const { parentElement } = event.currentTarget;
      const held = event.currentTarget.hasPointerCapture(event.pointerId);
      if (held && parentElement) move(pointedAt(event, parentElement));
    },
    onkeydown: arrowKeys([x, y], move),
  });
}
