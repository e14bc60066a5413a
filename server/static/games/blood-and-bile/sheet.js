import { send } from "../../core/actions.js";
import { h } from "../../core/dom.js";
import { seatOf } from "../../core/seat.js";
import { bind, button, chip, form, group, submit } from "../../parts/controls.js";
import { defineDialog, foot } from "../../parts/dialog.js";
import { dieFace } from "../../parts/die.js";
import { defineForm } from "../../parts/drafts.js";
import { countOfDice } from "../../parts/keypad.js";
import { seatButtons } from "../../screens/seats.js";
import { editCharacter, sheetsOf } from "./creation.js";

/** @import { AssetView, BloodAndBileCharacterView, BloodDie, View } from "../../core/contract.js" */

/** @param {View} table @param {number} id */
const findCharacter = (table, id) => sheetsOf(table).characters.find((one) => one.id === id);

/** @type {(id: number) => void} */
export const openSheet = defineDialog(({ table }, id) => {
  const character = findCharacter(table, id);
  if (!character) return null;
  const { name, dice, assets } = character;
  return {
    title: name,
    body: [
      h(
        "fieldset.stack",
        { disabled: Boolean(seatOf(table)) },
        group("Blood", dice.map(bloodDie)),
        assets.length > 0 && group("Assets", assets.map(asset)),
      ),
      h("p.muted.small", "Checks keep these up to date. The GM can tap one to change it."),
      h("div.row", seatButtons(table, character)),
      foot(
        button("Edit character", () => editCharacter(character.form), { icon: "edit" }),
        button("Feed", () => openFeeding(character), {
          class: "primary large",
          icon: "drop",
          disabled: !dice.some(({ lost }) => lost),
        }),
      ),
    ],
  };
});

/** @param {BloodDie} die */
function bloodDie({ color, trait, lost, toggle }) {
  return h(
    "button.chip.tall.narrow",
    { class: lost && "spent", onclick: () => send(toggle) },
    dieFace({ color }),
    h("small.capital", trait, lost && ", lost"),
  );
}

/** @param {AssetView} asset */
function asset({ name, used, toggle }) {
  const label = [name, " ", h("small", used ? "used" : "ready")];
  return button(label, () => send(toggle), { key: name, class: used && "spent" });
}

const openFeeding = defineForm("feeding", {
  start: (_table, /** @type {BloodAndBileCharacterView} */ { id, dice }) => ({
    character: id,
    picked: dice.map(() => false),
  }),
  restsOn: (table, { character }) => findCharacter(table, character)?.blood,
  overtaken: "That character’s blood has changed meanwhile. Look before you feed.",
  draw(table, { draft: { character: id, picked }, save }) {
    const character = findCharacter(table, id);
    if (!character) return null;
    const dice = character.dice.flatMap(({ color, lost }, at) => (lost && picked[at] ? color : []));
    const options = character.dice.map(({ color, trait, lost }, at) => {
      const label = [dieFace({ color }), h("span.capital", trait)];
      return lost && chip(label, ...bind(picked, at), { class: "tall" });
    });
    return {
      title: `${character.name} feeds`,
      body: form(
        () => save({ type: "blood.feed", character: id, dice }),
        h("p.muted", "The GM says how many dice come back, and the player picks which."),
        group("Lost dice", options),
        foot(submit(`Restore ${countOfDice(dice.length)}`, { disabled: dice.length === 0 })),
      ),
    };
  },
});
