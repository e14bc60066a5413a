// The menu. To add a screen, write a module that opens a dialog and list it here.

import { openCampaigns } from "./campaigns.js";
import { openInvite } from "./invite.js";
import { openSession } from "./session.js";
import { openSettings } from "./settings.js";

/**
 * @typedef {object} Screen
 * @property {string} label
 * @property {string} hint
 * @property {import("../parts/icons.js").IconName} icon
 * @property {(state: import("../core/state.js").State) => void} open
 */

/** @type {Screen[]} */
export const SCREENS = [
  { label: "Game session", hint: "Begin the next evening", icon: "sun", open: openSession },
  { label: "Campaigns", hint: "Switch, export, import", icon: "folder", open: openCampaigns },
  { label: "Add a device", hint: "QR code and table code", icon: "qr", open: openInvite },
  { label: "Settings", hint: "Charm face and display", icon: "sliders", open: openSettings },
];
