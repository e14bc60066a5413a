import { send } from "../core/actions.js";
import { h } from "../core/dom.js";
import { characters } from "../core/lookups.js";
import { seatOf, seenFromSeat } from "../core/seat.js";
import { showToast, store } from "../core/store.js";
import { gameOf } from "../games/index.js";
import { button, iconButton, notice } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { openGames } from "../screens/games.js";
import { openHistory } from "../screens/history.js";
import { openMenu } from "../screens/menu.js";
import { trialOffer } from "../screens/trial.js";
import { logLines } from "./log.js";
import { queueStrip, turnLine } from "./queue.js";
import { announcement, stage } from "./stage.js";
import { tray } from "./tray.js";

/** @import { Action, PageState, View } from "../core/contract.js" */

/** Lines of the log beside the stage: as many as a tablet has room for. */
const RECENT_LINES = 4;

const OFFLINE = "Offline. Reconnecting to the tray; what is shown may be out of date.";

/** @param {PageState} state */
export function page(state) {
  const { table } = state;
  return [
    topBar(table),
    h(
      "div.banners",
      warnings(state).map((text) => notice("warning", text)),
      trialOffer(state),
    ),
    h(
      "main.board",
      { class: !store.online && "offline", "aria-busy": store.busy },
      h(
        "div.middle.list",
        turnLine(table),
        stage({ ...state, table: seenFromSeat(table) }),
        queueStrip(table),
      ),
      tray(state),
      h(
        "div.side.list",
        scene(table),
        h("section.recent", { "aria-label": "Lately" }, logLines(table.log.slice(0, RECENT_LINES))),
      ),
      dock(table),
      h("p.unseen", { role: "status" }, announcement(table)),
    ),
  ];
}

/** @param {View} table */
function scene(table) {
  const controls = characters(table).length > 0 && !seatOf(table) && gameOf(table).scene?.(table);
  return controls && h("section.setting", { "aria-label": "The scene" }, controls);
}

/** @param {View} table */
function dock(table) {
  const game = gameOf(table);
  // A throw takes the stage from the welcome, whose buttons must stay in reach.
  const firstSteps = table.focus !== "none" && game.welcome(table).actions;
  return h(
    "section.dock",
    { "aria-label": "Start a check", class: seatOf(table) && "seated" },
    game.dock(table),
    firstSteps && h("div.row.centered.grow", firstSteps),
  );
}

/** Until the first state arrives. */
export function waitingPage() {
  return h("main.gate.stack.centered", store.online ? "Connecting…" : notice("warning", OFFLINE));
}

/** @param {PageState} state */
function warnings({ camera, notices }) {
  if (!store.online) return [OFFLINE];
  const failed = camera.state === "failed" && `${camera.message} Typed dice and photos still work.`;
  return [failed, ...Object.values(notices)].filter(Boolean);
}

/** @param {View} table */
function topBar(table) {
  const { undo } = table;
  const title = table.games.find(({ id }) => id === table.game)?.title;
  const name = [icon(gameOf(table).icon), title];
  const seat = seatOf(table);
  return h(
    "header.top.line.flush",
    h(
      "h1",
      seat
        ? h("span.game-name.line", name)
        : h(
            "button.game-name.line",
            { "aria-label": `${title}: change the game`, onclick: openGames },
            name,
            icon("down"),
          ),
    ),
    h("p.campaign.muted.grow", `${table.campaign.name} · Session ${table.session}`),
    !seat &&
      button("Undo", () => undo && stepBack(undo), {
        class: "quiet",
        icon: "undo",
        title: undo?.label,
        "aria-disabled": !undo,
      }),
    button("History", openHistory, { class: "quiet", icon: "list" }),
    iconButton("menu", "Menu", openMenu),
  );
}

/** Says what was undone, since that may be nothing on screen. @param {Action} undo */
async function stepBack({ label, command }) {
  if (await send(command)) showToast(label.replace(/^Undo/, "Undone"));
}
