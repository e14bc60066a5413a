import { send, sendAndClose } from "../core/actions.js";
import { h } from "../core/dom.js";
import { redraw } from "../core/store.js";
import { button, chip, form, group, notice, textField } from "../parts/controls.js";
import { confirmFirst } from "../parts/dialog.js";
import { isOffline, OFFLINE } from "./wifi.js";

/** @import { Delivery, DiscordState, PageState } from "../core/contract.js" */

/** The Discord part of Remote players. Make one for each opening, and call it while drawing. */
export function discordSection() {
  // A secret: it is in no draft, and this tab keeps it only until the tray has it.
  let address = "";

  async function connect() {
    if (await send({ type: "discord.connect", address })) address = "";
    redraw();
  }

  const addressForm = () =>
    form(
      connect,
      h(
        "p.muted",
        "To post rolls in a channel, open its settings in Discord, then Integrations and Webhooks. ",
        "Make a webhook, choose Copy Webhook URL, and paste it here. It is never shown again. ",
        "A forum channel needs a thread: add ?thread_id= and the ID of one of its posts.",
      ),
      textField(
        "Discord webhook address",
        address,
        (typed) => {
          address = typed;
        },
        { inputmode: "url", spellcheck: "false", required: true },
      ),
      h("div.row", h("button.button.primary", { type: "submit" }, "Connect")),
    );

  return (/** @type {PageState["parts"]} */ { discord, wifi }) => [
    h("h3", "Discord"),
    isOffline(wifi) && notice("info", OFFLINE),
    discord && status(discord.delivery),
    discord && !discord.delivery.gone ? connected(discord) : addressForm(),
    discord &&
      h(
        "div.row",
        !discord.delivery.gone && button("Send a test", () => send({ type: "discord.test" })),
        button("Disconnect", askToDisconnect, { class: "quiet" }),
      ),
  ];
}

function askToDisconnect() {
  confirmFirst(
    "Stop posting to Discord?",
    "The address is forgotten, with any messages that are still waiting.",
    "Stop posting",
    () => sendAndClose({ type: "discord.disconnect" }),
  );
}

/** @param {DiscordState} discord */
function connected({ choices }) {
  /** @param {string} label @param {keyof typeof choices} choice */
  const toggle = (label, choice) =>
    chip(label, choices[choice], (on) => send({ type: "discord.choose", choice, on }));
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
