// Says outcomes aloud, on the devices that ask for it, in the browser's own voice.

import { h } from "../core/dom.js";
import { recentCheck } from "../core/lookups.js";
import { prefer, prefers } from "../core/storage.js";
import { onState, openDialog, showToast } from "../core/store.js";
import { button, chip, group, notice } from "../parts/controls.js";
import { FACES } from "../parts/die.js";
import { CROWD } from "../parts/groups.js";

/** @import { DieView, View } from "../core/contract.js" */

const OUTCOMES = "speak-outcomes";
const TOTALS = "speak-totals";

/** Newer words took over, or the page has not been touched since it was loaded. */
const HARMLESS_ERRORS = ["canceled", "interrupted", "not-allowed"];

const canSpeak = () => "speechSynthesis" in window;

export function openSpeech() {
  /** @param {string} label @param {string} name @param {string} sample */
  const toggle = (label, name, sample) =>
    chip(label, prefers(name), (on) => {
      prefer(name, on);
      if (on) say(sample);
      else speechSynthesis.cancel();
    });
  openDialog(() => ({
    title: "Speech",
    body: canSpeak()
      ? [
          group(
            "This device says",
            toggle("Outcomes", OUTCOMES, "Outcomes will be spoken."),
            toggle("Totals of plain rolls", TOTALS, "Totals will be spoken."),
          ),
          h(
            "p.muted",
            "An outcome is spoken once it is settled, and so is a question that holds it up. ",
            "After a reload, the browser stays silent until the page is tapped.",
          ),
          h(
            "div.row",
            button("Try the voice", () => say("Charmed failure."), { icon: "sound" }),
          ),
        ]
      : notice("info", "This browser cannot speak. Chrome, Edge, Firefox and Safari can."),
  }));
}

export function startSpeech() {
  if (!canSpeak()) return;
  // iOS only speaks once it has been asked to within a tap. This also loads the voices.
  const unlock = () => (prefers(OUTCOMES) || prefers(TOTALS)) && speechSynthesis.speak(words(""));
  addEventListener("click", unlock, { once: true, capture: true });
  onState(({ table }, previous) => {
    if (previous?.table.campaign.id !== table.campaign.id) return;
    const news =
      (prefers(OUTCOMES) && checkNews(table, previous.table)) ||
      (prefers(TOTALS) && totalNews(table, previous.table));
    if (news) say(news);
  });
}

/** @param {View} table @param {View} before */
function checkNews(table, before) {
  const [now, then] = [table, before].map(({ log }) =>
    log.filter(({ kind, status }) => kind === "outcome" && status === "standing"),
  );
  const fresh = now.find(({ id }) => id > lastId(before));
  const check = recentCheck(table, fresh?.check);
  const gone = table.log.find(
    ({ id, status }) => status !== "standing" && then.some((old) => old.id === id),
  );
  const question = holdingUp(table);
  return sentences([
    gone && (gone.status === "undone" ? "Undone" : fresh ? "Revised" : "Withdrawn"),
    check?.character,
    check?.verdict?.headline,
    ...(check?.verdict?.details ?? []),
    question !== holdingUp(before) && question,
  ]);
}

/** A total in doubt would sound like a sure one. @param {View} table @param {View} before */
function totalNews(table, before) {
  const [roll, earlier] = [table.plain_roll, before.plain_roll];
  const same = roll?.id === earlier?.id && spoken(roll) === spoken(earlier);
  const happened = lastId(table) > lastId(before) && table.log[0].kind !== "note";
  return happened && !same ? spoken(roll) : "";
}

/** Taught faces and dice of other shapes by name, and then the total if there is one. @param {View["plain_roll"]} roll */
function spoken(roll) {
  if (!roll?.sure) return "";
  const d6s = roll.dice.filter(({ shape }) => shape === "d6");
  const others = roll.dice.filter((die) => !d6s.includes(die));
  const taught = d6s.map(({ face }) => face).filter((face) => !FACES.includes(face));
  const counts = [...new Set(taught)].map(
    (face) => `${taught.filter((each) => each === face).length} ${face}`,
  );
  const total = `Total ${roll.total}`;
  return sentences([
    [...counts, ...(others.length < CROWD ? others : []).map(onItsShape)].join(", "),
    roll.headline === total && total,
  ]);
}

/** @param {DieView} die */
const onItsShape = ({ face, shape }) =>
  `${face} on the ${shape === "d%" ? "percentile die" : shape}`;

const lastId = (/** @type {View} */ { log }) => log[0]?.id ?? 0;

/** @param {View} table */
function holdingUp({ check, questions }) {
  if (check?.stage !== "ask") return undefined;
  return [...questions, ...check.questions].find((question) => question.blocking)?.text;
}

/** @param {(string | false | null | undefined)[]} parts */
function sentences(parts) {
  return parts.flatMap((part) => (part ? part.replace(/[^.?!]$/u, "$&.") : [])).join(" ");
}

/** Cuts off what is still being said, so that the voice never lags behind the dice. @param {string} text */
function say(text) {
  const utterance = words(text);
  utterance.onerror = ({ error }) => {
    if (HARMLESS_ERRORS.includes(error)) return;
    showToast("This device could not speak: install a voice, or turn speech off.", "warning");
  };
  speechSynthesis.cancel();
  speechSynthesis.speak(utterance);
}

/** @param {string} text */
function words(text) {
  // A voice would read "2 × moon" as "2 times moon".
  const utterance = new SpeechSynthesisUtterance(text.replaceAll(" × ", " "));
  utterance.lang = navigator.language.startsWith("en") ? navigator.language : "en-US";
  return utterance;
}
