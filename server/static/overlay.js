// The read-only page for OBS or a second screen. server/overlay.py decides what it shows.

import { h, patch } from "./core/dom.js";
import { follow } from "./core/stream.js";
import { useLooks } from "./parts/die.js";
import { diceRow, MANY, ORIGINS } from "./table/dice.js";

/** @import { DieView, OverlayScene, OverlayState } from "./core/contract.js" */

/** A typed die says so in a note of its own. @type {Partial<Record<DieView["source"], string>>} */
const SOURCES = { simulated: "Demo tray, simulated", photo: "From a photo", video: "From a video" };

const root = document.documentElement;
const main = /** @type {Element} */ (document.querySelector("main"));
const isScreen = new URLSearchParams(location.search).has("screen");

/** @param {OverlayState} state */
function draw({ game, scene, looks }) {
  useLooks(looks, (id) => `${location.pathname}/faces/${encodeURIComponent(id)}.jpg`);
  root.dataset.game = game;
  patch(main, scene ? panel(scene) : status("Waiting for the first roll"));
}

/** @param {OverlayScene} scene */
function panel({ character, title, headline, tone, provisional, details, dice }) {
  // Many dice have no room for notes of their own.
  const notes = dice.flatMap((die) => [
    dice.length >= MANY && ORIGINS[die.origin],
    SOURCES[die.source],
  ]);
  return h(
    "section.panel",
    { class: tone },
    h("p.subject.muted", character && [h("strong", character), " · "], title),
    provisional && h("p.caption", "As it stands"),
    headline && h("h1", { key: headline }, headline),
    details.length > 0 && h("p", details.join(" · ")),
    diceRow(dice),
    h("p.caption", [...new Set(notes)].filter(Boolean).join(" · ")),
  );
}

/** A broadcast is left clear instead. */
const status = (/** @type {string} */ text) => isScreen && h("p.panel.muted", text);

let isOnline = false;

/** An old outcome must not pass for the present one. @param {boolean} online */
async function showStatus(online) {
  const wasOnline = isOnline;
  isOnline = online;
  if (online) return;
  const offline = status("The dice tray is offline");
  if (wasOnline) patch(main, offline);
  // A stream does not tell why it failed.
  const page = await fetch(location.pathname).catch(() => null);
  if (!isOnline) patch(main, page?.status === 401 ? ended() : offline);
}

/** For whoever opens the link, but not for a broadcast's viewers. */
const ended = () =>
  !("obsstudio" in window) &&
  h("p.panel", "This link has ended. Get the new one under Remote players, in the menu.");

root.classList.toggle("screen", isScreen);
follow(`${location.pathname}/events`, draw, showStatus);
