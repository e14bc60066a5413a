// Joining by https, which a phone needs to be the camera and a tablet needs to stay awake.

import { h } from "../core/dom.js";
import { query } from "../core/query.js";
import { openDialog } from "../core/store.js";

/** @import { HttpsLinks, PageState } from "../core/contract.js" */
/** @import { Child } from "../core/dom.js" */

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

/** Closes by itself once a phone has become the camera. @param {boolean} [hasOne] Whether one is already. */
export function openPhoneSteps(hasOne = false) {
  const steps = linkAndSteps(
    "phone",
    "Allow the camera.",
    "Stand the phone over the tray, looking straight down, and plug it in. Give it 20 cm at least, or it cannot focus.",
  );
  openDialog((state) =>
    phoneWorks(state) && !hasOne ? null : { title: "Use a phone", wide: true, body: steps() },
  );
}

export function openAwakeSteps() {
  const steps = linkAndSteps("tablet", "The screen now stays on while that page is in front.");
  openDialog(() => ({ title: "Keep a screen on", wide: true, body: steps() }));
}

/** @param {keyof HttpsLinks} device @param {...Child} lastSteps */
function linkAndSteps(device, ...lastSteps) {
  return () => {
    const value = query("httpsLinks");
    if (!value) return null;
    const { link, qr_code } = value[device];
    // A page that is secure already, as on the machine itself, has no warning to pass.
    const here = device === "phone" && isSecureContext ? "/phone" : link;
    return h(
      "div.link-steps.split",
      h("img.qr", { src: qr_code, alt: `QR code of ${link}` }),
      h(
        "div.stack",
        h(
          "ol.stack.compact",
          [SCAN, WARNING, ...lastSteps].map((step) => h("li", step)),
        ),
        h("a.button.quiet", { href: here }, "Open it on this device"),
      ),
    );
  };
}
