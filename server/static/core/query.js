import { RequestError, request } from "./http.js";
import { redraw } from "./store.js";

/**
 * Lets a view use what it must ask the server for. Call the result while drawing: it asks when its
 * arguments have changed, and redraws on the answer. Until then it gives the previous answer, so
 * that nothing flickers.
 * @template T
 * @returns {(path: string, body?: object, revision?: unknown) => {value: T | null, error: string | null}}
 *   A change of `revision` asks the same question again.
 */
export function query() {
  let asked = "";
  /** @type {{value: T | null, error: string | null}} */
  let answer = { value: null, error: null };

  /** @param {string} question @param {string} path @param {object} [body] */
  async function ask(question, path, body) {
    asked = question;
    let next;
    try {
      next = { value: await request(path, body), error: null };
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      next = { value: null, error: error.message };
    }
    if (asked !== question) return;
    answer = next;
    redraw();
  }

  return (path, body, revision) => {
    const question = JSON.stringify([path, body, revision]);
    if (question !== asked) ask(question, path, body);
    return answer;
  };
}
