// The read-only page for OBS or a second screen. server/overlay.py decides what it shows.

import { h, patch } from "./core/dom.js";
import { follow } from "./core/stream.js";
import { dieFace, useLooks } from "./parts/die.js";
import { CROWD, groupName, groupsOf, oneOf } from "./parts/groups.js";

/** @import { OverlayDie, OverlayScene, OverlayState } from "./core/contract.js" */

/** From this many dice on they are drawn small, and each note is given once below them. */
const MANY = 7;

/** A typed die says so in a note of its own. @type {Partial<Record<OverlayDie["source"], string>>} */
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
  const many = dice.length >= MANY;
  const notes = new Set(many ? dice.flatMap((die) => die.notes) : []);
  for (const die of dice) notes.add(SOURCES[die.source] ?? "");
  notes.delete("");
  return h(
    "section.panel",
    { class: tone },
    h("p.subject.muted", character && [h("strong", character), " · "], title),
    provisional && h("p.caption", "As it stands"),
    headline && h("h1", { key: headline }, headline),
    details.length > 0 && h("p", details.join(" · ")),
    dice.length > 0 &&
      h(
        "ul.shown-dice",
        { class: many && "many" },
        dice.length < CROWD
          ? dice.map((die) => shownDie(die, many))
          : groupsOf(dice, ({ unsure }) => unsure).map(shownGroup),
      ),
    notes.size > 0 && h("p.caption", [...notes].join(" · ")),
  );
}

/** @param {OverlayDie} die @param {boolean} brief */
function shownDie(die, brief) {
  const { label, role, unsure, notes } = die;
  return h(
    "li.thrown",
    { class: role, "aria-label": unsure ? `${label}, unsure` : label },
    dieFace(die),
    unsure && h("span.sign.unsure", "?"),
    die.shape !== "d6" && h("small", die.shape),
    !brief && notes.map((note) => h("small", note)),
  );
}

/** @param {OverlayDie[]} group */
function shownGroup(group) {
  return shownDie({ ...oneOf(group), label: groupName(group), notes: [`×${group.length}`] }, false);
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
