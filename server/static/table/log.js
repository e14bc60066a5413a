import { h } from "../core/dom.js";
import { dieName, smallDie } from "../parts/die.js";
import { groupsOf, oneOf } from "../parts/groups.js";
import { ORIGINS } from "./dice.js";

/** @import { Entry } from "../core/contract.js" */

const MOST_IN_A_LINE = 10;
const MOST_GROUPS = 7;

/** @param {Entry[]} entries @param {(entry: Entry) => import("../core/dom.js").Child} [tools] */
export function logLines(entries, tools) {
  const line = (/** @type {Entry} */ entry) =>
    h(
      "li",
      { key: entry.id, class: [entry.kind, entry.status] },
      h("time.muted.small", clockTime(entry.time)),
      h(
        "div.grow",
        h("p", entry.text),
        h(
          "div.row.tight",
          smallDice(entry.dice),
          tags(entry).map((tag) => h("span.badge", tag)),
        ),
      ),
      tools?.(entry),
    );
  return h("ol.log", entries.map(line));
}

/** However many there are, they keep to one line. @param {Entry["dice"]} dice */
export function smallDice(dice) {
  if (dice.length <= MOST_IN_A_LINE) return dice.map(smallDie);
  const byFace = groupsOf(dice.map((die) => ({ ...die, role: undefined })));
  const byShape = groupsOf(dice.map((die) => ({ ...die, role: undefined, face: die.shape })));
  return (byFace.length <= MOST_GROUPS ? byFace : byShape).map((group) =>
    h("span.row.counted-dice.flush", smallDie(oneOf(group)), h("small", `×${group.length}`)),
  );
}

/** @param {number} seconds */
function clockTime(seconds) {
  return new Date(seconds * 1000).toLocaleTimeString([], { hour: "numeric", minute: "2-digit" });
}

/** How the dice got their values, and whether the line still stands. @param {Entry} entry */
function tags({ dice, source, status }) {
  const origins = dice.map((die) => {
    const word = ORIGINS[die.origin];
    const { read_face: face, read_color: color, read_shape: shape } = die;
    const changed = face && dieName({ face, color, shape }) !== dieName(die);
    const was = dieName({ face, color: color === die.color ? "other" : color, shape });
    return changed ? `${word}: was ${was}` : word;
  });
  const more = [(source === "simulated" || source === "photo") && source];
  return [...new Set([...origins, ...more, status !== "standing" && status])].filter(Boolean);
}
