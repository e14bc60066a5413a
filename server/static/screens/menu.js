// To add a screen, write a module that opens a dialog and list it here.

import { h } from "../core/dom.js";
import { seatOf } from "../core/seat.js";
import { closeDialog } from "../core/store.js";
import { defineDialog } from "../parts/dialog.js";
import { icon } from "../parts/icons.js";
import { openCamera } from "./camera.js";
import { openCampaigns } from "./campaigns.js";
import { openFairness } from "./fairness.js";
import { openInvite } from "./invite.js";
import { openMyDice } from "./my-dice.js";
import { openRemote } from "./remote.js";
import { openSeats } from "./seats.js";
import { openSession } from "./session.js";
import { openSettings } from "./settings.js";
import { openSpeech } from "./speech.js";
import { openSymbol } from "./symbol.js";
import { openTrial } from "./trial.js";
import { openWifi } from "./wifi.js";

/**
 * @typedef {object} Screen
 * @property {string} label
 * @property {string} hint
 * @property {import("../parts/icons.js").IconName} icon
 * @property {() => unknown} open
 */

/** @type {Screen[]} */
const SCREENS = [
  { label: "Game session", hint: "Begin the next evening", icon: "sun", open: openSession },
  { label: "Seats", hint: "Give a phone to a character", icon: "group", open: openSeats },
  { label: "Campaigns", hint: "Switch, export, import", icon: "folder", open: openCampaigns },
  { label: "Are my dice fair?", hint: "Counts of each face", icon: "chart", open: openFairness },
  { label: "Speech", hint: "Hear each outcome", icon: "sound", open: openSpeech },
  { label: "Remote players", hint: "Overlay and chat", icon: "screen", open: openRemote },
  { label: "Camera", hint: "Choose it, set up the tray", icon: "camera", open: openCamera },
  { label: "Check my dice", hint: "How well are they read?", icon: "check", open: openTrial },
  { label: "My dice", hint: "Symbols, colors and sets", icon: "die", open: openMyDice },
  { label: "The symbol", hint: "Is it the 6 or the 1?", icon: "star", open: openSymbol },
  { label: "Add a device", hint: "QR code and table code", icon: "qr", open: openInvite },
  { label: "Settings", hint: "Light page, full screen", icon: "sliders", open: openSettings },
  { label: "Wi-Fi and power", hint: "Networks, shut down", icon: "wifi", open: openWifi },
];

/** The others are the GM's. @type {Screen["open"][]} */
const FOR_PLAYERS = [openSeats, openFairness, openSpeech, openSettings];

export const openMenu = defineDialog(({ table, parts }) => {
  const available = SCREENS.filter(({ open }) => open !== openWifi || parts.wifi);
  const offered = available.filter(({ open }) => !seatOf(table) || FOR_PLAYERS.includes(open));
  return { title: "Menu", body: h("div.cards", offered.map(entry)) };
});

/** @param {Screen} screen */
function entry(screen) {
  const onclick = () => {
    closeDialog();
    screen.open();
  };
  return h(
    "button.card.menu-entry",
    { onclick },
    icon(screen.icon),
    h("span", h("strong", screen.label), " ", h("small.muted", screen.hint)),
  );
}
