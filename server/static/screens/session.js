import { send, thenClose } from "../core/actions.js";
import { h } from "../core/dom.js";
import { openDialog } from "../core/store.js";
import { form, numberField, submit } from "../parts/controls.js";
import { foot } from "../parts/dialog.js";
import { draftOf } from "../parts/forms.js";

/** @import { PageState } from "../core/contract.js" */

/** @param {PageState} state */
export function openSession({ table }) {
  const [draft, set] = draftOf({ type: "new_session", number: table.session + 1 });
  openDialog(() => ({
    title: "New game session",
    body: form(
      () => thenClose(send(draft)),
      h("p.muted", null, "Whatever works once a session, such as an asset, can be used again."),
      numberField("Session number", draft.number, (number) => set({ number }), { min: 1 }),
      foot(submit("Begin")),
    ),
  }));
}
