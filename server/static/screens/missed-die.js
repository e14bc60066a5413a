// Pointing out a die that the tray did not find, with a finger or with the keyboard.

import { send } from "../core/actions.js";
import { address } from "../core/client.js";
import { h } from "../core/dom.js";
import { redraw } from "../core/store.js";
import { foot } from "../parts/dialog.js";
import { markedPicture } from "../table/tray.js";
import { arrowKeys, pointedAt } from "./calibration.js";

/** @import { ActivityTap, SceneView } from "../core/contract.js" */
/** @import { Leaf } from "../core/dom.js" */
/** @import { Point } from "./calibration.js" */

/**
 * Gives the function that draws the dialog.
 * @param {(command: ActivityTap) => unknown} tapped
 */
export function missedDie(tapped = send) {
  /** Where the keyboard points. @type {Point} */
  let aim = [0.5, 0.5];
  /** @param {Point} to */
  function moveAim(to) {
    aim = to;
    redraw();
  }

  /** @param {SceneView} scene @param {Leaf[]} buttons */
  return ({ id, size, found }, buttons) => {
    const tapAt = (/** @type {Point} */ [x, y]) =>
      tapped({ type: "activity.tap", picture: id, x, y });
    /** @param {MouseEvent & {currentTarget: Element}} event */
    const onclick = (event) => tapAt(pointedAt(event, event.currentTarget));
    const [across, down] = aim.map((share) => Math.round(100 * share));
    const marks = found.map((box) => ({ box }));
    return {
      title: "Tap the die that was missed",
      wide: true,
      body: [
        h(
          "p.muted",
          "Tap the middle of its top face, or move the ring there with the arrow keys and press ",
          "Enter. Dice that were found have an outline.",
        ),
        h(
          "div.view.exact",
          { vars: { ratio: size[0] / size[1] } },
          markedPicture(address("sceneJpeg", { id }), size, marks),
          h("div.tappable", { onclick }),
          h("button.corner.aim", {
            "aria-label": `The die at ${across}% across and ${down}% down: move with the arrow keys`,
            autofocus: true,
            vars: { x: aim[0], y: aim[1] },
            onclick: () => tapAt(aim),
            onkeydown: arrowKeys(aim, moveAim),
          }),
        ),
        foot(buttons),
      ],
    };
  };
}
