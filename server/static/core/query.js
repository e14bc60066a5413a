import { call, refusal, untilAnswered } from "./client.js";
import { redraw } from "./store.js";

/** @import { Routes } from "./contract.js" */

const NOT_LOADED = "Some of this is missing, as the tray is not answering. It will load by itself.";

/** Why the view that is being drawn has had to do without an answer. @type {Set<string>} */
let gaps = new Set();

/**
 * Lets a view use what it must ask the server for. Call the result while drawing: it asks when its
 * arguments have changed, and redraws on the answer. Until then it gives the previous answer, so
 * that nothing flickers. With no network it gives null, and keeps asking.
 * @template {keyof Routes} Name
 * @param {Name} name
 * @param {(why: string) => Routes[Name]["gives"]} [refused] Stands in for the answer to a question
 *   that is refused. Without it the answer is null, and the dialog says why.
 */
export function query(name, refused) {
  let asked = "";
  /** @type {{value?: Routes[Name]["gives"] | null, gap?: string}} */
  let answer = {};

  /** @param {string} question @param {Routes[Name]["takes"]} [values] */
  async function ask(question, values) {
    asked = question;
    /** @param {typeof answer} outcome */
    function settle(outcome) {
      if (asked === question) answer = outcome;
      redraw();
    }
    const attempt = () => (asked === question ? call(name, values) : null);
    try {
      settle({ value: await untilAnswered(attempt, () => settle({ gap: NOT_LOADED })) });
    } catch (error) {
      const { message } = refusal(error);
      settle(refused ? { value: refused(message) } : { gap: message });
    }
  }

  /** @param {Routes[Name]["takes"]} [values] @param {unknown} [revision] A new one asks again. */
  return (values, revision) => {
    const question = JSON.stringify([values, revision]);
    if (question !== asked) ask(question, values);
    if (answer.gap) gaps.add(answer.gap);
    return answer.value ?? null;
  };
}

/** What `draw` returns, and why it had to do without any answers. @template T @param {() => T} draw */
export function drawNotingGaps(draw) {
  gaps = new Set();
  return { content: draw(), gaps: [...gaps] };
}
