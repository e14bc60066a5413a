import { call, refusal, untilAnswered } from "./client.js";
import { redraw } from "./store.js";

/** @import { Routes } from "./contract.js" */

/** Rises whenever a view is drawn without an answer that the network lost. */
let missed = 0;

/**
 * Lets a view use what it must ask the server for. Call the result while drawing: it asks when its
 * arguments have changed, and redraws on the answer. Until then it gives the previous answer, so
 * that nothing flickers. With no network it gives neither value nor error, and keeps asking.
 * @template {keyof Routes} Name
 * @param {Name} name
 */
export function query(name) {
  let asked = "";
  let lost = false;
  /** @type {{value: Routes[Name]["gives"] | null, error: string | null}} */
  let answer = { value: null, error: null };

  /** @param {string} question @param {Routes[Name]["takes"]} [values] */
  async function ask(question, values) {
    asked = question;
    /** @param {typeof answer} outcome */
    function settle(outcome, silent = false) {
      if (asked !== question) return;
      [answer, lost] = [outcome, silent];
      redraw();
    }
    const attempt = () => (asked === question ? call(name, values) : null);
    try {
      const value = await untilAnswered(attempt, () => settle({ value: null, error: null }, true));
      settle({ value, error: null });
    } catch (error) {
      settle({ value: null, error: refusal(error).message });
    }
  }

  /** @param {Routes[Name]["takes"]} [values] @param {unknown} [revision] A new one asks again. */
  return (values, revision) => {
    const question = JSON.stringify([values, revision]);
    if (question !== asked) ask(question, values);
    if (lost) missed += 1;
    return answer;
  };
}

/** What `draw` returns, and whether it had to do without an answer. @template T @param {() => T} draw */
export function drawNotingGaps(draw) {
  const before = missed;
  const content = draw();
  return { content, incomplete: missed > before };
}
