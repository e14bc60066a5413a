// What a tap on a die opens.

import { send, thenClose } from "../core/actions.js";
import { h } from "../core/dom.js";
import { openDialog } from "../core/store.js";
import { gameOf } from "../games/index.js";
import { actionButton } from "../parts/commands.js";
import { button, choice, group } from "../parts/controls.js";
import { foot } from "../parts/dialog.js";
import { draftOf } from "../parts/forms.js";
import { colorKeys, faceKeys } from "../parts/keypad.js";

/** @import { Command, Table } from "../core/state.js" */

const KINDS = [
  { value: "misread", name: "Misread", hint: "The die really shows something else" },
  { value: "count_as", name: "Count it as", hint: "Read right, but the GM overrules it" },
].map(({ value, name, hint }) => ({
  value,
  label: [name, " ", h("small", null, hint)],
  props: { class: "tall" },
}));

/** @param {string} id */
export function openCorrection(id) {
  const [draft, set] = draftOf({ type: "correct_die", die: id, kind: "misread" });
  const act = (/** @type {Command} */ command) => thenClose(send(command));
  openDialog(({ table }) => {
    const die = findDie(table, id);
    if (!die) return null;
    const misread = draft.kind === "misread";
    return {
      title: `This die: ${die.label}`,
      body: [
        die.actions.length > 0 &&
          group(
            "Play",
            die.actions.map((action) => actionButton(action, undefined, act)),
          ),
        choice("Correct it", KINDS, draft.kind, (kind) => set({ kind })),
        faceKeys("Face", die.color, (face) => act({ ...draft, face }), { chosen: die.face }),
        colorKeys(
          die.color,
          (color) => act({ ...draft, color }),
          gameOf(table).colorMeanings?.(table),
        ),
        foot(
          button(
            misread ? "That is no die" : "Leave it out",
            () => act({ ...draft, type: "remove_die" }),
            { class: "danger" },
          ),
        ),
      ],
    };
  });
}

/** @param {Table} table @param {string} id */
function findDie({ check, plain_roll, earlier }, id) {
  return [check, plain_roll, ...earlier]
    .flatMap((holder) => holder?.dice ?? [])
    .find((die) => die.id === id);
}
