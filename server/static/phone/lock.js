// Stops a phone's focus, exposure and white balance from hunting, as far as its browser allows.

/** @import { PhoneReport } from "../core/contract.js" */
/** @typedef {PhoneReport["locked"][number]} Automatic */

/** Each automatic's switch, and the settings that hold what it found. @type {[Automatic, string, string[]][]} */
const AUTOMATICS = [
  ["focus", "focusMode", ["focusDistance"]],
  ["exposure", "exposureMode", ["exposureTime", "iso"]],
  ["white balance", "whiteBalanceMode", ["colorTemperature"]],
];
const SETTLING_MS = 600;
const LOOK_PX = 320;
/** Brightness, color and sharpness wander by less than this in a steady scene. */
const SAME_LOOK_SHARE = 0.15;

/**
 * Phones may report a stale value while an automatic is on, and fixing that would spoil the
 * picture. So each part stays fixed only if the picture stays as it was.
 * @param {MediaStreamTrack} track @param {HTMLVideoElement} video Shows the track.
 * @returns {Promise<Automatic[]>} What is now fixed.
 */
export async function lockCamera(track, video) {
  /** @type {Record<string, any>} */
  const offered = track.getCapabilities?.() ?? {};
  const settings = () => /** @type {Record<string, any>} */ (track.getSettings());
  /** @param {object} wanted */
  async function apply(wanted) {
    await track.applyConstraints({ advanced: [wanted] }).catch(() => {});
    await new Promise((resolve) => setTimeout(resolve, SETTLING_MS));
  }

  /** @type {Automatic[]} */
  const locked = [];
  for (const [name, mode, values] of AUTOMATICS) {
    if (!offered[mode]?.includes("manual")) continue;
    const before = look(video);
    const found = values.map((value) => [value, settings()[value]]).filter(([, each]) => each);
    await apply({ [mode]: "manual", ...Object.fromEntries(found) });
    const same = look(video).every(
      (level, index) => Math.abs(level - before[index]) <= SAME_LOOK_SHARE * before[index],
    );
    if (same && settings()[mode] === "manual") locked.push(name);
    else await apply({ [mode]: "continuous" });
  }
  return locked;
}

/** The sums of the picture's red, green and blue, and of its edges. @param {HTMLVideoElement} video */
function look(video) {
  const canvas = Object.assign(document.createElement("canvas"), {
    width: LOOK_PX,
    height: LOOK_PX,
  });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.drawImage(video, 0, 0, LOOK_PX, LOOK_PX);
  const { data } = context.getImageData(0, 0, LOOK_PX, LOOK_PX);
  const sums = [0, 0, 0, 0];
  for (let at = 4; at < data.length; at += 4) {
    for (const channel of [0, 1, 2]) sums[channel] += data[at + channel];
    sums[3] += (data[at + 1] - data[at - 3]) ** 2;
  }
  return [...sums.slice(0, 3), Math.sqrt(sums[3])];
}
