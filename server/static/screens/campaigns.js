import { send, sendFile } from "../core/actions.js";
import { address } from "../core/client.js";
import { h } from "../core/dom.js";
import { closeAllDialogs, openDialog } from "../core/store.js";
import {
  button,
  downloadLink,
  fileButton,
  form,
  iconButton,
  submit,
  textField,
} from "../parts/controls.js";
import { askFirst, foot } from "../parts/dialog.js";
import { defineForm } from "../parts/drafts.js";

/** @import { CampaignView, NewCampaign, PageState, RenameCampaign } from "../core/contract.js" */
/** @import { Form } from "../parts/drafts.js" */

const LOSS =
  "Its characters, history and pictures go for good, and Undo cannot bring them back. To keep a copy, export it first.";

export function openCampaigns() {
  openDialog(({ table }) => ({
    title: "Campaigns",
    body: [
      h(
        "ul.list",
        table.campaigns.map((campaign) => entry(campaign, campaign.id === table.campaign.id)),
      ),
      foot(
        fileButton("folder", "Import a file", (file) => sendFile("importCampaign", file)),
        button("New campaign", () => openNew({ type: "new_campaign", name: "" }), {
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
  const askToDelete = askFirst(`Delete ${name}?`, LOSS, "Yes, delete", {
    type: "delete_campaign",
    campaign: id,
  });
  return h(
    "li.row.campaign-entry",
    { key: id },
    h(
      "button.card.grow",
      { "aria-current": current, onclick: open },
      h("strong.grow", name),
      current && h("span.badge.strong", "Playing"),
    ),
    current && iconButton("edit", "Rename", () => openRename({ type: "rename_campaign", name })),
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

const openNew = defineForm("new campaign", nameForm);
const openRename = defineForm("campaign name", nameForm, {
  saved: ({ campaign }, draft) => ({ ...draft, name: campaign.name }),
});

/** @param {PageState} _state @param {Form<NewCampaign | RenameCampaign>} filling */
function nameForm(_state, { draft, set, save }) {
  return {
    title: draft.type === "new_campaign" ? "New campaign" : "Rename",
    body: form(
      () => save(draft),
      textField("Name", draft.name, (name) => set({ name }), { required: true, autofocus: true }),
      foot(submit("Save")),
    ),
  };
}
