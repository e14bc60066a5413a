// The page that stands in for the table while the journal cannot be opened.

import { call, RETRY_MS, refusal } from "./core/client.js";
import { h, patch } from "./core/dom.js";
import { form, notice, submit } from "./parts/controls.js";

let trouble = "";

/** Asks again and again, so that every device goes back to the table once one has restored it. */
async function follow() {
  try {
    draw(await call("recovery"));
  } catch (error) {
    // Only this page's server has that route.
    if (refusal(error).reason === "not-found") location.replace("/");
  }
  setTimeout(follow, RETRY_MS);
}

async function restore() {
  try {
    trouble = "";
    draw(await call("restore"));
  } catch (error) {
    const { reason, message } = refusal(error);
    trouble = reason === "offline" ? "" : message;
  }
}

/** @param {import("./core/contract.js").RecoveryView} view */
function draw({ title, paragraphs, button, restarting }) {
  patch(
    /** @type {Element} */ (document.getElementById("page")),
    h("h1", title),
    paragraphs.map((text) => h("p", text)),
    restarting
      ? h("p.muted", { role: "status" }, "Charmtray is starting again…")
      : form(restore, trouble && notice("warning", trouble), submit(button)),
  );
}

follow();
