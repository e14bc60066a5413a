import { sendAndClose } from "../core/actions.js";
import { h } from "../core/dom.js";
import { query } from "../core/query.js";
import { openDialog } from "../core/store.js";
import { button, notice } from "../parts/controls.js";
import { confirmFirst } from "../parts/dialog.js";
import { openAwakeSteps } from "./https.js";

export function openInvite() {
  const invite = query("invitation");
  const askToChange = () =>
    confirmFirst(
      "Change the table code?",
      "Every other device, link and script will need the new code. This device stays joined.",
      "Change it",
      () => sendAndClose({ type: "code.change" }),
    );

  openDialog(({ parts }) => {
    const { value, error } = invite(undefined, parts.commands.version);
    return {
      title: "Add a device",
      body: [
        error && notice("warning", error),
        value && [
          h("img.qr", { src: value.qr_code, alt: "QR code of the pairing link" }),
          h(
            "p.centered.muted",
            `Scan this on the same Wi-Fi, or open ${value.addresses.join(" or ")} and type:`,
          ),
          h("p.code", value.code),
          h(
            "div.row.centered",
            button("Keep a screen on", openAwakeSteps, { class: "quiet" }),
            button("Change the code", askToChange, { class: "quiet" }),
          ),
        ],
      ],
    };
  });
}
