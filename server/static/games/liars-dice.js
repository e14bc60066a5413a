import { h } from "../core/dom.js";
import { button, choice, form, numberField } from "../parts/controls.js";
import { defineForm } from "../parts/drafts.js";
import { checkFoot, outlook, savedTerms } from "../parts/forms.js";
import { faceKeys, handful } from "../parts/keypad.js";

/** @import { CheckView, LiarsDiceOpen, LiarsDiceSheetsView, PageState } from "../core/contract.js" */
/** @import { Form } from "../parts/drafts.js" */
/** @import { Die } from "../parts/die.js" */

/** Two players' cups, until a first showdown says otherwise. */
const FIRST_IN_PLAY = 10;

/** @type {import("./index.js").Game} */
export const liarsDice = {
  icon: "cup",
  blurb: "Bid, bluff, and let the tray count the showdown.",
  welcome: () => ({
    title: "Someone is lying",
    text: "When a bid is challenged, enter it and slide the dice into the tray.",
  }),
  openCheck,
  dock(table) {
    const last = table.check?.terms;
    const in_play = last?.type === "liars.check" ? last.in_play : FIRST_IN_PLAY;
    const call = () => openCheck({ type: "liars.check", in_play });
    return button("Call a bid", call, { class: "primary large call", icon: "cup" });
  },
};

const openForm = defineForm("bid", bidForm, { saved: savedTerms });

/** Stays on this device: it goes into the preview, and not into the check. @type {Die[]} */
let hand = [];

/** @param {Partial<LiarsDiceOpen>} terms */
function openCheck(terms) {
  hand = [];
  openForm(/** @type {LiarsDiceOpen} */ (terms));
}

/** @param {PageState} state @param {Form<LiarsDiceOpen>} filling */
function bidForm({ table }, filling) {
  const { draft, set, preview, save } = filling;
  const { faces, most_dice } = /** @type {LiarsDiceSheetsView} */ (table.sheets);
  const ready = Boolean(draft.face) && draft.count <= draft.in_play;
  const result = ready ? preview(table, { ...draft, hand: hand.map(({ face }) => face) }) : null;
  const counts = Array.from({ length: draft.in_play }, (_, index) => index + 1);
  return {
    title: draft.amends ? "Correct the bid" : "The bid",
    body: form(
      () => save(draft),
      numberField("Dice in play", draft.in_play, (in_play) => set({ in_play }), {
        min: 1,
        max: most_dice,
      }),
      choice(
        "How many",
        counts.map((value) => ({ value, label: value, props: { class: "number" } })),
        draft.count,
        (count) => set({ count }),
      ),
      faceKeys("Of which face", "other", (face) => set({ face }), {
        chosen: draft.face ?? null,
        faces: faces.map(({ face }) => face),
        note: (face) => faces.some((other) => other.face === face && other.wild) && "wild",
      }),
      ownHand(hand, result?.check?.chance?.fraction),
      checkFoot(table, filling, {
        ready,
        summary: outlook(
          result,
          ready ? odds(result?.check) : "Choose how many, and of which face.",
        ),
      }),
    ),
  };
}

/** @param {Die[]} hand @param {string} [fraction] */
function ownHand(hand, fraction) {
  return h(
    "details",
    null,
    h("summary", null, "Odds from the dice you can see"),
    h(
      "div.stack",
      null,
      handful(hand, "Other devices are not shown these."),
      faceKeys("Your dice", "other", (face) => hand.push({ face, color: "other" })),
      fraction && h("p.muted.small", null, `Exactly ${fraction}`),
    ),
  );
}

/** @param {CheckView | null | undefined} check */
function odds(check) {
  if (!check) return null;
  if (!check.chance) return check.verdict?.headline ?? check.prompt;
  return [h("strong", null, check.chance.percent), " that it stands"];
}
