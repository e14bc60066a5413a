// Who is still to throw, and how a group has done so far.

import { send } from "../core/actions.js";
import { h } from "../core/dom.js";
import { awaitedCheck, recentCheck, unsettledChecks } from "../core/lookups.js";
import { mayChange, seatOf } from "../core/seat.js";
import { gameOf } from "../games/index.js";
import { iconButton } from "../parts/controls.js";
import { defineDialog } from "../parts/dialog.js";

/** @import { CheckView, View } from "../core/contract.js" */

/** Those that have no dice yet, in the order in which they get them. @param {View} table */
const unthrown = ({ check, queue }) => (check?.dice.length === 0 ? [check, ...queue] : queue);

/** @param {View} table */
export function queueStrip(table) {
  const { queue, group, focus } = table;
  if (queue.length === 0 && !(group && focus === "check")) return null;
  const members = group?.checks.flatMap((id) => recentCheck(table, id) ?? []) ?? [];
  const thrown = members.filter((check) => !queue.includes(check));
  const places = [...new Set([...thrown, ...unsettledChecks(table)])].map((check) =>
    place(table, check),
  );
  return h(
    "section.queue.line",
    { "aria-label": "The queue" },
    group?.summary && h("strong.group-result", group.summary),
    h("ol.line.tight.grow", places),
    queue.length > 0 && iconButton("edit", "Change the queue", openQueue),
  );
}

/** @param {View} table @param {CheckView} check */
function place(table, check) {
  const { id, character, title, stage, verdict } = check;
  const result = stage === "settled" ? verdict : null;
  const isUp = check === awaitedCheck(table);
  return h(
    "li.box",
    { key: id, class: result?.tone, "aria-current": isUp },
    h("strong", character),
    " ",
    h("small", isUp && (check === table.check ? "Now: " : "Next: "), result?.headline ?? title),
  );
}

const openQueue = defineDialog(({ table }) => {
  const checks = unthrown(table);
  if (checks.length === 0) return null;
  const lines = checks.map((_, at) => line(table, checks, at));
  return { title: "The queue", body: h("ol.list", lines) };
});

/** @param {View} table @param {CheckView[]} checks @param {number} at */
function line(table, checks, at) {
  const check = checks[at];
  const { id, character, title, terms } = check;
  const name = `${character}’s ${title}`;
  /** @param {"up" | "down"} icon @param {string} word @param {number} to */
  function move(icon, word, to) {
    const onclick = () => send({ type: "move_check", check: id, to });
    return iconButton(icon, `${word}: ${name}`, onclick, { "aria-disabled": !checks[to] });
  }
  return h(
    "li.waiting-check.line.flush",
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
  const { check, earlier } = table;
  const ahead = unsettledChecks(table).findIndex((one) => mayChange(table, one));
  const isAsked = [check, ...earlier].some((one) => one?.questions[0] && mayChange(table, one));
  const isTurn = ahead === 0 || isAsked;
  const waiting = ahead === 1 ? "You are next" : `${ahead} checks before yours`;
  const text = isTurn ? (ahead === 0 ? "Your turn" : "Your choice") : ahead > 0 && waiting;
  return text && h("p.turn", { class: isTurn && "now", role: "status" }, text);
}
