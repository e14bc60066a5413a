// The tray's picture with each die marked, and the other ways to throw.

import { sendPhoto } from "../core/actions.js";
import { address } from "../core/client.js";
import { h } from "../core/dom.js";
import { button, fileButton } from "../parts/controls.js";
import { SHAPES } from "../parts/die.js";
import { icon } from "../parts/icons.js";
import { livePicture } from "../parts/live-picture.js";
import { cameraLine, otherCameras } from "../screens/camera.js";
import { openCorrection } from "../screens/correction.js";
import { demoButtons } from "../screens/demo.js";
import { openTypedDice } from "../screens/typed-dice.js";
import { labelSides } from "./labels.js";

/** @import { Mark, PageState, Shape } from "../core/contract.js" */

/** @param {PageState} state */
export function tray(state) {
  return h(
    "section.tray",
    { "aria-label": "The tray" },
    h("div.view", trayView(state), otherCameras(state)),
    h(
      "div.tray-tools",
      cameraLine(state),
      demoButtons(state),
      button("Type dice", openTypedDice, { key: "type", icon: "keys" }),
      fileButton("camera", "Photo", sendPhoto, { accept: "image/*", capture: "environment" }),
    ),
  );
}

/** @param {PageState} state */
function trayView({ table, camera, moving: seenMoving, parts }) {
  const working = camera.state === "ok";
  const moving = working && (seenMoving || Boolean(parts.demo?.busy));
  const { picture_id: id, picture_size: size, marks } = table;
  return [
    icon("camera"),
    id && size && markedPicture(address("rollJpeg", { roll: id }), size, marks),
    working && (moving || !id) && livePicture({ lively: moving }),
  ];
}

/**
 * @param {string} url @param {[number, number]} size In the marks' units.
 * @param {({box: number[], shape?: Shape} & Partial<Omit<Mark, "box">>)[]} marks
 */
export function markedPicture(url, [width, height], marks) {
  const labelled = marks.map(({ box, shape = "d6", label }) => ({
    box,
    text: shape === "d6" ? label : `${shape}: ${label}`,
  }));
  const sides = labelSides(labelled, [width, height]);

  /** @param {typeof marks[0]} mark @param {number} index */
  function marker({ box: [left, top, right, bottom], shape = "d6", role, die }, index) {
    const vars = {
      x: (left + right) / 2 / width,
      y: (top + bottom) / 2 / height,
      width: (right - left) / width,
      height: (bottom - top) / height,
    };
    const other = SHAPES[shape];
    const { text } = labelled[index];
    const children = [
      other && h("svg", { viewBox: "0 0 100 100" }, h("path", { d: other.outline })),
      sides[index] && h("span", { class: sides[index] }, text),
    ];
    const props = { class: [role, other && "shaped"], vars };
    if (!die) return h("span.mark", props, children);
    const onclick = () => openCorrection(die);
    return h(
      "button.mark",
      { ...props, "aria-label": `In the picture: ${text}`, onclick },
      children,
    );
  }
  return h(
    "div.picture",
    { key: url, vars: { ratio: width / height } },
    h("img", { src: url, alt: "The tray at this roll" }),
    marks.map(marker),
  );
}
