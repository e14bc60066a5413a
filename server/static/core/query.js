import { RETRY_MS, RequestError, request } from "./http.js";
import { redraw } from "./store.js";

/** Rises whenever a view is drawn without an answer that the network lost. */
let missed = 0;

/**
 * Lets a view use what it must ask the server for. Call the result while drawing: it asks when its
 * arguments have changed, and redraws on the answer. Until then it gives the previous answer, so
 * that nothing flickers. With no network it gives neither value nor error, and keeps asking for as
 * long as it is drawn.
 * @template T
 * @returns {(path: string, body?: object, revision?: unknown) => {value: T | null, error: string | null}}
 *   A change of `revision` asks the same question again.
 */
export function query() {
  let asked = "";
  let lost = false;
  /** @type {{value: T | null, error: string | null}} */
  let answer = { value: null, error: null };

  /** @param {string} question @param {string} path @param {object} [body] */
  async function ask(question, path, body) {
    asked = question;
    let value = null;
    let failure = null;
    try {
      value = await request(path, body);
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      failure = error;
    }
    if (asked !== question) return;
    lost = failure?.reason === "offline" || failure?.reason === "busy";
    answer = { value, error: failure && !lost ? failure.message : null };
    if (lost) setTimeout(askAgain, RETRY_MS);
    redraw();
  }

  function askAgain() {
    asked = "";
    redraw();
  }

  return (path, body, revision) => {
    const question = JSON.stringify([path, body, revision]);
    if (question !== asked) ask(question, path, body);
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
