import { h } from "../core/dom.js";
import { bind, form, numberField, submit } from "../parts/controls.js";
import { foot } from "../parts/dialog.js";
import { defineForm } from "../parts/drafts.js";

export const openSession = defineForm("session", {
  start: (table) => ({ number: table.session + 1 }),
  restsOn: (table) => table.session,
  overtaken: "Another device has just changed the game session.",
  draw: (_table, { draft, save }) => ({
    title: "New game session",
    body: form(
      () => save({ type: "new_session", ...draft }),
      h("p.muted", "Whatever works once a session, such as an asset, can be used again."),
      numberField("Session number", ...bind(draft, "number"), { min: 1 }),
      foot(submit("Begin")),
    ),
  }),
});
