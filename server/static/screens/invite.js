import { h } from "../core/dom.js";
import { query } from "../core/query.js";
import { button } from "../parts/controls.js";
import { askFirst, defineDialog } from "../parts/dialog.js";
import { openAwakeSteps } from "./https.js";

const askToChange = askFirst(
  "Change the table code?",
  "Every other device, link and script will need the new code. This device stays joined.",
  "Change it",
  { type: "code.change" },
);

export const openInvite = () => inviteTo(null);

/** Takes the character whose seat the new device gets. @type {(seat: {id: number, name: string} | null) => void} */
export const inviteTo = defineDialog(({ parts }, seat) => {
  const invitation = query("invitation", { seat: seat?.id }, parts.commands.version);
  return {
    title: seat ? `${seat.name}’s seat` : "Add a device",
    body: invitation && [
      h("img.qr", { src: invitation.qr_code, alt: "QR code of the pairing link" }),
      h(
        "p.centered.muted",
        `Scan this on the same Wi-Fi, or open ${invitation.addresses.join(" or ")} and type:`,
      ),
      h("p.code", invitation.code),
      !seat &&
        h(
          "div.row.centered",
          button("Keep a screen on", openAwakeSteps, { class: "quiet" }),
          button("Change the code", askToChange, { class: "quiet" }),
        ),
    ],
  };
});
