import { h } from "../core/dom.js";
import { closeDialog, openDialog } from "../core/store.js";
import { icon } from "../parts/icons.js";
import { SCREENS } from "./index.js";

/** @import { PageState } from "../core/contract.js" */
/** @import { Screen } from "./index.js" */

export function openMenu() {
  openDialog((state) => ({
    title: "Menu",
    body: h(
      "div.cards",
      null,
      SCREENS.map((screen) => entry(state, screen)),
    ),
  }));
}

/** @param {PageState} state @param {Screen} screen */
function entry(state, screen) {
  const onclick = () => {
    closeDialog();
    screen.open(state);
  };
  return h(
    "button.card.menu-entry",
    { type: "button", onclick },
    icon(screen.icon),
    h("span", null, h("strong", null, screen.label), " ", h("small", null, screen.hint)),
  );
}
