import { call, refusal, untilAnswered } from "./client.js";
import { latest, redraw } from "./store.js";

/** @import { Routes } from "./contract.js" */
/** @import { Dialog } from "./store.js" */
/** @typedef {{question?: string, value?: any, gap?: string}} Query `gap` is why it has no value. */

const NOT_LOADED = "Some of this is missing, as the tray is not answering. It will load by itself.";

/** What each dialog has asked, by route. @type {WeakMap<Dialog, Record<string, Query>>} */
const asked = new WeakMap();
/** Of the dialog that is being drawn. @type {{queries: Record<string, Query>, gaps: Set<string>}} */
let drawing;

/**
 * Lets a dialog, while it draws, use what it must ask the server for. This asks when the arguments
 * have changed, and redraws on the answer. Until then it gives the previous answer, so that nothing
 * flickers. With no network it gives null, and keeps asking.
 * A dialog has one question for each route: two different ones would go on replacing each other.
 * @template {keyof Routes} Name
 * @param {Name} name
 * @param {Routes[Name]["takes"]} [values]
 * @param {unknown} [revision] A new one asks again.
 * @param {(why: string) => Routes[Name]["gives"]} [refused] Stands in for the answer to a question
 *   that is refused. Without it the answer is null, and the dialog says why.
 * @returns {Routes[Name]["gives"] | null}
 */
export function query(name, values, revision, refused) {
  const { queries, gaps } = drawing;
  const question = JSON.stringify([values, revision]);
  const isWanted = () => queries[name]?.question === question;
  /** @param {Query} outcome */
  function settle(outcome) {
    if (isWanted()) queries[name] = { ...outcome, question };
    redraw();
  }
  async function ask() {
    const attempt = () => (isWanted() ? call(name, values) : null);
    try {
      settle({ value: await untilAnswered(attempt, () => settle({ gap: NOT_LOADED })) });
    } catch (error) {
      const { message } = refusal(error);
      settle(refused ? { value: refused(message) } : { gap: message });
    }
  }
  if (!isWanted()) {
    queries[name] = { ...queries[name], question };
    ask();
  }
  const { value = null, gap } = queries[name];
  if (gap) gaps.add(gap);
  return value;
}

/** What a dialog shows, and why it had to do without any answers. @param {Dialog} dialog */
export function drawWithQueries(dialog) {
  drawing = { queries: asked.get(dialog) ?? {}, gaps: new Set() };
  asked.set(dialog, drawing.queries);
  return { content: dialog(latest()), gaps: [...drawing.gaps] };
}
