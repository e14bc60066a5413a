import { redraw } from "../core/store.js";
import { bind, form, textField } from "./controls.js";

/** @import { Child, Props } from "../core/dom.js" */

const AN_ADDRESS = { inputmode: "url", autocapitalize: "off", spellcheck: "false", required: true };

/**
 * A form for an address. That may hold a secret, so it is in no draft, and this tab keeps it only
 * until the tray has it. Make one for each opening, and call it while drawing.
 * @param {string} label @param {(address: string) => Promise<boolean>} give @param {Props} [props]
 * @returns {(before: Child, after: Child) => ReturnType<typeof form>}
 */
export function addressForm(label, give, props) {
  const typed = { address: "" };
  async function submit() {
    if (await give(typed.address)) typed.address = "";
    redraw();
  }
  const field = () => textField(label, ...bind(typed, "address"), { ...AN_ADDRESS, ...props });
  return (before, after) => form(submit, before, field(), after);
}
