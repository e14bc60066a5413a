// Posts what a video element shows to the tray, one JPEG at a time.

import { address, randomId } from "../core/client.js";

/** 1280 x 960 and a little more. A die is then about 90 pixels wide. */
const MOST_PIXELS = 1_300_000;
const JPEG_QUALITY = 0.85;
/** Twice as many frames find no more rolls, and leave an old phone or a Pi no time to spare. */
const INTERVAL_MS = 1000 / 15;
/** A frame that is this near to its turn is sent. */
const EARLY_MS = INTERVAL_MS / 4;
/** One frame is encoded while another travels. Any more would only queue and grow stale. */
const MOST_UNDER_WAY = 2;
const FRAME_TIMEOUT_MS = 2000;
const RETRY_MS = 1000;

const UNREACHABLE = "The tray does not answer. Check the Wi-Fi; this page keeps trying.";

export class FrameSender {
  /** How many frames the camera has given, and how many of them the tray has taken. */
  seen = 0;
  taken = 0;
  /** Why the tray did not take the last frame. @type {{error: string, reason: string} | null} */
  refusal = null;

  #video;
  #canvas = document.createElement("canvas");
  #phone = randomId();
  #run = 0;
  #underWay = 0;
  #nextAt = 0;
  #callback = 0;

  /** @param {HTMLVideoElement} video */
  constructor(video) {
    this.#video = video;
  }

  /** Begins a run. The tray compares no picture with one from an earlier run. */
  start() {
    this.stop();
    this.#run += 1;
    /** @type {VideoFrameRequestCallback} */
    const onFrame = (now, frame) => {
      this.#callback = this.#video.requestVideoFrameCallback(onFrame);
      this.seen += 1;
      const takenAt = frame.captureTime ?? now;
      const due = takenAt >= this.#nextAt - EARLY_MS;
      if (due && this.#underWay < MOST_UNDER_WAY) this.#send(takenAt);
    };
    this.#callback = this.#video.requestVideoFrameCallback(onFrame);
  }

  stop() {
    this.#video.cancelVideoFrameCallback(this.#callback);
  }

  /** @param {number} takenAt */
  async #send(takenAt) {
    // From its turn rather than its time, so that a camera of any rate gives 15 a second.
    this.#nextAt = Math.max(this.#nextAt, takenAt - INTERVAL_MS / 2) + INTERVAL_MS;
    const label = { phone: this.#phone, run: this.#run, taken_ms: Math.round(takenAt) };
    const path = address("phoneFrame", label);
    const body = this.#jpeg();
    const abort = new AbortController();
    const timer = setTimeout(() => abort.abort(), FRAME_TIMEOUT_MS);
    this.#underWay += 1;
    try {
      const answer = await fetch(path, { method: "POST", body, signal: abort.signal });
      this.refusal = answer.ok ? null : await answer.json();
      if (answer.ok) this.taken += 1;
      else this.#nextAt = performance.now() + RETRY_MS;
    } catch {
      this.refusal = { error: UNREACHABLE, reason: "offline" };
    } finally {
      clearTimeout(timer);
      this.#underWay -= 1;
    }
  }

  /** Not by `toBlob`, which Chromium puts off until the page is idle. */
  #jpeg() {
    const { videoWidth, videoHeight } = this.#video;
    const canvas = this.#canvas;
    const scale = Math.min(1, Math.sqrt(MOST_PIXELS / (videoWidth * videoHeight)));
    const [width, height] = [Math.round(videoWidth * scale), Math.round(videoHeight * scale)];
    // Setting even the same size makes a new canvas.
    if (canvas.width !== width) canvas.width = width;
    if (canvas.height !== height) canvas.height = height;
    canvas.getContext("2d", { alpha: false })?.drawImage(this.#video, 0, 0, width, height);
    const text = atob(canvas.toDataURL("image/jpeg", JPEG_QUALITY).split(",")[1]);
    const bytes = new Uint8Array(text.length);
    for (let index = 0; index < text.length; index += 1) bytes[index] = text.charCodeAt(index);
    return bytes;
  }
}
