// The page that stands in for the table while the journal cannot be opened.

import { h, patch } from "./core/dom.js";
import { RETRY_MS, RequestError, request } from "./core/http.js";
import { form, notice, submit } from "./parts/controls.js";

const PATH = "/ui/recovery";

let refusal = "";

/** Asks again and again, so that every device goes back to the table once one has restored it. */
async function follow() {
  try {
    draw(await request(PATH));
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    // Only this page's server has that route.
    if (error.reason === "not-found") location.replace("/");
  }
  setTimeout(follow, RETRY_MS);
}

async function restore() {
  try {
    refusal = "";
    draw(await request(PATH, {}));
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    refusal = error.reason === "offline" ? "" : error.message;
  }
}

/** @param {{title: string, paragraphs: string[], button: string, restarting: boolean}} view */
function draw({ title, paragraphs, button, restarting }) {
  patch(
    /** @type {Element} */ (document.getElementById("page")),
    h("h1", null, title),
    paragraphs.map((text) => h("p", null, text)),
    restarting
      ? h("p.muted", { role: "status" }, "Charmtray is starting again…")
      : form(restore, refusal && notice("warning", refusal), submit(button)),
  );
}

follow();
