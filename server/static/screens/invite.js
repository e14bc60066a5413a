import { report } from "../core/actions.js";
import { h } from "../core/dom.js";
import { changeTableCode, randomId } from "../core/http.js";
import { query } from "../core/query.js";
import { closeDialog, openDialog } from "../core/store.js";
import { button, notice } from "../parts/controls.js";
import { confirmFirst } from "../parts/dialog.js";
import { openAwakeSteps } from "./https.js";

/** @import { Invite } from "../core/contract.js" */

export function openInvite() {
  /** @type {ReturnType<typeof query<Invite>>} */
  const invite = query();
  // A browser reuses a picture whose address it has seen, which would show an old code.
  let picture = randomId();

  async function changeCode() {
    try {
      await changeTableCode();
      picture = randomId();
      closeDialog();
    } catch (error) {
      report(error);
    }
  }

  const askToChange = () =>
    confirmFirst(
      "Change the table code?",
      "Every other device, link and script will need the new code. This device stays joined.",
      "Change it",
      changeCode,
    );

  openDialog(() => {
    const { value, error } = invite("/ui/invite", undefined, picture);
    return {
      title: "Add a device",
      body: [
        error && notice("warning", error),
        value && [
          h("img.qr", { src: `/ui/invite.svg?${picture}`, alt: "QR code of the pairing link" }),
          h(
            "p.centered.muted",
            null,
            `Scan this on the same Wi-Fi, or open ${value.addresses.join(" or ")} and type:`,
          ),
          h("p.code", null, value.code),
          h(
            "div.row.centered",
            null,
            button("Keep a screen on", openAwakeSteps, { class: "quiet" }),
            button("Change the code", askToChange, { class: "quiet" }),
          ),
        ],
      ],
    };
  });
}
