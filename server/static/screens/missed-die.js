// In a lesson, pointing out a die that the tray did not find.

import { send } from "../core/actions.js";
import { address } from "../core/client.js";
import { h } from "../core/dom.js";
import { closeDialog, openDialog, redraw } from "../core/store.js";
import { button, chip } from "../parts/controls.js";
import { foot } from "../parts/dialog.js";
import { livePicture } from "../parts/live-picture.js";
import { markedPicture } from "../table/tray.js";
import { calibrationOf } from "./calibration.js";

/** @import { SceneView } from "../core/contract.js" */

export function openMissedDie() {
  let live = false;
  openDialog((state) => {
    const { lesson } = calibrationOf(state);
    if (!lesson) return null;
    // A throw in which nothing was found leaves no picture, so the tray itself can be tapped.
    const scene = live ? null : lesson.picture;
    /** @param {MouseEvent & {currentTarget: Element}} event */
    async function onclick(event) {
      const place = placeInPicture(event);
      if (!place || !(await send({ type: "lesson.tap", picture: scene?.id ?? null, ...place })))
        return;
      live = false;
      redraw();
    }
    const showLive = (/** @type {boolean} */ on) => {
      live = on;
    };
    const vars = { ratio: scene?.ratio ?? 4 / 3 };
    return {
      title: "Tap the die that was missed",
      wide: true,
      body: [
        h("p.muted", "Tap the middle of its top face. Dice that were found have an outline."),
        h("div.view.tappable", { onclick, vars }, scene ? outlined(scene) : livePicture()),
        foot(
          h("p.refused.grow", { role: "status" }, lesson.trouble),
          lesson.picture && state.camera.state === "ok" && chip("The tray, live", live, showLive),
          button("Done", closeDialog, { class: "primary" }),
        ),
      ],
    };
  });
}

/** @param {SceneView} scene */
function outlined({ id, ratio, found }) {
  const marks = found.map(([left, top, right, bottom]) => ({
    box: [left * ratio, top, right * ratio, bottom],
  }));
  return markedPicture(address("lessonJpeg", { id }), [ratio, 1], marks);
}

/** As shares of the picture, which need not fill its frame. @param {MouseEvent & {currentTarget: Element}} event */
function placeInPicture({ currentTarget, clientX, clientY }) {
  const image = currentTarget.querySelector("img");
  if (!image) return null;
  const frame = image.getBoundingClientRect();
  const ratio = image.naturalWidth / image.naturalHeight;
  const width = Math.min(frame.width, frame.height * ratio);
  const x = 0.5 + (clientX - frame.left - frame.width / 2) / width;
  const y = 0.5 + ((clientY - frame.top - frame.height / 2) * ratio) / width;
  return Math.min(x, y) >= 0 && Math.max(x, y) <= 1 ? { x, y } : null;
}
