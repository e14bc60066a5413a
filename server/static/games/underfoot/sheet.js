import { sendAndClose } from "../../core/actions.js";
import { h } from "../../core/dom.js";
import { seatOf } from "../../core/seat.js";
import { bind, button, form, group, numberField, submit } from "../../parts/controls.js";
import { foot } from "../../parts/dialog.js";
import { defineForm } from "../../parts/drafts.js";
import { seatButtons } from "../../screens/seats.js";
import { editCharacter, findCharacter } from "./creation.js";

/** @import { TrickView, UnderfootCharacterView } from "../../core/contract.js" */

/** @param {UnderfootCharacterView} character */
const pointsOf = ({ id, points }) => ({ character: id, points });

export const openSheet = defineForm("charm points", {
  start: (_table, /** @type {UnderfootCharacterView} */ character) => pointsOf(character),
  saved(table, draft) {
    const character = findCharacter(table, draft.character);
    return character && pointsOf(character);
  },
  words: { points: { label: "Charm points", tally: true } },
  draw(table, { draft, save }) {
    const character = findCharacter(table, draft.character);
    if (!character) return null;
    const { name, species, size, ability, skills, tricks } = character;
    const isSeated = Boolean(seatOf(table));
    return {
      title: name,
      body: form(
        () => save({ type: "underfoot.points", ...draft }),
        h(
          "p.muted",
          `${species}, Size ${size}. Ability: ${ability}`,
          character.bonus_die ? "." : ", without its bonus die.",
        ),
        isSeated
          ? h("p", `Charm points: ${character.points}`)
          : numberField("Charm points", ...bind(draft, "points")),
        skills.length > 0 &&
          group(
            "Skills",
            skills.map((skill) => h("span.card", skill.name, h("strong", skill.points))),
          ),
        tricks.length > 0 && group("Tricks", tricks.map(trickLine)),
        h("div.row", seatButtons(table, character)),
        foot(
          button("Edit character", () => editCharacter(character.form), { icon: "edit" }),
          !isSeated && submit("Set points", { disabled: draft.points === character.points }),
        ),
      ),
    };
  },
});

/** @param {TrickView} trick */
function trickLine({ name, cost, use }) {
  return h(
    "div.line.full",
    h("span.grow", name, h("small.muted", ` · costs ${cost}`)),
    use
      ? button("Use with no roll", () => sendAndClose(use), {
          "aria-label": `Use with no roll: ${name}`,
        })
      : h("span.muted.small", "Too few charm points"),
  );
}
