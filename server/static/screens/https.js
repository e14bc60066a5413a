// Joining by https, which a phone needs to be the camera and a tablet needs to stay awake.

import { h } from "../core/dom.js";
import { query } from "../core/query.js";
import { openDialog } from "../core/store.js";

/** @import { HttpsLinks, PageState } from "../core/contract.js" */

const SCAN = "Scan this with the Camera app, on the same Wi-Fi.";
const WARNING = [
  "The browser warns that the connection is not private, because Charmtray made its own ",
  "certificate. In Chrome, tap ",
  h("strong", "Advanced"),
  ", then ",
  h("strong", "Proceed"),
  ". In Safari, tap ",
  h("strong", "Show Details"),
  ", then ",
  h("strong", "visit this website"),
  ".",
];

/** @param {PageState} state */
const phoneWorks = ({ parts, camera }) =>
  parts.camera?.chosen === "browser" && camera.state === "ok";

const PHONE_STEPS = [
  "Allow the camera.",
  "Stand the phone over the tray, looking straight down, and plug it in. Give it 20 cm at least, or it cannot focus.",
];
const TABLET_STEPS = ["The screen now stays on while that page is in front."];

/** Closes by itself once a phone has become the camera. @param {boolean} [hasOne] Whether one is already. */
export function openPhoneSteps(hasOne = false) {
  openDialog((state) =>
    phoneWorks(state) && !hasOne ? null : linkAndSteps("Use a phone", "phone", PHONE_STEPS),
  );
}

export function openAwakeSteps() {
  openDialog(() => linkAndSteps("Keep a screen on", "tablet", TABLET_STEPS));
}

/** @param {string} title @param {keyof HttpsLinks} device @param {string[]} lastSteps */
function linkAndSteps(title, device, lastSteps) {
  const qr = query("httpsLinks")?.[device];
  if (!qr) return { title, wide: true, body: null };
  // A page that is secure already, as on the machine itself, has no warning to pass.
  const here = device === "phone" && isSecureContext ? "/phone" : qr.link;
  const steps = [SCAN, WARNING, ...lastSteps].map((step) => h("li", step));
  const body = h(
    "div.link-steps.split",
    h("img.qr", { src: qr.qr_code, alt: `QR code of ${qr.link}` }),
    h(
      "div.stack",
      h("ol.stack.compact", steps),
      h("a.button.quiet", { href: here }, "Open it on this device"),
    ),
  );
  return { title, wide: true, body };
}
