import { send } from "../core/actions.js";
import { h } from "../core/dom.js";
import { addressForm } from "../parts/address-form.js";
import { button, chip, group, notice } from "../parts/controls.js";
import { askFirst } from "../parts/dialog.js";
import { isOffline, OFFLINE } from "./wifi.js";

/** @import { Delivery, PageState } from "../core/contract.js" */

const STEPS =
  "To post rolls in a channel, open its settings in Discord, then Integrations and Webhooks. " +
  "Make a webhook, choose Copy Webhook URL, and paste it here. It is never shown again. " +
  "A forum channel needs a thread: add ?thread_id= and the ID of one of its posts.";

/** The Discord part of Remote players. Make one for each opening, and call it while drawing. */
export function discordSection() {
  const newChannel = addressForm("Discord webhook address", (address) =>
    send({ type: "discord.connect", address }),
  );
  const connect = () => h("div.row", h("button.button.primary", { type: "submit" }, "Connect"));

  return (/** @type {PageState["parts"]} */ { discord, wifi }) => [
    h("h3", "Discord"),
    isOffline(wifi) && notice("info", OFFLINE),
    discord && status(discord),
    discord && !discord.gone ? connected(discord) : newChannel(h("p.muted", STEPS), connect()),
    discord &&
      h(
        "div.row",
        !discord.gone && button("Send a test", () => send({ type: "discord.test" })),
        button("Disconnect", askToDisconnect, { class: "quiet" }),
      ),
  ];
}

const askToDisconnect = askFirst(
  "Stop posting to Discord?",
  "The address is forgotten, with any messages that are still waiting.",
  "Stop posting",
  { type: "discord.disconnect" },
);

/** @param {Delivery} delivery */
function connected(delivery) {
  /** @param {string} label @param {"plain_rolls" | "pictures"} choice */
  const toggle = (label, choice) =>
    chip(label, delivery[choice], (on) => send({ type: "discord.choose", choice, on }));
  return group(
    "Each outcome is posted. Also post",
    toggle("Plain rolls", "plain_rolls"),
    toggle("The tray's picture", "pictures"),
  );
}

/** @param {Delivery} delivery */
function status({ notice: trouble, posted, waiting }) {
  if (trouble) return notice("warning", trouble);
  const counts = [
    posted > 0 && `Messages posted: ${posted}.`,
    waiting > 0 && `Messages on their way: ${waiting}.`,
  ];
  return notice("info", ["A channel's address is saved.", ...counts].filter(Boolean).join(" "));
}
