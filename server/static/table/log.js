import { h } from "../core/dom.js";
import { dieName, smallDie } from "../parts/die.js";
import { CROWD, groupsOf, oneOf } from "../parts/groups.js";
import { ORIGINS } from "./dice.js";

/** @import { Entry } from "../core/contract.js" */

/** @param {Entry[]} entries @param {(entry: Entry) => import("../core/dom.js").Child} [tools] */
export function logLines(entries, tools) {
  const line = (/** @type {Entry} */ entry) =>
    h(
      "li",
      { key: entry.id, class: [entry.kind, entry.status] },
      h("time", clockTime(entry.time)),
      h(
        "div.grow",
        h("p", entry.text),
        h(
          "div.row",
          smallDice(entry.dice),
          tags(entry).map((tag) => h("span.badge", tag)),
        ),
      ),
      tools?.(entry),
    );
  return h("ol.log", entries.map(line));
}

/** @param {Entry["dice"]} dice */
function smallDice(dice) {
  if (dice.length < CROWD) return dice.map(smallDie);
  return groupsOf(dice).map((group) => [smallDie(oneOf(group)), h("small", `×${group.length} `)]);
}

/** @param {number} seconds */
function clockTime(seconds) {
  return new Date(seconds * 1000).toLocaleTimeString([], { hour: "numeric", minute: "2-digit" });
}

/** How the dice got their values, and whether the line still stands. @param {Entry} entry */
function tags({ dice, source, status }) {
  const origins = dice.map((die) => {
    const word = ORIGINS[die.origin] ?? die.origin;
    const was = dieName({ face: die.read_face, color: die.read_color, shape: die.read_shape });
    return die.read_face && was !== dieName(die) ? `${word}: was ${was}` : word;
  });
  const more = [(source === "simulated" || source === "photo") && source];
  return [...new Set([...origins, ...more, status !== "standing" && status])].filter(Boolean);
}
