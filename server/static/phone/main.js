// The page that makes a phone the tray's camera.

import { enter } from "../core/actions.js";
import { call } from "../core/client.js";
import { h, patch } from "../core/dom.js";
import { keep, recall } from "../core/storage.js";
import { askToStayAwake, isKeptAwake, keepAwake } from "../core/wake-lock.js";
import { button, dropdown, group, notice } from "../parts/controls.js";
import { FrameSender } from "./frames.js";
import { lockCamera } from "./lock.js";

/** @import { PhoneReport } from "../core/contract.js" */

/** The camera's whole view: most sensors are 4:3. */
const WANTED = { width: 1280, height: 960, frameRate: 30, resizeMode: "none" };
const LENS = "lens";
const TICK_MS = 1000;
/** A camera that has given nothing for so many ticks is started again. */
const STALLED_TICKS = 3;
/** Throws get missed below this many frames a second, taken over so many ticks. */
const SLOW_FPS = 11;
const RATE_TICKS = 5;
const LOW_BATTERY_SHARE = 0.15;

const NO_CAMERA = "The camera will not start. Close any other app that is using it.";
const NOT_ALLOWED = "Allow this page to use the camera, in the browser's settings for this site.";
const NOT_SECURE = "Browsers lend their camera only over https. Scan the QR code under Camera.";
const TOO_OLD = "This browser is too old to be the camera. Update it, or try another.";

const video = /** @type {HTMLVideoElement} */ (document.querySelector("video"));
const sender = new FrameSender(video);

/**
 * The camera since it was last started. `taken` holds the sender's count at the latest ticks.
 * @typedef {{track?: MediaStreamTrack, seen: number, stalled: number, taken: number[], locked?: PhoneReport["locked"]}} Run
 * @type {Run}
 */
let run = freshRun();
/** @type {string | null} */
let trouble = null;
/** @type {MediaDeviceInfo[]} */
let lenses = [];
/** @type {{charging: boolean, level: number} | undefined} */
let battery;
// A browser that reloads an old tab must not take the camera from another.
const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (
  performance.getEntriesByType("navigation")
);
let wantsToBeChosen = arrival?.type === "navigate";

/** @returns {Run} */
function freshRun() {
  return { seen: sender.seen, stalled: 0, taken: [] };
}

/** After a sleep, a turn or a fault alike. Also hands focus and exposure back to the automatics. */
async function restart() {
  sender.stop();
  run.track?.stop();
  run = freshRun();
  const mine = run;
  if (document.hidden) return;
  try {
    const stream = await openLens();
    [mine.track] = stream.getVideoTracks();
    if (mine !== run) return mine.track.stop();
    video.srcObject = stream;
    await video.play();
    trouble = null;
    sender.start();
    if (wantsToBeChosen) enter("camera", { type: "camera.choose", id: "browser" });
    wantsToBeChosen = false;
    // They have names only once the camera is allowed.
    const devices = await navigator.mediaDevices.enumerateDevices();
    lenses = devices.filter(({ kind }) => kind === "videoinput");
  } catch (error) {
    if (mine !== run) return;
    mine.stalled = 0;
    trouble = /** @type {Error} */ (error).name === "NotAllowedError" ? NOT_ALLOWED : NO_CAMERA;
  }
  draw();
}

/** The one that was chosen, if it opens. Otherwise the browser picks any on the back. */
async function openLens() {
  const open = (/** @type {MediaTrackConstraints} */ which) =>
    navigator.mediaDevices.getUserMedia({ video: { ...WANTED, ...which } });
  const any = () => open({ facingMode: "environment" });
  const chosen = recall(LENS, "localStorage");
  return chosen ? open({ deviceId: { exact: chosen } }).catch(any) : any();
}

function lensChoice() {
  if (lenses.length < 2) return null;
  const options = lenses.map(({ deviceId, label }, index) => ({
    value: deviceId,
    label: label || `Camera ${index + 1}`,
  }));
  function choose(/** @type {string | undefined} */ deviceId) {
    keep(LENS, deviceId, "localStorage");
    restart();
  }
  const inUse = run.track?.getSettings().deviceId;
  return group(
    "If the dice are blurred, try another lens",
    dropdown("Lens", options, inUse, choose),
  );
}

/** iOS grants a first wake lock only within a tap, and only a control tells the page of one. */
function awakeChoice() {
  if (!navigator.wakeLock) return notice("info", "Switch Auto-Lock off, or the screen will sleep.");
  return [
    button("Keep the screen on", () => askToStayAwake().then(() => draw()), { class: "primary" }),
    h("p.muted", "If that button stays, switch Low Power Mode or Auto-Lock off."),
  ];
}

function tick() {
  if (document.hidden) return;
  if (sender.refusal?.reason === "unpaired") return location.replace("/pair?to=phone");
  // Asking again for a camera that was refused would be nagging.
  const expected = run.track || trouble === NO_CAMERA;
  run.stalled = expected && run.seen === sender.seen ? run.stalled + 1 : 0;
  run.seen = sender.seen;
  run.taken = sender.refusal ? [] : [...run.taken, sender.taken].slice(-RATE_TICKS - 1);
  if (run.stalled >= STALLED_TICKS) restart();
  else if (isSending()) report(run);
  draw();
}

const isSending = () => run.taken.length > 1 && run.taken[0] < sender.taken;

function framesPerSecond() {
  const seconds = ((run.taken.length - 1) * TICK_MS) / 1000;
  return Math.round((run.taken[run.taken.length - 1] - run.taken[0]) / seconds);
}

/** @param {Run} reported */
async function report(reported) {
  /** @type {PhoneReport} */
  const state = {
    slow: reported.taken.length > RATE_TICKS && framesPerSecond() < SLOW_FPS,
    low_battery: Boolean(battery && !battery.charging && battery.level < LOW_BATTERY_SHARE),
    kept_awake: isKeptAwake(),
    locked: reported.locked ?? [],
  };
  const orders = await call("phoneReport", state).catch(() => null);
  if (orders?.lock && reported === run && reported.track && !reported.locked) {
    reported.locked = [];
    reported.locked = await lockCamera(reported.track, video);
  }
}

function takeOver() {
  wantsToBeChosen = true;
  restart();
}

function status() {
  if (trouble) return [notice("warning", trouble), button("Try again", takeOver)];
  if (sender.refusal?.reason === "not-chosen") {
    return [
      notice("info", sender.refusal.error),
      button("Use this phone", takeOver, { class: "primary" }),
    ];
  }
  if (sender.refusal) return notice("warning", sender.refusal.error);
  if (!isSending()) return [h("h1.big", "Starting the camera…"), lensChoice()];
  const locked = run.locked?.length ? ` Locked: ${run.locked.join(", ")}.` : "";
  return [
    h("h1.big", "This phone is the camera"),
    h(
      "p",
      "Stand it at least 20 cm over the tray, looking straight down. Leave this page in front.",
    ),
    h("p.muted", `Pictures a second: ${framesPerSecond()}.${locked}`),
    !isKeptAwake() && awakeChoice(),
    lensChoice(),
    locked && button("Focus again", restart),
  ];
}

/** @param {import("../core/dom.js").Child} [content] */
function draw(content = status()) {
  patch(/** @type {Element} */ (document.getElementById("status")), content);
}

if (!navigator.mediaDevices || !video.requestVideoFrameCallback) {
  draw(notice("warning", isSecureContext ? TOO_OLD : NOT_SECURE));
} else {
  keepAwake();
  /** @type {any} */ (navigator).getBattery?.().then((/** @type {typeof battery} */ found) => {
    battery = found;
  });
  document.addEventListener("visibilitychange", restart);
  // iOS has `screen.orientation` only from 16.4.
  if (screen.orientation) screen.orientation.addEventListener("change", restart);
  else addEventListener("orientationchange", restart);
  setInterval(tick, TICK_MS);
  draw();
  restart();
}
