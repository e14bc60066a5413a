import { sendAndClose } from "../../core/actions.js";
import { h } from "../../core/dom.js";
import { query } from "../../core/query.js";
import { openDialog } from "../../core/store.js";
import { iconButton } from "../../parts/controls.js";
import { openEditor } from "./editor.js";
import { sheetsOf } from "./sheets.js";

/** @import { RuleEntry } from "../../core/contract.js" */

export function openChooser() {
  const ask = query("rules");
  openDialog(({ table, seq }) => {
    const list = ask(undefined, seq);
    return {
      title: "Choose a rule",
      wide: true,
      body: [
        h(
          "div.rule-list",
          list?.rules.map((rule) => entry(rule, rule.id === sheetsOf(table).rule)),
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
}

/** @param {RuleEntry} rule @param {boolean} current */
function entry(rule, current) {
  const { id, own, name, about, playable, problem } = rule;
  const edit = () => openEditor(rule);
  const onclick = () =>
    playable === null ? edit() : sendAndClose({ type: "rules.choose", rule: id, text: playable });
  return h(
    "div.rule",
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
