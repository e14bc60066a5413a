import { send } from "../core/actions.js";
import { h } from "../core/dom.js";
import { prefer, prefers } from "../core/preferences.js";
import { openDialog } from "../core/store.js";
import { button, chip, group } from "../parts/controls.js";
import { COLORS } from "../parts/die.js";
import { charmOnChoice } from "../parts/forms.js";

/** @import { View } from "../core/contract.js" */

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
      h("h3", null, "Which number does the symbol on your dice replace?"),
      charmSettings(table),
    ],
  }));
}

/** @param {View} table */
function charmSettings(table) {
  const type = "set_charm_on";
  return [
    charmOnChoice("At this table", table.charm_on, (charm_on) => send({ type, charm_on })),
    COLORS.map((color) =>
      charmOnChoice(
        color === "other" ? "On dice of other colors" : `On ${color} dice`,
        table.charm_on_by_color[color] ?? null,
        (charm_on) => send({ type, charm_on, color }),
        "As the table",
      ),
    ),
  ];
}

export function applyTheme() {
  document.documentElement.dataset.theme = prefers("light") ? "light" : "dark";
}

function toggleFullScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen();
}
