// An installed Pi's Wi-Fi and power. Nearly every tap here cuts this device off, so each says first
// how to come back.

import { sendAndClose } from "../core/actions.js";
import { h } from "../core/dom.js";
import { query } from "../core/query.js";
import { openDialog } from "../core/store.js";
import { bind, button, choice, form, notice, submit, textField } from "../parts/controls.js";
import { askFirst, defineDialog, foot } from "../parts/dialog.js";
import { icon } from "../parts/icons.js";

/** @import { Card, WifiState } from "../core/contract.js" */

const AS_TYPED = { autocapitalize: "off", autocorrect: "off", spellcheck: "false" };
const MOST_OFFERED = 8;

export const OFFLINE =
  "The Pi is making its own Wi-Fi, which has no internet. Messages for Discord wait meanwhile.";

/** @param {WifiState | undefined} wifi */
export const isOffline = (wifi) => wifi?.on_hotspot && !wifi.wired;

export const openWifi = defineDialog(({ parts: { wifi } }) => {
  if (!wifi) return null;
  const card = query("card", undefined, wifi.fault);
  return {
    title: "Wi-Fi and power",
    body: [
      wifi.failure && notice("warning", wifi.failure),
      notice(wifi.fault ? "warning" : "info", condition(wifi)),
      card?.hotspot && !wifi.fault && networks(wifi, card),
      h("h3", "The Pi"),
      h(
        "div.row",
        h("a.button", { href: "/card" }, icon("qr"), "Card to print"),
        button("Restart", askToRestart, { icon: "repeat" }),
        button("Shut down", askToShutDown, { icon: "power" }),
      ),
    ],
  };
});

/** @param {WifiState} wifi */
function condition(wifi) {
  if (wifi.fault) return wifi.fault;
  if (wifi.changing) return "The Pi is changing its Wi-Fi. That may take a minute.";
  if (isOffline(wifi)) return OFFLINE;
  if (wifi.network) return `The Pi is on “${wifi.network}”.`;
  return wifi.wired ? "The Pi is connected by a cable." : "The Pi is looking for a network.";
}

/** @param {WifiState} wifi @param {Card} card */
function networks(wifi, card) {
  const own = card.hotspot?.name ?? "";
  const useOwn = askFirst("Use the Pi's own Wi-Fi?", toOwn(card), "Use it", {
    type: "wifi.hotspot",
  });
  return [
    h("h3", "Networks"),
    h(
      "ul.list",
      wifi.known.map((name) => knownNetwork(name, name === wifi.network, card)),
      entry([own, " ", h("small.muted", "(the Pi's own)")], own, wifi.on_hotspot, useOwn),
    ),
    h(
      "div.row",
      button("Add a network", () => openAdd(card), { class: "primary", icon: "plus" }),
    ),
  ];
}

/** @param {string} name @param {boolean} inUse @param {Card} card */
function knownNetwork(name, inUse, card) {
  const join = askFirst(`Join “${name}”?`, toOther(card), "Join", { type: "wifi.join", name });
  const after = inUse ? toOwn(card) : "To use it again, you will need its password.";
  const forget = askFirst(`Forget “${name}”?`, after, "Forget it", { type: "wifi.forget", name });
  const label = { class: "quiet danger", "aria-label": `Forget ${name}` };
  return entry(name, name, inUse, join, button("Forget", forget, label));
}

/**
 * @param {import("../core/dom.js").Child} label @param {string} name @param {boolean} inUse
 * @param {() => void} use @param {import("../core/dom.js").Child} [more]
 */
function entry(label, name, inUse, use, more) {
  return h(
    "li.row.network",
    { key: name },
    h("strong", label),
    inUse ? h("span.badge.strong", "In use") : button("Use", use, { "aria-label": `Use ${name}` }),
    more,
  );
}

/** @param {Card} card */
function openAdd(card) {
  // The password is in no draft, and this tab keeps it only until the tray has it.
  const login = { name: "", password: "" };
  openDialog(({ parts }) => {
    const nearby = (parts.wifi?.nearby ?? []).slice(0, MOST_OFFERED);
    const offered = nearby.map((name) => ({ value: name, label: name }));
    return {
      title: "Add a network",
      body: form(
        () => sendAndClose({ type: "wifi.add", ...login }),
        nearby.length > 0 && choice("Nearby", offered, ...bind(login, "name")),
        textField("Network's name", ...bind(login, "name"), { ...AS_TYPED, required: true }),
        textField("Password, if it has one", ...bind(login, "password"), AS_TYPED),
        h("p.muted", toOther(card), " Unless you do so within five minutes, the Pi comes back."),
        foot(submit("Join")),
      ),
    };
  });
}

/** @param {Card} card */
const toOther = ({ address }) =>
  "If the Pi cannot join, this page is back within two minutes. If it can, put this device on " +
  `that network too, and scan the card or open ${address}.`;

/** @param {Card} card */
const toOwn = ({ hotspot, address }) =>
  `The Pi then makes its own Wi-Fi. Put this device on “${hotspot?.name}”, whose password is ` +
  `${hotspot?.password}, and scan the card or open ${address}.`;

const askToRestart = askFirst(
  "Restart the Pi?",
  "Everything is saved. It takes about a minute.",
  "Restart it",
  { type: "power.restart" },
);

const askToShutDown = askFirst(
  "Shut the Pi down?",
  "Everything is saved. Unplug the Pi once its green light has stopped blinking, and plug it in to start it again.",
  "Shut it down",
  { type: "power.off" },
);
