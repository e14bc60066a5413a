import { send, sendFile } from "../core/actions.js";
import { address } from "../core/client.js";
import { h } from "../core/dom.js";
import { closeAllDialogs } from "../core/store.js";
import {
  bind,
  button,
  downloadLink,
  fileButton,
  form,
  iconButton,
  submit,
  textField,
} from "../parts/controls.js";
import { askFirst, defineDialog, foot } from "../parts/dialog.js";
import { defineForm } from "../parts/drafts.js";

/** @import { CampaignView } from "../core/contract.js" */
/** @import { Form } from "../parts/drafts.js" */

const LOSS =
  "Its characters, history and pictures go for good, and Undo cannot bring them back. To keep a copy, export it first.";

export const openCampaigns = defineDialog(({ table }) => ({
  title: "Campaigns",
  body: [
    h(
      "ul.list",
      table.campaigns.map((campaign) => entry(campaign, campaign.id === table.campaign.id)),
    ),
    foot(
      fileButton("folder", "Import a file", (file) => sendFile("importCampaign", file)),
      button("New campaign", openNew, { class: "primary", icon: "plus" }),
    ),
  ],
}));

/** @param {CampaignView} campaign @param {boolean} current */
function entry({ id, name }, current) {
  const open = () => (current ? closeAllDialogs() : send({ type: "open_campaign", campaign: id }));
  const askToDelete = askFirst(`Delete ${name}?`, LOSS, "Yes, delete", {
    type: "delete_campaign",
    campaign: id,
  });
  return h(
    "li.row.campaign-entry.to-end",
    { key: id },
    h(
      "button.card.roomy",
      { "aria-current": current, onclick: open },
      h("strong.grow", name),
      current && h("span.badge.strong", "Playing"),
    ),
    current && iconButton("edit", "Rename", openRename),
    downloadLink("Export", address("exportCampaign", { campaign: id }), {
      class: "quiet",
      "aria-label": `Export ${name}`,
    }),
    button("Delete", askToDelete, {
      class: "quiet danger",
      "aria-label": `Delete ${name}`,
    }),
  );
}

const openNew = defineForm("new campaign", {
  start: () => ({ name: "" }),
  draw: (_table, filling) => nameForm("New campaign", "new_campaign", filling),
});

const openRename = defineForm("campaign name", {
  start: ({ campaign }) => ({ name: campaign.name }),
  saved: ({ campaign }) => ({ name: campaign.name }),
  draw: (_table, filling) => nameForm("Rename", "rename_campaign", filling),
});

/** @param {string} title @param {"new_campaign" | "rename_campaign"} type @param {Form<{name: string}>} filling */
function nameForm(title, type, { draft, save }) {
  const name = textField("Name", ...bind(draft, "name"), { required: true, autofocus: true });
  return { title, body: form(() => save({ type, ...draft }), name, foot(submit("Save"))) };
}
