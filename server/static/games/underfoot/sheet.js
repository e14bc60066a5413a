import { send, thenClose } from "../../core/actions.js";
import { h } from "../../core/dom.js";
import { openDialog } from "../../core/store.js";
import { actionButton } from "../../parts/commands.js";
import { button, form, group, numberField, submit } from "../../parts/controls.js";
import { foot } from "../../parts/dialog.js";
import { editCharacter } from "./creation.js";

/** @import { TrickView, UnderfootSheetsView } from "../../core/contract.js" */

/** @param {number} id */
export function openSheet(id) {
  /** Set by hand and not yet saved. @type {{points: number | null}} */
  const adjusted = { points: null };
  openDialog(({ table }) => {
    const { characters } = /** @type {UnderfootSheetsView} */ (table.sheets);
    const character = characters.find((other) => other.id === id);
    if (!character) return null;
    const { name, species, size, ability, skills, tricks } = character;
    const points = adjusted.points ?? character.points;
    return {
      title: name,
      body: form(
        () => thenClose(send({ type: "underfoot.points", character: id, points })),
        h(
          "p.muted",
          null,
          `${species}, Size ${size}. Ability: ${ability}`,
          character.bonus_die ? "." : ", without its bonus die.",
        ),
        numberField("Charm points", points, (points) => Object.assign(adjusted, { points })),
        skills.length > 0 &&
          group(
            "Skills",
            skills.map((skill) =>
              h("span.card", null, skill.name, h("strong", null, skill.points)),
            ),
          ),
        tricks.length > 0 && group("Tricks", tricks.map(trickLine)),
        foot(
          button("Edit character", () => editCharacter(character.form), { icon: "edit" }),
          submit("Set points", { disabled: points === character.points }),
        ),
      ),
    };
  });
}

/** @param {TrickView} trick */
function trickLine({ name, cost, use }) {
  return h(
    "div.row.line",
    null,
    h("span.grow", null, name, h("small.muted", null, ` · costs ${cost}`)),
    use
      ? actionButton(
          { ...use, label: "Use with no roll" },
          { "aria-label": `Use with no roll: ${name}` },
          (command) => thenClose(send(command)),
        )
      : h("span.muted.small", null, "Too few charm points"),
  );
}
