import { address } from "../core/client.js";
import { h } from "../core/dom.js";
import { recentCheck } from "../core/lookups.js";
import { query } from "../core/query.js";
import { mayChange } from "../core/seat.js";
import { openDialog } from "../core/store.js";
import { button, chip, choice, downloadLink, dropdown, group } from "../parts/controls.js";
import { copyButton } from "../parts/copy.js";
import { defineDialog, foot } from "../parts/dialog.js";
import { dieName } from "../parts/die.js";
import { logLines } from "../table/log.js";
import { markedPicture } from "../table/tray.js";
import { openPastCheck } from "./fix.js";

/** @import { Entry, HistoryPage, Mark, PicturedDie, View } from "../core/contract.js" */

/** @typedef {{character: string | null, session: number | null, rolls_only: boolean}} Filter */

/** With more choices than this, buttons would push the rolls off a phone's screen. */
const MOST_CHIPS = 6;

export function openHistory() {
  /** @type {Filter} */
  const filter = { character: null, session: null, rolls_only: false };
  /** Where each page after the first begins, up to the one shown. @type {number[]} */
  let trail = [];

  /** @param {Partial<Filter>} change */
  function narrow(change) {
    Object.assign(filter, change);
    trail = [];
  }

  /** @param {number[]} next */
  function turnTo(next) {
    trail = next;
    document.querySelector(".history")?.closest(".dialog-body")?.scrollTo(0, 0);
  }

  openDialog(({ table }) => {
    const wanted = { ...filter, before: trail[trail.length - 1] };
    const page = query("history", wanted, [table.version, table.log[0]?.id]);
    return {
      title: "History",
      wide: true,
      body: page && [
        h("div.columns", filters(page, filter, narrow)),
        h("div.history.stack", rolls(page, table)),
        foot(downloads(filter, table.session), pager(trail, page.older, turnTo)),
      ],
    };
  });
}

/** @param {HistoryPage} page @param {Filter} filter @param {(change: Partial<Filter>) => void} narrow */
function filters({ characters, sessions }, filter, narrow) {
  const names = Object.entries(characters).map(([value, label]) => ({ value, label }));
  names.sort((one, other) => one.label.localeCompare(other.label));
  const evenings = sessions.map((value) => ({ value, label: String(value) }));
  return [
    oneOrAll("Character", names, filter.character, (character) => narrow({ character })),
    oneOrAll("Game session", evenings, filter.session, (session) => narrow({ session })),
    group(
      "Show",
      chip("Only rolls", filter.rolls_only, (rolls_only) => narrow({ rolls_only })),
    ),
  ];
}

/**
 * @template {string | number} T
 * @param {string} label @param {{value: T, label: string}[]} each
 * @param {T | null} chosen @param {(value: T | null) => void} choose
 */
function oneOrAll(label, each, chosen, choose) {
  if (each.length === 0) return null;
  const options = [{ value: null, label: "All", props: { key: "all" } }, ...each];
  if (options.length <= MOST_CHIPS) return choice(label, options, chosen, choose);
  return h(
    "label.group",
    { key: label },
    h("span.caption", label),
    dropdown(label, options, chosen, choose),
  );
}

/** The lines, under a heading for each game session and day. @param {HistoryPage} page @param {View} table */
function rolls({ entries, kept_pictures }, table) {
  if (entries.length === 0) return h("p.muted", "No rolls here yet.");
  /** @type {{heading: string, lines: Entry[]}[]} */
  const days = [];
  for (const line of entries) {
    const date = new Date(line.time * 1000).toLocaleDateString([], { dateStyle: "full" });
    const heading = `Game session ${line.session} · ${date}`;
    if (days[days.length - 1]?.heading !== heading) days.push({ heading, lines: [] });
    days[days.length - 1].lines.push(line);
  }
  const tools = (/** @type {Entry} */ line) => [
    correctButton(line, table),
    line.dice.length > 0 && line.status === "standing" && copyButton(line),
    thumbnail(line, kept_pictures),
  ];
  return days.map(({ heading, lines }) =>
    h("section.list", { key: heading }, h("h3.caption", heading), logLines(lines, tools)),
  );
}

/** @param {Entry} line @param {View} table */
function correctButton({ check, kind, status }, table) {
  const recent = kind === "outcome" && status === "standing" && recentCheck(table, check);
  if (!recent || !mayChange(table, recent)) return null;
  return button("Correct", () => openPastCheck(check), { class: "quiet", icon: "edit" });
}

/** @param {Entry} line @param {string[]} kept */
function thumbnail(line, kept) {
  const id = line.picture_id;
  if (id === null) return null;
  if (!kept.includes(id)) return h("span.thumbnail.view.muted", "Picture no longer kept");
  return h(
    "button.thumbnail.view",
    { "aria-haspopup": "dialog", onclick: () => openPicture(line, id) },
    h("img", {
      loading: "lazy",
      src: address("rollJpeg", { roll: id }),
      alt: "Show the tray at this roll",
    }),
  );
}

/** @type {(line: Entry, roll: string) => void} */
const openPicture = defineDialog((_state, line, roll) => {
  const picture = query("rollPicture", { roll });
  const url = address("rollJpeg", { roll });
  const marked =
    picture && markedPicture(url, [picture.width, picture.height], picture.dice.map(mark));
  return {
    title: "As the camera read it",
    wide: true,
    body: [marked && h("div.view.past-view", marked), logLines([line])],
  };
});

/** @param {PicturedDie} die @returns {Partial<Mark> & Pick<Mark, "box">} */
function mark({ box, face, color, shape, sure, status }) {
  const label = `${face && dieName({ face, color })}${sure ? "" : "?"}`;
  return { box, shape, label, role: status === "thrown" ? "plain" : "ignored" };
}

/** A recap is of one evening: the chosen one, or else this one. @param {Filter} filter @param {number} now */
function downloads({ character, session: chosen }, now) {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const session = chosen ?? now;
  const recap = address("sessionRecap", { character, session, zone });
  return h(
    "div.row.downloads.flush",
    downloadLink("CSV", address("historyCsv", { character, session: chosen, zone }), {
      class: "quiet",
    }),
    downloadLink(`Recap of session ${session}`, recap, { class: "quiet" }),
  );
}

/** @param {number[]} trail @param {number | null} older @param {(trail: number[]) => void} turnTo */
function pager(trail, older, turnTo) {
  if (trail.length === 0 && older === null) return null;
  // Until the next page arrives, `older` is still that of the last.
  const canGoOn = older !== null && !trail.includes(older);
  return h(
    "div.row.pager",
    button("Newer", () => turnTo(trail.slice(0, -1)), { "aria-disabled": trail.length === 0 }),
    h("span.muted.small", { role: "status" }, `Page ${trail.length + 1}`),
    button("Older", () => canGoOn && turnTo([...trail, older]), { "aria-disabled": !canGoOn }),
  );
}
