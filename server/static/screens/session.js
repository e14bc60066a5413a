import { h } from "../core/dom.js";
import { form, numberField, submit } from "../parts/controls.js";
import { foot } from "../parts/dialog.js";
import { defineForm } from "../parts/drafts.js";

/** @import { NewSession, PageState } from "../core/contract.js" */
/** @import { Form } from "../parts/drafts.js" */

const openForm = defineForm("session", sessionForm, {
  restsOn: (table) => table.session,
  overtaken: "Another device has just changed the game session.",
});

/** @param {PageState} state */
export const openSession = ({ table }) =>
  openForm({ type: "new_session", number: table.session + 1 });

/** @param {PageState} _state @param {Form<NewSession & {number: number}>} filling */
function sessionForm(_state, { draft, set, save }) {
  return {
    title: "New game session",
    body: form(
      () => save(draft),
      h("p.muted", "Whatever works once a session, such as an asset, can be used again."),
      numberField("Session number", draft.number, (number) => set({ number }), { min: 1 }),
      foot(submit("Begin")),
    ),
  };
}
