import { h } from "../core/dom.js";
import { query } from "../core/query.js";
import { openDialog } from "../core/store.js";
import { button, group } from "../parts/controls.js";
import { copyText } from "../parts/copy.js";
import { discordSection } from "./discord.js";

/** @import { RemoteLinks } from "../core/contract.js" */
/** @import { Child } from "../core/dom.js" */

export function openRemote() {
  const ask = query("remoteLinks");
  const discord = discordSection();
  openDialog(({ parts }) => {
    const links = ask();
    return {
      title: "Remote players",
      body: [discord(parts), links && [overlay(links), otherPrograms(links)]],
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
function otherPrograms({ address, token, origins }) {
  return [
    h("h3", "Foundry VTT and other programs"),
    h(
      "p.muted",
      "With this address and token, a program can read your rolls and change nothing. ",
      origins.length > 0
        ? `Web pages may use them only from ${origins.join(" or ")}.`
        : [
            "For a web page such as Foundry, the tray must first be started with ",
            h("code", "--allow-origin"),
            " and that page's address.",
          ],
    ),
    copyField("The tray's address", address),
    copyField("Read-only token", token),
  ];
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
