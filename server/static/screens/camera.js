// The Camera screen: what the camera sees, which camera that is, and all that is done with it.

import { send, sendAndClose } from "../core/actions.js";
import { h } from "../core/dom.js";
import { query } from "../core/query.js";
import { openDialog } from "../core/store.js";
import { addressForm } from "../parts/address-form.js";
import { button, chip, choice, group, notice, submit } from "../parts/controls.js";
import { foot } from "../parts/dialog.js";
import { icon } from "../parts/icons.js";
import { livePicture } from "../parts/live-picture.js";
import { openFixtures } from "./fixtures.js";
import { openPhoneSteps } from "./https.js";
import { openTraySetup } from "./tray-setup.js";

/** @import { PageState, PhoneReport } from "../core/contract.js" */

const PHONE = "browser";
const DEMO = "demo";
const STREAM = "stream";

/** @type {Record<PageState["camera"]["state"], string>} */
const CONDITIONS = {
  starting: "starting",
  ok: "",
  none: "",
  failed: "not working",
  ended: "ended",
};

const capitalized = (/** @type {string} */ name) => name[0].toUpperCase() + name.slice(1);
const use = (/** @type {string} */ id) => send({ type: "camera.choose", id });
const mirror = (/** @type {boolean} */ on) => send({ type: "camera.mirror", on });

export function openCamera() {
  let looks = 0;

  openDialog((state) => {
    const { camera } = state;
    const chosen = state.parts.camera;
    const offered = query("cameras", undefined, [
      looks,
      chosen?.chosen,
      chosen?.chosen === STREAM && camera.name,
    ]);
    const working = camera.state === "ok";
    return {
      title: "Camera",
      wide: true,
      body: h(
        "div.split.camera-screen",
        h(
          "div.stack",
          { key: "picture" },
          h("div.view", icon("camera"), working && livePicture()),
          cameraLine(state),
          camera.message && notice(camera.state === "failed" ? "warning" : "info", camera.message),
          chosen?.phone && h("p.muted", phoneFacts(chosen.phone)),
        ),
        h(
          "div.stack",
          { key: "controls" },
          offered && chosen && cameraChoice(offered, chosen.chosen, working),
          h(
            "div.row",
            button("Look again", () => looks++, { class: "quiet", icon: "repeat" }),
            button("Network camera", openStream, { class: "quiet", icon: "plus" }),
            chosen && chosen.mirrored !== null && chip("Mirror", chosen.mirrored, mirror),
          ),
          group(
            "Tray",
            button("Set up the tray", () => openTraySetup(state), { icon: "expand" }),
            button("Recorded throws", openFixtures, { icon: "download" }),
          ),
        ),
      ),
    };
  });
}

/** @param {Record<string, string>} cameras Their names, by id. @param {string} chosen @param {boolean} working */
function cameraChoice(cameras, chosen, working) {
  return choice(
    "Use",
    Object.entries(cameras).map(([id, name]) => ({
      value: id,
      label: id === PHONE ? "A phone" : capitalized(name),
    })),
    chosen,
    // The camera in use plays on until a phone is ready, and the phone then takes over by itself.
    (id) => (id === PHONE ? openPhoneSteps(chosen === PHONE && working) : use(id)),
  );
}

function openStream() {
  const give = (/** @type {string} */ address) => sendAndClose({ type: "camera.stream", address });
  const newStream = addressForm("The stream's address", give, { autofocus: true });
  const hint =
    "Give it like http://192.168.1.50:81/stream, or rtsp://USER:PASSWORD@192.168.1.60/live. " +
    "The tray keeps it, and shows only its host and port from then on.";
  openDialog(() => ({
    title: "Network camera",
    body: newStream(h("p.muted", hint), foot(submit("Use it"))),
  }));
}

/** @param {PhoneReport} phone */
function phoneFacts({ locked, kept_awake }) {
  return [
    locked.length > 0 ? `Locked: ${locked.join(", ")}. ` : "Focus and exposure are automatic. ",
    kept_awake ? "Its screen is kept on." : "Its screen may go to sleep: switch Auto-Lock off.",
  ];
}

/** The camera's name and condition. @param {PageState} state */
export function cameraLine({ camera }) {
  const name = camera.traits.simulated ? "Demo tray, simulated" : capitalized(camera.name);
  const words = [name, CONDITIONS[camera.state]].filter(Boolean).join(": ");
  return h("p.camera.muted.small", { class: camera.state }, words);
}

/**
 * A laptop's own webcam is found first, and shows a face. Until a camera has seen a die, and while
 * a phone is waited for, the other ways are one tap away.
 * @param {PageState} state
 */
export function otherCameras(state) {
  const chosen = state.parts.camera;
  const awaitsPhone = chosen?.chosen === PHONE && state.camera.state !== "ok";
  if (!chosen?.untried && !awaitsPhone) return null;
  const hasPhone = chosen.chosen === PHONE && !awaitsPhone;
  return h(
    "div.other-cameras.row.small",
    { role: "group", "aria-label": "Other cameras" },
    button("Try the demo tray", () => use(DEMO), { key: DEMO }),
    !hasPhone && button("Use a phone", () => openPhoneSteps(), { key: PHONE }),
  );
}
