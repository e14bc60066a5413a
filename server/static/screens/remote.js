import { send } from "../core/actions.js";
import { h } from "../core/dom.js";
import { query } from "../core/query.js";
import { openDialog } from "../core/store.js";
import { addressForm } from "../parts/address-form.js";
import { button, group } from "../parts/controls.js";
import { copyText } from "../parts/copy.js";
import { discordSection } from "./discord.js";

/** @import { RemoteLinks } from "../core/contract.js" */
/** @import { Child } from "../core/dom.js" */

export function openRemote() {
  const discord = discordSection();
  const newSite = addressForm(
    "Foundry's address, to let it read rolls",
    (address) => send({ type: "origins.allow", address }),
    { placeholder: "http://localhost:30000" },
  );
  openDialog(({ parts }) => {
    const links = query("remoteLinks", undefined, parts.commands.version);
    return {
      title: "Remote players",
      body: [
        discord(parts),
        links && [
          overlay(links),
          otherPrograms(links),
          newSite(
            links.origins.map((origin) => allowedSite(origin, links.removable.includes(origin))),
            h("div.row", h("button.button", { type: "submit" }, "Allow")),
          ),
        ],
      ],
    };
  });
}

/** @param {RemoteLinks} links */
function overlay({ overlay: link }) {
  return [
    h("h3", "A stream or a second screen"),
    h(
      "p.muted",
      "These links show the dice and the outcome on this network, and can change nothing. ",
      "A new table code ends them.",
    ),
    linkField("Transparent, for a browser source in OBS", link),
    linkField("Full screen, for a second display", `${link}?screen`),
  ];
}

/** @param {RemoteLinks} links */
function otherPrograms({ address, token }) {
  return [
    h("h3", "Foundry VTT and other programs"),
    h("p.muted", "With this address and token, a program can read your rolls and change nothing."),
    copyField("The tray's address", address),
    copyField("Read-only token", token),
    copyField("Manifest URL, for Foundry's Install Module", `${address}/foundry/module.json`),
  ];
}

/** @param {string} origin @param {boolean} removable One that `serve` was given is not. */
function allowedSite(origin, removable) {
  const remove = () => send({ type: "origins.remove", origin });
  return h(
    "div.row",
    h("span.grow", `Allowed: ${origin}`),
    removable &&
      button("Remove", remove, { class: "quiet danger", "aria-label": `Remove ${origin}` }),
  );
}

/** @param {string} label @param {string} link */
function linkField(label, link) {
  const open = h("a.button", { href: link, target: "_blank", rel: "noreferrer" }, "Open");
  return copyField(label, link, open);
}

/** @param {string} label @param {string} text @param {...Child} more */
function copyField(label, text, ...more) {
  return group(
    label,
    h("input", { readonly: true, value: text, "aria-label": label }),
    button("Copy", () => copyText(text)),
    ...more,
  );
}
