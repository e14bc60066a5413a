import { h } from "../../core/dom.js";
import { seatOf } from "../../core/seat.js";
import { meter } from "../../parts/controls.js";
import { letteredDie } from "../../parts/die.js";
import { addButton, characterCard, partyDock, partyWelcome } from "../party.js";
import { openCheck, openGroup, openScene, sceneControls, sceneInWords } from "./check.js";
import { editChallenge, editCharacter, sheetsOf } from "./creation.js";
import { openSheet } from "./sheet.js";

/** @import { BloodAndBileCharacterView, SaveChallenge, View } from "../../core/contract.js" */

/** @type {import("../index.js").Game} */
export const bloodAndBile = {
  icon: "drop",
  blurb: "Vampires whose dice are their blood. By Richard Woolcock.",
  welcome: (table) => partyWelcome(table, "The night is young", editCharacter),
  openCheck,
  colorMeanings(table) {
    const { traits } = sheetsOf(table);
    return Object.fromEntries(traits.map(({ color, label }) => [color, label]));
  },
  // A full dock scrolls, and may leave the challenge's track out of sight.
  progress(table, terms) {
    const { challenges } = sheetsOf(table);
    const challenge = challenges.find(({ id }) => "challenge" in terms && id === terms.challenge);
    return challenge && h("span.progress.list.tight", standing(challenge));
  },
  scene: sceneControls,
  dock(table) {
    const { characters, challenges } = sheetsOf(table);
    const more = [
      challenges.map(track),
      addButton("Character", editCharacter),
      addButton("Challenge", editChallenge),
    ];
    return [
      characters.length > 0 && !seatOf(table) && sceneButton(table),
      partyDock(table, characters, card, openGroup, more),
    ];
  },
};

/** On a phone, which has no room for the scene's own controls. @param {View} table */
function sceneButton(table) {
  const { difficulty, dangerous } = sheetsOf(table).scene;
  return h(
    "button.button.add.scene-button.upright",
    { "aria-label": `The scene: ${sceneInWords(table)}`, onclick: openScene },
    h("strong.big", difficulty),
    dangerous ? "Danger" : "Scene",
  );
}

/** @param {View} table @param {BloodAndBileCharacterView} character */
function card(table, character) {
  const { id, dice, blood, assets } = character;
  const left = dice.filter(({ lost }) => !lost).map(({ trait }) => trait);
  const unused = assets.filter(({ used }) => !used).map(({ name }) => name);
  return characterCard(table, character, {
    check: () => openCheck({ character: id }),
    sheet: () => openSheet(id),
    badge: h(
      "span.blood.line",
      { role: "img", "aria-label": `Blood ${blood}: ${left.join(", ")}` },
      dice.map(({ color, trait, lost }) =>
        h("span", { class: lost && "spent" }, letteredDie(trait, color)),
      ),
    ),
    summary: unused.join(", ") || "No assets to use",
    details: sceneInWords(table),
    unable: "Must feed",
  });
}

/** @param {Required<SaveChallenge>} challenge */
function track(challenge) {
  return h(
    "button.track.box.list.tight",
    { key: `challenge ${challenge.id}`, onclick: () => editChallenge(challenge) },
    h("strong", challenge.name),
    " ",
    standing(challenge),
  );
}

/** @param {Required<SaveChallenge>} challenge */
function standing({ total, progress }) {
  return [
    meter(Math.min(1, progress / total)),
    h("small", `${progress} of ${total}`, progress >= total && ", complete"),
  ];
}
