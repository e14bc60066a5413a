import { ignoreDoubleTaps } from "./core/actions.js";
import { patch } from "./core/dom.js";
import { drawWith, onState, receive, store } from "./core/store.js";
import { follow } from "./core/stream.js";
import { dialogsAndToast } from "./parts/dialog.js";
import { applyTheme } from "./screens/settings.js";
import { startSpeech } from "./screens/speech.js";
import { page, waitingPage } from "./table/page.js";
import { announcement } from "./table/stage.js";

const pageRoot = /** @type {Element} */ (document.getElementById("page"));
const dialogRoot = /** @type {Element} */ (document.getElementById("dialogs"));

let scheduled = false;

function draw() {
  scheduled = false;
  const { state } = store;
  if (state) document.documentElement.dataset.game = state.table.game;
  patch(pageRoot, state ? page(state) : waitingPage());
  patch(dialogRoot, state && dialogsAndToast(state));
}

/** Never draws in the middle of drawing, as when removing a focused input fires its `change`. */
function drawSoon() {
  if (!scheduled) queueMicrotask(draw);
  scheduled = true;
}

/** @param {boolean} online */
function showStatus(online) {
  store.online = online;
  drawSoon();
}

/**
 * On a phone the buttons that throw lie below the outcome, which would come unseen. So would a
 * question that lies below many dice, while play waits for its answer.
 * @type {Parameters<typeof onState>[0]}
 */
function revealNews({ table }, previous) {
  if (!previous || announcement(table) === announcement(previous.table)) return;
  scrollTo(0, 0);
  document.querySelector(".stage")?.scrollTo(0, 0);
  requestAnimationFrame(() =>
    document.querySelector(".stage .question.blocking")?.scrollIntoView({ block: "nearest" }),
  );
}

drawWith(drawSoon);
onState(revealNews);
for (const type of ["click", "input", "change", "submit"]) addEventListener(type, drawSoon);
ignoreDoubleTaps();
applyTheme();
startSpeech();
draw();
follow("/ui/events", receive, showStatus, "/ui/state");
