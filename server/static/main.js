import { finishUnanswered } from "./core/actions.js";
import { addStepsForDialogs, closeDialogsOnBack } from "./core/back.js";
import { address, call } from "./core/client.js";
import { patch } from "./core/dom.js";
import { prefers } from "./core/storage.js";
import { drawWith, onState, receive, redraw, showToast, store } from "./core/store.js";
import { follow } from "./core/stream.js";
import { ignoreDoubleTaps, shieldNewControls } from "./core/taps.js";
import { keepAwake } from "./core/wake-lock.js";
import { dialogsAndToast } from "./parts/dialog.js";
import { useLooks } from "./parts/die.js";
import { guardDownloads } from "./parts/downloads.js";
import { trackForms } from "./parts/drafts.js";
import { trackActivity } from "./screens/calibration.js";
import { takeLinkedSeat } from "./screens/seats.js";
import { startSpeech } from "./screens/speech.js";
import { page, waitingPage } from "./table/page.js";
import { announcement } from "./table/stage.js";

const pageRoot = /** @type {Element} */ (document.getElementById("page"));
const dialogRoot = /** @type {Element} */ (document.getElementById("dialogs"));

/** What the stage said when it was last drawn. @type {string | null} */
let announced = null;

function draw() {
  const { state } = store;
  const { dataset } = document.documentElement;
  dataset.theme = prefers("light") ? "light" : "dark";
  if (state) dataset.game = state.table.game;
  const news = state && announcement(state.table);
  shieldNewControls(() => {
    useLooks(state?.parts.calibration?.looks);
    patch(pageRoot, state ? page(state) : waitingPage());
    patch(dialogRoot, state && dialogsAndToast());
    if (announced !== null && news !== announced) revealNews();
  });
  announced = news;
  addStepsForDialogs();
  if (state) trackForms(state);
  if (state) trackActivity(state);
}

/** @param {boolean} online */
function showStatus(online) {
  if (online && !store.online) reloadBrokenPictures();
  // A stream does not tell why it failed. This leaves for the pairing page, if that is the cure.
  if (!online) call("state").catch(() => {});
  store.online = online;
  redraw();
}

function reloadBrokenPictures() {
  for (const image of document.images) {
    // The live picture asks again by itself.
    const broken = image.complete && image.naturalWidth === 0 && !image.matches(".live");
    if (broken) image.setAttribute("src", image.src);
  }
}

/**
 * On a phone the buttons that throw lie below the outcome, which would come unseen. So would a
 * question that lies below many dice.
 */
function revealNews() {
  scrollTo(0, 0);
  document.querySelector(".stage")?.scrollTo(0, 0);
  const question = document.querySelector(".stage .question.blocking, .plain > .question");
  question?.scrollIntoView({ block: "nearest" });
}

/** @type {Parameters<typeof onState>[0]} */
function pointOutWarnings({ table }, previous) {
  if (previous?.table.campaign.id !== table.campaign.id) return;
  const seen = previous.table.log[0]?.id ?? 0;
  const fresh = table.log.filter(({ id, warning }) => warning && id > seen);
  if (fresh.length > 0) showToast(fresh.map(({ text }) => text).join(" "), "warning");
}

drawWith(draw);
onState(takeLinkedSeat);
onState(pointOutWarnings);
for (const type of ["click", "input", "change", "submit"]) addEventListener(type, redraw);
ignoreDoubleTaps();
closeDialogsOnBack();
guardDownloads();
keepAwake();
startSpeech();
draw();
finishUnanswered();
follow(address("events"), receive, showStatus);
