// What the games with characters share.

import { send } from "../core/actions.js";
import { h } from "../core/dom.js";
import { button, iconButton } from "../parts/controls.js";

/** @import { View } from "../core/contract.js" */
/** @import { Child } from "../core/dom.js" */

/** @param {View} table @param {string} title @param {() => void} create */
export function partyWelcome(table, title, create) {
  if ("characters" in table.sheets && table.sheets.characters.length > 0) {
    return { title, text: "Tap a character to set up a check, or just throw some dice." };
  }
  return {
    title: "Gather your party",
    text: "Start with ready-made characters and roll at once, or make your own.",
    actions: [
      button("Use sample characters", () => send({ type: "add_samples" }), {
        class: "primary large",
      }),
      button("Create a character", create, { class: "large" }),
    ],
  };
}

/**
 * A card in the dock. A tap on it starts a check; the button beside it opens the sheet.
 * @param {View} table
 * @param {{id: number, name: string}} character
 * @param {{summary: Child, check: () => void, sheet: () => void}} parts
 */
export function characterCard(table, { id, name }, { summary, check, sheet }) {
  const terms = table.check?.stage !== "settled" && table.check?.terms;
  const rolling = terms && "character" in terms && terms.character === id;
  return h(
    "div.character",
    { key: id, class: rolling && "rolling", role: "group", "aria-label": name },
    h(
      "button.character-main",
      { onclick: check },
      h("span.unseen", "Check for "),
      h("strong", name),
      summary,
    ),
    iconButton("sheet", `Sheet of ${name}`, sheet),
  );
}

/** @param {string} label @param {() => void} create */
export const addButton = (label, create) =>
  button(label, create, {
    key: label,
    class: "quiet add",
    icon: "plus",
    "aria-label": `New ${label.toLowerCase()}`,
  });
