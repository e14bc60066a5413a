// Making and editing characters and extended challenges.

import { send, thenClose } from "../../core/actions.js";
import { h } from "../../core/dom.js";
import { openDialog } from "../../core/store.js";
import { form, group, numberField, stepper, submit, textField } from "../../parts/controls.js";
import { foot } from "../../parts/dialog.js";
import { dieFace } from "../../parts/die.js";
import {
  charmOnChoice,
  draftOf,
  isFilled,
  nameList,
  outlook,
  removeButton,
} from "../../parts/forms.js";

/** @import { BloodAndBileSaveCharacter, BloodAndBileSheetsView, SaveChallenge, TraitView } from "../../core/contract.js" */

export function createCharacter() {
  const type = "blood.character";
  editCharacter({ type, id: null, name: "", dice: [], assets: [], charm_on: null });
}

/** @param {Required<BloodAndBileSaveCharacter>} saved */
export function editCharacter(saved) {
  const [draft, set] = draftOf(saved);
  openDialog(({ table }) => {
    const { traits, dice_per_character: allowed } = /** @type {BloodAndBileSheetsView} */ (
      table.sheets
    );
    const spare = allowed - draft.dice.length;
    return {
      title: draft.id === null ? "New character" : "Edit character",
      body: form(
        () => thenClose(send({ ...draft, assets: draft.assets.filter(isFilled) })),
        textField("Name", draft.name, (name) => set({ name }), { required: true }),
        group(
          `${allowed} dice, in any mix`,
          traits.map((trait) => traitLine(trait, draft, spare)),
        ),
        nameList("Asset", draft.assets, "Such as Old money"),
        charmOnChoice(
          "The symbol on this player’s dice replaces",
          draft.charm_on,
          (charm_on) => set({ charm_on }),
          "As the table",
        ),
        foot(
          outlook(null, `${draft.dice.length} of ${allowed} dice chosen`),
          removeButton(draft.id),
          submit("Save", { disabled: spare !== 0 }),
        ),
      ),
    };
  });
}

/** @param {TraitView} trait @param {Required<BloodAndBileSaveCharacter>} draft @param {number} spare */
function traitLine({ label, color }, draft, spare) {
  const others = draft.dice.filter((other) => other !== color);
  const count = draft.dice.length - others.length;
  const change = (/** @type {number} */ wanted) => {
    draft.dice = [...others, ...Array(wanted).fill(color)];
  };
  return h(
    "div.row.line",
    null,
    dieFace("", color),
    h("span.grow", null, h("strong", null, label), h("span.muted", null, ` · ${color}`)),
    stepper(label, count, change, { max: count + spare }),
  );
}

export function createChallenge() {
  editChallenge({ type: "blood.challenge", id: null, name: "", total: 5, progress: 0 });
}

/** @param {Required<SaveChallenge>} saved */
export function editChallenge(saved) {
  // Only what was touched, so that saving a new name cannot put back progress made meanwhile.
  /** @type {Partial<Required<SaveChallenge>>} */
  const changes = {};
  const set = (/** @type {typeof changes} */ more) => Object.assign(changes, more);
  openDialog(({ table }) => {
    const { challenges } = /** @type {BloodAndBileSheetsView} */ (table.sheets);
    const draft = { ...(challenges.find(({ id }) => id === saved.id)?.form ?? saved), ...changes };
    return {
      title: "Extended challenge",
      body: form(
        () => thenClose(send(draft)),
        textField("Name", draft.name, (name) => set({ name }), { required: true }),
        h(
          "div.columns",
          null,
          numberField("Successes needed", draft.total, (total) => set({ total }), { min: 1 }),
          numberField("So far", draft.progress, (progress) => set({ progress })),
        ),
        foot(removeButton(draft.id), submit("Save")),
      ),
    };
  });
}
