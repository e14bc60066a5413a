// Check my dice: throw about ten times, and say of each throw whether it was read rightly.

import { send } from "../core/actions.js";
import { address } from "../core/client.js";
import { h } from "../core/dom.js";
import { closeDialog, latest, openDialog, store } from "../core/store.js";
import { button, meter, notice } from "../parts/controls.js";
import { askFirst, foot } from "../parts/dialog.js";
import { livePicture } from "../parts/live-picture.js";
import { markedPicture } from "../table/tray.js";
import { activityDialog, demoHand, photosButton } from "./calibration.js";
import { missedDie } from "./missed-die.js";
import { dieCard, openTrialDie } from "./trial-die.js";
import { END, verdictBody } from "./trial-verdict.js";

/** @import { PageState, TrialThrowView, TrialView } from "../core/contract.js" */

const TITLE = "Check my dice";
const DEMO_HANDFUL = Array(5).fill({});
/** The picture is small, and more would hide the dice. */
const MOST_LABELS = 6;
/** How a die is outlined in the picture. */
const ROLES = /** @type {const} */ ({
  right: "hit",
  asked: "waiting",
  wrong: "lost",
  none: "ignored",
});

const askToEnd = askFirst(
  "End this check?",
  "There will be no verdict. Throws that you confirmed stay among the recorded throws.",
  "End it",
  END,
);

const openSteps = activityDialog("trial", (state, trial) => ({
  title: TITLE,
  body: [
    trial.trouble && notice("warning", trial.trouble),
    ...(trial.verdict ? verdictBody(trial.verdict).flat() : throwsBody(state, trial)),
  ],
}));

export const openTrial = () => openSteps({ type: "trial.begin" });

/** A banner, until somebody answers it. @param {PageState} state */
export function trialOffer(state) {
  if (!store.online || state.camera.state !== "ok" || !state.parts.calibration.offers_trial)
    return null;
  return h(
    "div.notice.offer.box.row.to-end",
    { role: "group", "aria-label": TITLE },
    h("p.roomy", "See in two minutes how well your dice are read."),
    button("Not now", () => send({ type: "trial.decline" }), { class: "quiet" }),
    button(TITLE, openTrial, { class: "primary" }),
  );
}

/** @param {PageState} state @param {TrialView} trial */
function throwsBody(state, trial) {
  const { confirmed, wanted, waiting } = trial;
  const progress = [
    confirmed < wanted ? `Throw ${confirmed + 1} of ${wanted}` : `Throw ${confirmed + 1}`,
    waiting > 1 && h("span.muted", ` · ${waiting - 1} more waiting`),
  ];
  const takeBack = () => send({ type: "trial.take_back" });
  const conclude = () => send({ type: "trial.conclude" });
  return [
    h(
      "div.row.trial-progress",
      h(
        "div.group.grow",
        h("h3", { role: "status" }, progress),
        meter(Math.min(1, confirmed / wanted)),
      ),
      confirmed > 0 && [
        button("Previous", takeBack, { key: "previous", class: "quiet" }),
        button("Verdict", conclude, { key: "verdict", class: confirmed >= wanted && "primary" }),
      ],
    ),
    ...(trial.throw ? toConfirm(trial.throw) : toThrow(state, trial)),
  ];
}

/** @param {PageState} state @param {TrialView} trial */
function toThrow(state, { confirmed }) {
  const working = state.camera.state === "ok";
  const end = confirmed > 0 ? askToEnd : () => send(END);
  return [
    h(
      "div.split.lopsided",
      { key: "to throw" },
      working && h("div.activity-picture.view.exact", livePicture()),
      h(
        "div.stack",
        h(
          "p",
          working
            ? "Pick up the dice that you play with, about five of any shape, and throw them."
            : "There is no camera, so add photos of your dice, taken from above.",
        ),
        h("p.muted", "You then say whether they were read rightly. Nothing counts in play."),
        demoHand(state, "Throw a handful", { type: "demo.throw", dice: DEMO_HANDFUL }),
        working && button("My throw was not noticed", () => send({ type: "trial.look" })),
        photosButton("trialPhoto"),
      ),
    ),
    foot(button("End the check", end, { class: "quiet" })),
  ];
}

/** @param {TrialThrowView} shown */
function toConfirm({ picture: { id: picture, size }, dice, unfinished }) {
  const marks = dice.map(({ box, shape, face, outcome }) => ({
    box,
    role: ROLES[outcome ?? "none"],
    ...(dice.length <= MOST_LABELS && { shape, label: face || "?" }),
  }));
  const confirm = () => send({ type: "trial.confirm", picture });
  return [
    h(
      "div.split.trial-throw",
      { key: picture },
      h(
        "div.stack",
        h(
          "div.view.exact",
          { vars: { ratio: size[0] / size[1] } },
          markedPicture(address("sceneJpeg", { id: picture }), size, marks),
        ),
        button("A die was missed", () => pointOutDie(picture)),
      ),
      h(
        "div.cards",
        { role: "group", "aria-label": "What was read" },
        dice.map((die) => dieCard(die, () => openTrialDie(picture, die.at))),
      ),
    ),
    foot(
      h("p.muted.grow", { role: "status" }, unfinished ?? "Tap any die that was misread."),
      button("Skip", () => send({ type: "trial.skip", picture }), { class: "quiet" }),
      button("Confirm", confirm, { class: !unfinished && "primary" }),
    ),
  ];
}

/** The die that is tapped must then be given its face. @param {string} id The throw's picture. */
function pointOutDie(id) {
  const shown = () => latest().parts.calibration.trial?.throw;
  const picker = missedDie(async (tap) => {
    const before = shown()?.dice.filter((die) => die.outcome) ?? [];
    if (!(await send(tap))) return;
    closeDialog(dialog);
    const added = shown()?.dice.find(
      ({ at, outcome }) => outcome && before.every((die) => die.at !== at),
    );
    if (added) openTrialDie(id, added.at);
  });
  const dialog = () => {
    const picture = shown()?.picture;
    if (picture?.id !== id) return null;
    return picker(picture, [button("Cancel", closeDialog)]);
  };
  openDialog(dialog);
}
