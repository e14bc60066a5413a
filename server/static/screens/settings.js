import { send, sendAndClose } from "../core/actions.js";
import { call } from "../core/client.js";
import { h } from "../core/dom.js";
import { prefer, prefers } from "../core/storage.js";
import { closeDialog, openDialog } from "../core/store.js";
import { button, chip, group } from "../parts/controls.js";
import { foot } from "../parts/dialog.js";
import { facePicture } from "../parts/die.js";
import { charmOnChoice } from "../parts/forms.js";
import { knownColors } from "../parts/keypad.js";

/** @import { MoveSymbol, View } from "../core/contract.js" */

export function openSettings() {
  openDialog(({ table }) => ({
    title: "Settings",
    body: [
      group(
        "This device",
        chip("Light page", prefers("light"), (on) => {
          prefer("light", on);
          applyTheme();
        }),
        document.fullscreenEnabled && button("Full screen", toggleFullScreen, { icon: "expand" }),
      ),
      h("h3", "Which number does the symbol on your dice replace?"),
      charmSettings(table),
    ],
  }));
}

/** @param {View} table */
function charmSettings(table) {
  const type = "set_charm_on";
  return [
    charmOnChoice(
      "At this table",
      table.charm_on,
      async (charm_on) => (await send({ type, charm_on })) && charm_on && askAboutSymbols(charm_on),
    ),
    knownColors().map((color) =>
      charmOnChoice(
        color === "other" ? "On dice of other colors" : `On ${color} dice`,
        table.charm_on_by_color[color] ?? null,
        (charm_on) => send({ type, charm_on, color }),
        "As the table",
      ),
    ),
  ];
}

/** A confirmed symbol keeps its own number, so the setting alone would not change it. @param {1 | 6} on */
async function askAboutSymbols(on) {
  const taught = await call("taughtDice").catch(() => null);
  const other = `symbol on the ${on === 6 ? 1 : 6}`;
  for (const { profile, name, examples, put_away } of taught?.sets ?? []) {
    const ids = examples
      .filter(({ face, kind }) => face === "charm" && kind === other)
      .map(({ id }) => id);
    if (put_away || ids.length === 0) continue;
    /** @type {MoveSymbol} */
    const edit = { type: "symbol", profile, set_name: name, ids, replaces: on };
    openDialog(() => ({
      title: `Does this symbol replace the ${on} too?`,
      body: [
        h(
          "div.crops",
          ids.map((id) =>
            h("div.crop", h("img", { src: facePicture(id), alt: "A confirmed symbol" })),
          ),
        ),
        h("p", `It was confirmed as the ${other}, and counts so until you change it.`),
        foot(
          button("No, it is on other dice", () => closeDialog()),
          button(`Yes, the ${on}`, () => sendAndClose({ type: "dice.edit", edit }), {
            class: "primary",
          }),
        ),
      ],
    }));
  }
}

export function applyTheme() {
  document.documentElement.dataset.theme = prefers("light") ? "light" : "dark";
}

function toggleFullScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen();
}
