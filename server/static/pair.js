// The pairing page, for a device that came without the link.

import { call, refusal } from "./core/client.js";
import { h, patch } from "./core/dom.js";
import { bind, form, notice, submit, textField } from "./parts/controls.js";
import { dieFace } from "./parts/die.js";

/** Why the server turned a link away. */
const LINK_ERRORS = new Map([
  ["wrong", "That link does not carry this table's code. Type the code, or scan a fresh link."],
  ["wait", "There were too many wrong codes. Wait a minute, then try again."],
]);

const CAMERA_UNPAIRED =
  "This phone cannot be the camera until it has the present table code. Type it, or scan the QR code under Camera on the tablet.";

const query = new URLSearchParams(location.search);
// Any page that is turned away comes here, and does not say which it was.
const isCamera = query.get("to") === "phone" || document.referrer.endsWith("/phone");

const guess = { code: "" };
let error = LINK_ERRORS.get(query.get("error") ?? "");

async function join() {
  try {
    await call("pairByCode", guess);
    location.replace(isCamera ? "/phone" : "/");
  } catch (failure) {
    error = refusal(failure).message;
    draw();
  }
}

function draw() {
  patch(
    /** @type {Element} */ (document.getElementById("page")),
    dieFace({ face: "charm" }),
    h("h1", "Join the table"),
    isCamera && notice("info", CAMERA_UNPAIRED),
    form(
      join,
      textField("Table code", ...bind(guess, "code"), {
        class: "code",
        required: true,
        autofocus: true,
        autocapitalize: "characters",
        spellcheck: "false",
      }),
      error && notice("warning", error),
      submit("Join"),
    ),
    h(
      "p.muted",
      "The code is printed where Charmtray was started. A device that has already joined shows it under Menu, Add a device. On a Pi, “sudo charmtray doctor” shows it.",
    ),
  );
}

draw();
