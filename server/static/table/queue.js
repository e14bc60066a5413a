// Who is still to throw, and how a group has done so far.

import { send } from "../core/actions.js";
import { h } from "../core/dom.js";
import { awaitedCheck, recentCheck } from "../core/lookups.js";
import { mayChange, seatOf } from "../core/seat.js";
import { openDialog } from "../core/store.js";
import { gameOf } from "../games/index.js";
import { iconButton } from "../parts/controls.js";

/** @import { CheckView, View } from "../core/contract.js" */

/** Those that have no dice yet, in the order in which they get them. @param {View} table */
const unthrown = ({ check, queue }) => (check?.dice.length === 0 ? [check, ...queue] : queue);

/** @param {View} table */
export function queueStrip(table) {
  const { check, queue, group, focus } = table;
  if (queue.length === 0 && !(group && focus === "check")) return null;
  const members = group?.checks.map((id) => recentCheck(table, id)) ?? [];
  const open = check?.stage === "settled" ? null : check;
  const ahead = [...members, open].flatMap((one) => (one && !queue.includes(one) ? one : []));
  return h(
    "section.queue.row.line",
    { "aria-label": "The queue" },
    group?.summary && h("strong.group-result", group.summary),
    h(
      "ol.grow",
      [...new Set(ahead), ...queue].map((one) => place(table, one)),
    ),
    queue.length > 0 && iconButton("edit", "Change the queue", openQueue),
  );
}

/** @param {View} table @param {CheckView} check */
function place(table, check) {
  const { id, character, title, stage, verdict } = check;
  const result = stage === "settled" ? verdict : null;
  const isUp = check === awaitedCheck(table);
  return h(
    "li",
    { key: id, class: result?.tone, "aria-current": isUp },
    h("strong", character),
    " ",
    h("small", isUp && (check === table.check ? "Now: " : "Next: "), result?.headline ?? title),
  );
}

function openQueue() {
  openDialog(({ table }) => {
    const checks = unthrown(table);
    if (checks.length === 0) return null;
    return {
      title: "The queue",
      body: h(
        "ol.list",
        checks.map((check, at) => line(table, check, at, checks.length)),
      ),
    };
  });
}

/** @param {View} table @param {CheckView} check @param {number} at @param {number} count */
function line(table, check, at, count) {
  const { id, character, title, terms } = check;
  const name = `${character}’s ${title}`;
  /** @param {"up" | "down"} icon @param {string} word @param {number} to */
  function move(icon, word, to) {
    const allowed = to >= 0 && to < count;
    const onclick = () => allowed && send({ type: "move_check", check: id, to });
    return iconButton(icon, `${word}: ${name}`, onclick, { "aria-disabled": !allowed });
  }
  return h(
    "li.row.line.waiting-check",
    { key: id },
    h("p.grow", h("strong", character), " ", h("small.muted", title)),
    mayChange(table, check) && [
      move("up", "Sooner", at - 1),
      move("down", "Later", at + 1),
      iconButton("edit", `Change ${name}`, () => gameOf(table).openCheck(terms)),
      iconButton("close", `Cancel ${name}`, () => send({ type: "cancel_check", check: id })),
    ],
  );
}

/** Tells a seated player when to throw or to choose. @param {View} table */
export function turnLine(table) {
  if (!seatOf(table)) return null;
  const { check, queue, earlier } = table;
  const line = check && check.stage !== "settled" ? [check, ...queue] : queue;
  const ahead = line.findIndex((one) => mayChange(table, one));
  const isAsked = [check, ...earlier].some((one) => one?.questions[0] && mayChange(table, one));
  const isTurn = ahead === 0 || isAsked;
  const waiting = ahead === 1 ? "You are next" : `${ahead} checks before yours`;
  const text = isTurn ? (ahead === 0 ? "Your turn" : "Your choice") : ahead > 0 && waiting;
  return text && h("p.turn", { class: isTurn && "now", role: "status" }, text);
}
