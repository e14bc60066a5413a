import { sendAndClose } from "../../core/actions.js";
import { h } from "../../core/dom.js";
import { query } from "../../core/query.js";
import { closeAllDialogs } from "../../core/store.js";
import { button, iconButton } from "../../parts/controls.js";
import { defineDialog } from "../../parts/dialog.js";
import { openEditor } from "./editor.js";
import { sheetsOf } from "./sheets.js";

/** @import { RuleEntry } from "../../core/contract.js" */

/** Saving a rule chooses it. @param {RuleEntry} [rule] */
const editRule = (rule) => openEditor(rule).then(closeAllDialogs);

export const openChooser = defineDialog(({ table, seq }) => {
  const list = query("rules", undefined, seq);
  const { rule: chosen, name, text } = sheetsOf(table);
  // An import or an undo can bring back a rule that has no file here.
  const about = "It has no file on this tray. Tap the pencil to save one.";
  const unfiled = { id: chosen, own: false, name, about, text, playable: text, problem: null };
  const isListed = list?.rules.some(({ id }) => id === chosen);
  const rules = list && (isListed ? list.rules : [unfiled, ...list.rules]);
  return {
    title: "Choose a rule",
    wide: true,
    body: [
      h("div.row", button("New rule", editRule, { icon: "plus" })),
      h(
        "div.rule-list.cards",
        rules?.map((rule) => entry(rule, rule.id === chosen)),
      ),
      list &&
        h(
          "p.muted.small",
          `Rules of your own are files in ${list.folder}. `,
          "Charmtray is not affiliated with any of the games named.",
        ),
    ],
  };
});

/** @param {RuleEntry} rule @param {boolean} current */
function entry(rule, current) {
  const { id, own, name, about, playable, problem } = rule;
  const edit = () => editRule(rule);
  const onclick = () =>
    playable === null ? edit() : sendAndClose({ type: "rules.choose", rule: id, text: playable });
  return h(
    "div.rule.line.tight",
    { key: id },
    h(
      "button.card",
      { "aria-current": current, onclick },
      h(
        "span",
        h("strong", name),
        " ",
        h("small", { class: problem && "refused" }, problem ?? (about || id)),
      ),
    ),
    iconButton("edit", `${own ? "Edit" : "Copy and change"} ${name}`, edit),
  );
}
