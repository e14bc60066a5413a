import { send, sendAndClose } from "../../core/actions.js";
import { h } from "../../core/dom.js";
import { seatOf } from "../../core/seat.js";
import { prefers } from "../../core/storage.js";
import { openDialog } from "../../core/store.js";
import { chip, choice, numbers, tile } from "../../parts/controls.js";
import { dieFace } from "../../parts/die.js";
import { optionalChips } from "../../parts/forms.js";
import { defineCheckForm, defineGroupForm } from "../check-form.js";
import { sheetsOf } from "./creation.js";

/** @import { BloodAndBileOpen, SetScene, View } from "../../core/contract.js" */
/** @typedef {Pick<BloodAndBileOpen, "difficulty" | "dangerous" | "challenge">} Stakes */

/** @type {import("../check-form.js").CheckParts<BloodAndBileOpen>} */
const parts = {
  blank: { type: "blood.check" },
  given(table) {
    const { difficulty, dangerous, challenge } = sheetsOf(table).scene;
    return { difficulty, dangerous, challenge };
  },
  controls(table, { draft, set }) {
    if (draft.amends) return stakesControls(table, draft, set);
    return seatOf(table) ? h("p.muted", sceneInWords(table)) : sceneControls(table);
  },
  last(table, id) {
    const { characters, traits } = sheetsOf(table);
    const blood = characters.find((one) => one.id === id)?.dice.filter(({ lost }) => !lost);
    const options = traits.map(({ id, label, color }) => {
      const left = blood?.filter(({ trait }) => trait === id).length;
      return tile(id, [dieFace({ color }), label], blood ? `${left} ${color} left` : color);
    });
    return { label: "Trait", field: "trait", options };
  },
  odds({ stage, advice }) {
    const best = stage === "throw" && prefers("odds") && advice.find(({ best }) => best);
    return best && [h("strong", best.chance.percent), " at best"];
  },
};

export const openCheck = defineCheckForm("blood check", parts);
export const openGroup = defineGroupForm("blood.group", parts, { shared: sceneControls });

/** The GM's terms, which stay until they are changed. @param {View} table @param {(scene: SetScene) => unknown} [act] */
export function sceneControls(table, act = send) {
  const { scene } = sheetsOf(table);
  return stakesControls(table, /** @type {Stakes} */ (scene), (changes) =>
    act({ ...scene, ...changes }),
  );
}

export const openScene = () =>
  openDialog(({ table }) => ({ title: "The scene", body: sceneControls(table, sendAndClose) }));

/** @param {View} table */
export function sceneInWords(table) {
  const { scene, challenges } = sheetsOf(table);
  const toward = challenges.find(({ id }) => id === scene.challenge)?.name;
  const words = [`Difficulty ${scene.difficulty}`, scene.dangerous && "dangerous", toward];
  return words.filter(Boolean).join(", ");
}

/** @param {View} table @param {Stakes} stakes @param {(changes: Partial<Stakes>) => unknown} change */
function stakesControls(table, { difficulty, dangerous = false, challenge = null }, change) {
  const { difficulties, challenges } = sheetsOf(table);
  const open = challenges.filter(({ id, progress, total }) => progress < total || id === challenge);
  const options = numbers(difficulties[0], difficulties[difficulties.length - 1]);
  return h(
    "div.stakes.row",
    choice(
      "Difficulty",
      options,
      difficulty,
      (to) => to === difficulty || change({ difficulty: to }),
    ),
    h(
      "div.row",
      chip("Dangerous", dangerous, (dangerous) => change({ dangerous })),
      optionalChips(
        "challenge",
        open.map(({ id, name }) => ({ id, name: `Toward ${name}` })),
        challenge,
        (challenge) => change({ challenge }),
      ),
    ),
  );
}
