import { h } from "../../core/dom.js";
import { recentCheck } from "../../core/lookups.js";
import { bind, choice, form, numberField, numbers } from "../../parts/controls.js";
import { defineForm, preview } from "../../parts/drafts.js";
import { checkFoot, savedTerms } from "../../parts/forms.js";
import { faceKeys, handful } from "../../parts/keypad.js";
import { sheetsOf } from "./players.js";

/** @import { CheckView, LiarsDiceOpen, Player, View } from "../../core/contract.js" */
/** @import { Form } from "../../parts/drafts.js" */
/** @import { Die } from "../../parts/die.js" */

/** Stays on this device: it goes into the preview, and not into the check. @type {Die[]} */
let hand = [];

export const openCheck = defineForm("bid", {
  start(_table, /** @type {Partial<LiarsDiceOpen>} */ terms) {
    hand = [];
    return /** @type {LiarsDiceOpen} */ (terms);
  },
  saved: savedTerms,
  restsOn: ({ check }, { amends }) => amends || check?.id,
  overtaken: "A bid was called or cancelled on another device. Look before you call one.",
  draw(table, filling) {
    const { draft, set, save } = filling;
    const { faces, wild, most_dice, players } = sheetsOf(table);
    const seated = draft.amends ? Boolean(draft.bidder) : !draft.in_play;
    const inPlay = draft.in_play ?? diceInPlay(table, draft, players);
    const named = !seated || Boolean(draft.bidder && draft.challenger);
    const ready = named && Boolean(draft.face) && draft.count <= inPlay;
    const missing = named ? "Choose how many, and of which face." : "Choose both players.";
    const result = ready ? preview(table, { ...draft, hand: hand.map(({ face }) => face) }) : null;
    return {
      title: draft.amends ? "Correct the bid" : "The bid",
      body: form(
        () => save(draft),
        seated && rivals(filling, players),
        draft.in_play &&
          numberField("Dice in play", inPlay, (in_play) => set({ in_play }), {
            min: 1,
            max: most_dice,
          }),
        choice("How many", numbers(1, inPlay), ...bind(draft, "count")),
        faceKeys("Of which face", {}, (face) => set({ face }), {
          chosen: draft.face ?? null,
          faces,
          note: (face) => face === wild && "wild",
        }),
        ownHand(hand, result?.check?.chance?.fraction),
        checkFoot(table, filling, result ?? missing, odds),
      ),
    };
  },
});

/** @param {View} table @param {LiarsDiceOpen} draft @param {Player[]} players */
function diceInPlay(table, { amends }, players) {
  const corrected = recentCheck(table, amends);
  if (corrected) return corrected.dice.length + corrected.dice_wanted;
  return players.reduce((sum, { dice }) => sum + dice, 0);
}

/** @param {Form<LiarsDiceOpen>} filling @param {Player[]} players */
function rivals({ draft, set }, players) {
  const able = players.filter(({ dice }) => dice > 0 || draft.amends);
  const options = able.map(({ id, name }) => ({ value: id, label: name }));
  /** With two left, naming one names the other. @param {number} id @param {number | null} [chosen] */
  const other = (id, chosen) => {
    if (able.length === 2) return able.find((player) => player.id !== id)?.id ?? null;
    return chosen === id ? null : (chosen ?? null);
  };
  return [
    choice("Who made the bid", options, draft.bidder ?? 0, (bidder) =>
      set({ bidder, challenger: other(bidder, draft.challenger) }),
    ),
    choice("Who challenged it", options, draft.challenger ?? 0, (challenger) =>
      set({ challenger, bidder: other(challenger, draft.bidder) }),
    ),
  ];
}

/** @param {Die[]} hand @param {string} [fraction] */
function ownHand(hand, fraction) {
  return h(
    "details",
    h("summary", "Odds from the dice you can see"),
    h(
      "div.stack",
      handful(hand, "Other devices are not shown these."),
      faceKeys("Your dice", {}, (face) => hand.push({ face, color: "other" })),
      fraction && h("p.muted.small", `Exactly ${fraction}`),
    ),
  );
}

/** @param {CheckView} check */
const odds = ({ chance }) => chance && [h("strong", chance.percent), " that it stands"];
