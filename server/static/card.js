// The card to print and stick on the tray.

import { call, refusal } from "./core/client.js";
import { h, patch } from "./core/dom.js";
import { button, notice } from "./parts/controls.js";

/** @import { Card, QrLink } from "./core/contract.js" */

/** @param {Card} card */
function paper({ hotspot, table, address, code }) {
  return h(
    "article.paper",
    h("h1", "Charmtray"),
    h(
      "div.codes",
      hotspot &&
        step("Join its Wi-Fi", "Where the tray knows no other network.", hotspot, {
          Network: hotspot.name,
          Password: hotspot.password,
        }),
      step("Open the table", "On the same Wi-Fi as the tray.", table, {
        Address: address.replace("http://", ""),
        "Table code": code,
      }),
    ),
    hotspot &&
      h(
        "p",
        "Plug the tray in, and give it two minutes. If the table does not open on the tray's own ",
        `Wi-Fi, switch mobile data off, or open ${hotspot.address}.`,
      ),
  );
}

/** @param {string} title @param {string} when @param {QrLink} link @param {Record<string, string>} facts */
function step(title, when, { qr_code }, facts) {
  const rows = Object.entries(facts).map(([name, value]) => [h("dt", name), h("dd", value)]);
  return h(
    "section",
    h("h2", title),
    h("p", when),
    h("img", { src: qr_code, alt: `QR code: ${title}` }),
    h("dl", rows),
  );
}

const page = /** @type {Element} */ (document.getElementById("card-page"));
try {
  patch(
    page,
    paper(await call("card")),
    h(
      "p.muted",
      "Print this, or keep a picture of it. It holds in every house, until the table code or the ",
      "Pi's name is changed. Whoever sees it can join the table.",
    ),
    h(
      "div.row",
      button("Print", print, { class: "primary" }),
      h("a.button.quiet", { href: "/" }, "Back to the table"),
    ),
  );
} catch (failure) {
  patch(page, notice("warning", refusal(failure).message));
}
