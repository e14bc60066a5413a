import { post, send, thenClose } from "../core/actions.js";
import { h } from "../core/dom.js";
import { closeAllDialogs, openDialog } from "../core/store.js";
import { button, fileButton, form, iconButton, submit, textField } from "../parts/controls.js";
import { foot } from "../parts/dialog.js";
import { icon } from "../parts/icons.js";

/** @import { CampaignView } from "../core/contract.js" */

export function openCampaigns() {
  openDialog(({ table }) => ({
    title: "Campaigns",
    body: [
      h(
        "ul.list",
        null,
        table.campaigns.map((campaign) => entry(campaign, campaign.id === table.campaign.id)),
      ),
      foot(
        fileButton("folder", "Import a file", (file) => post("/ui/campaigns/import", file)),
        button("New campaign", () => askName("New campaign", "new_campaign", ""), {
          class: "primary",
          icon: "plus",
        }),
      ),
    ],
  }));
}

/** @param {CampaignView} campaign @param {boolean} current */
function entry({ id, name }, current) {
  const open = () => (current ? closeAllDialogs() : send({ type: "open_campaign", campaign: id }));
  return h(
    "li.row",
    { key: id },
    h(
      "button.card.grow",
      { type: "button", "aria-current": current, onclick: open },
      h("strong.grow", null, name),
      current && h("span.badge.strong", null, "Playing"),
    ),
    current && iconButton("edit", "Rename", () => askName("Rename", "rename_campaign", name)),
    h(
      "a.button.quiet",
      { href: `/ui/campaigns/${id}/export`, download: true, "aria-label": `Export ${name}` },
      icon("download"),
      "Export",
    ),
  );
}

/** @param {string} title @param {"new_campaign" | "rename_campaign"} type @param {string} name */
function askName(title, type, name) {
  const draft = { type, name };
  openDialog(() => ({
    title,
    body: form(
      () => thenClose(send(draft)),
      textField("Name", draft.name, (name) => Object.assign(draft, { name }), {
        required: true,
        autofocus: true,
      }),
      foot(submit("Save")),
    ),
  }));
}
