// Offers the tray in Foundry's dice configuration, and keeps it connected.

import { catchUp, METHOD, noteWaitingRolls, offer } from "./dice.js";
import { followTray } from "./tray.js";

const SETTINGS = /** @type {const} */ ([
  ["address", "The tray's address", "As Charmtray's Remote players screen shows it."],
  ["token", "Read-only token", "From the same screen. It lets this browser read rolls."],
]);

const status = Object.assign(document.createElement("div"), { id: "charmtray-status" });
status.setAttribute("role", "status");
let disconnect = () => {};

/** @param {string | null} trouble */
function showStatus(trouble) {
  status.textContent = trouble
    ? `Charmtray is not connected: ${trouble}.`
    : "Charmtray is connected";
  status.classList.toggle("connected", !trouble);
}

/** @param {"address" | "token"} key */
const setting = (key) => game.settings?.get("charmtray", key).trim() ?? "";

function connect() {
  disconnect();
  const address = setting("address");
  // Players who have no tray see nothing of it.
  status.hidden = !address;
  if (!address) return;
  let origin;
  try {
    ({ origin } = new URL(address.includes("://") ? address : `http://${address}`));
  } catch {
    showStatus("its address should be like http://192.168.1.20:8000");
    return;
  }
  showStatus("waiting for the tray");
  disconnect = followTray(origin, setting("token"), {
    roll: offer,
    earlier: catchUp,
    alive: noteWaitingRolls,
    status: showStatus,
  });
}

Hooks.once("init", () => {
  /** The published types ask for a `resolver`, but without one Foundry shows its own dialog. */
  const method = /** @satisfies {Omit<CONFIG.Dice.FulfillmentMethod, "resolver">} */ ({
    label: "Charmtray",
    icon: '<i class="fa-solid fa-dice"></i>',
    interactive: true,
  });
  Object.assign(CONFIG.Dice.fulfillment.methods, { [METHOD]: method });
  for (const [key, name, hint] of SETTINGS) {
    // For this browser alone, so that one player's dice never fill another's roll.
    game.settings?.register("charmtray", key, {
      name,
      hint,
      scope: "client",
      config: true,
      type: String,
      default: "",
      onChange: connect,
    });
  }
});

Hooks.once("ready", () => {
  document.body.append(status);
  connect();
});
