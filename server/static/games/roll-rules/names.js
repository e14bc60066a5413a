// Puts a face, color or shape into a rule's text, so that nobody has to spell it.

import { h } from "../../core/dom.js";
import { showToast } from "../../core/store.js";
import { button, group } from "../../parts/controls.js";
import { dieFace } from "../../parts/die.js";

/** @import { Shape, View } from "../../core/contract.js" */

/** @param {View} table */
export function namePicker({ faces, colors, shapes }) {
  /** @param {string} word @param {string} name @param {Parameters<typeof dieFace>[0]} die */
  const key = (word, name, die) =>
    button([dieFace(die), name], () => insert(word, name), {
      key: name,
      class: "with-dice",
      // The text keeps the focus, and so a tablet keeps its keyboard up.
      onmousedown: (/** @type {Event} */ event) => event.preventDefault(),
    });
  return h(
    "details.rule-names",
    { open: true },
    h("summary", "Pick a name, to put it at the cursor"),
    group(
      "Faces",
      faces.filter((face) => !/^[1-6]$/.test(face)).map((face) => key("face", face, { face })),
    ),
    group(
      "Colors",
      Object.keys(colors).map((color) => key("color", color, { color })),
    ),
    group(
      "Shapes",
      /** @type {Shape[]} */ (Object.keys(shapes)).map((shape) => key("shape", shape, { shape })),
    ),
  );
}

/** Writes as much of `face == 'axe'` as the place needs. @param {string} word @param {string} name */
function insert(word, name) {
  const area = /** @type {HTMLTextAreaElement} */ (document.querySelector(".rule-text textarea"));
  const { value, selectionStart, selectionEnd } = area;
  const line = value.slice(0, selectionStart).split("\n").pop() ?? "";
  if (area !== document.activeElement && [0, value.length].includes(selectionStart)) {
    showToast("First tap the place in the rule where the name should go.");
    return;
  }
  const inFormula = line.split('"').length % 2 === 0;
  const inName = inFormula && line.split("'").length % 2 === 0;
  // Quotes in a name must get through both the file and the formula.
  const bare = name.replace(
    /['"\\\u2010-\u2212]/g,
    (sign) => `\\\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  if (inName) {
    const rest = /^[^'"\n]*(?=')/.exec(value.slice(selectionEnd))?.[0] ?? "";
    const start = value.lastIndexOf("'", selectionStart - 1) + 1;
    area.setRangeText(bare, start, selectionEnd + rest.length, "end");
  } else {
    const text = inFormula ? `${leadIn(word, line)}'${bare}'` : JSON.stringify(name);
    area.setRangeText(text, selectionStart, selectionEnd, "end");
  }
  area.dispatchEvent(new Event("input", { bubbles: true }));
  area.focus({ preventScroll: true });
}

/** What a formula that so far reads `line` needs before a name. @param {string} word @param {string} line */
function leadIn(word, line) {
  const space = /[\s(["]$/.test(line) ? "" : " ";
  if (/(==|!=|\[|',)\s*$/.test(line)) return space;
  const startsCondition = /([(,"]|\b(and|or|not|if))\s*$/.test(line);
  return `${space}${startsCondition ? "" : "and "}${word} == `;
}
