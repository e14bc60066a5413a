import { h } from "../core/dom.js";
import { query } from "../core/query.js";
import { openDialog } from "../core/store.js";
import { button, choice, notice } from "../parts/controls.js";
import { foot } from "../parts/dialog.js";
import { dieName } from "../parts/die.js";
import { icon } from "../parts/icons.js";
import { markedPicture } from "../table/tray.js";
import { logLines } from "./log.js";

/** @import { Entry, HistoryPage, Mark, PictureView, PicturedDie } from "../core/contract.js" */

/** @typedef {{character: string | null, session: number | null}} Filter */

/** With more choices than this, buttons would push the rolls off a phone's screen. */
const MOST_CHIPS = 6;

export function openHistory() {
  /** @type {ReturnType<typeof query<HistoryPage>>} */
  const ask = query();
  /** @type {Filter} */
  const filter = { character: null, session: null };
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
    document.querySelector(".history")?.closest(".sheet-body")?.scrollTo(0, 0);
  }

  openDialog(({ table }) => {
    const path = address("/ui/history", { ...filter, before: trail[trail.length - 1] });
    const { value: page, error } = ask(path, undefined, [table.version, table.log[0]?.id]);
    return {
      title: "History",
      wide: true,
      body: [
        error && notice("warning", error),
        page && [
          filters(page, filter, narrow),
          h("div.history.stack", null, rolls(page)),
          foot(downloads(filter, table.session), pager(trail, page.older, turnTo)),
        ],
      ],
    };
  });
}

/** @param {string} path @param {Record<string, string | number | null | undefined>} values */
function address(path, values) {
  const given = Object.entries(values).flatMap(([name, value]) =>
    value === null || value === undefined ? [] : [[name, String(value)]],
  );
  return `${path}?${new URLSearchParams(given)}`;
}

/** @param {HistoryPage} page @param {Filter} filter @param {(change: Partial<Filter>) => void} narrow */
function filters({ characters, sessions }, filter, narrow) {
  return h(
    "div.columns",
    null,
    oneOrAll("Character", characters, filter.character, (character) => narrow({ character })),
    oneOrAll("Game session", sessions, filter.session, (session) => narrow({ session })),
  );
}

/**
 * @template {string | number} T
 * @param {string} label @param {T[]} values @param {T | null} chosen @param {(value: T | null) => void} choose
 */
function oneOrAll(label, values, chosen, choose) {
  if (values.length === 0) return null;
  const options = [null, ...values].map((value, key) => ({
    value,
    label: String(value ?? "All"),
    props: { key },
  }));
  if (options.length <= MOST_CHIPS) return choice(label, options, chosen, choose);
  const onchange = (/** @type {{target: HTMLSelectElement}} */ { target }) =>
    choose(options[target.selectedIndex].value);
  const value = options.findIndex((option) => option.value === chosen);
  return h(
    "label.group",
    { key: label },
    h("span.caption", null, label),
    h(
      "select.chip",
      { value, onchange, "aria-label": label },
      options.map((option, index) => h("option", { value: index }, option.label)),
    ),
  );
}

/** The lines, under a heading for each game session and day. @param {HistoryPage} page */
function rolls({ entries, kept_pictures }) {
  if (entries.length === 0) return h("p.muted", null, "No rolls here yet.");
  /** @type {{heading: string, lines: Entry[]}[]} */
  const days = [];
  for (const line of entries) {
    const date = new Date(line.time * 1000).toLocaleDateString([], { dateStyle: "full" });
    const heading = `Game session ${line.session} · ${date}`;
    if (days[days.length - 1]?.heading !== heading) days.push({ heading, lines: [] });
    days[days.length - 1].lines.push(line);
  }
  const tools = (/** @type {Entry} */ line) => thumbnail(line, kept_pictures);
  return days.map(({ heading, lines }) =>
    h("section", { key: heading }, h("h3.caption", null, heading), logLines(lines, tools)),
  );
}

/** @param {Entry} line @param {string[]} kept */
function thumbnail(line, kept) {
  const id = line.picture_id;
  if (id === null) return null;
  if (!kept.includes(id)) return h("span.thumbnail.muted", null, "Picture no longer kept");
  return h(
    "button.thumbnail",
    { type: "button", "aria-haspopup": "dialog", onclick: () => openPicture(line, id) },
    h("img", { loading: "lazy", src: `${rollPath(id)}.jpg`, alt: "Show the tray at this roll" }),
  );
}

const rollPath = (/** @type {string} */ id) => `/ui/rolls/${encodeURIComponent(id)}`;

/** @param {Entry} line @param {string} id */
function openPicture(line, id) {
  /** @type {ReturnType<typeof query<PictureView>>} */
  const ask = query();
  openDialog(() => {
    const { value: picture, error } = ask(rollPath(id));
    return {
      title: "As the camera read it",
      wide: true,
      body: [
        error && notice("warning", error),
        picture &&
          h(
            "div.view.past-view",
            null,
            markedPicture(id, [picture.width, picture.height], picture.dice.map(mark)),
          ),
        logLines([line]),
      ],
    };
  });
}

/** @param {PicturedDie} die @returns {Mark} */
function mark(die) {
  const label = `${dieName(die)}${die.sure ? "" : "?"}`;
  return { box: die.box, label, role: die.status === "thrown" ? "plain" : "ignored", die: null };
}

/** A recap is of one evening: the chosen one, or else this one. @param {Filter} filter @param {number} now */
function downloads(filter, now) {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const session = filter.session ?? now;
  /** @param {string} href @param {string} label */
  const link = (href, label) =>
    h("a.button.quiet", { href, download: true }, icon("download"), label);
  return h(
    "div.row.downloads",
    null,
    link(address("/ui/history.csv", { ...filter, zone }), "CSV"),
    link(address("/ui/recap.md", { ...filter, session, zone }), `Recap of session ${session}`),
  );
}

/** @param {number[]} trail @param {number | null} older @param {(trail: number[]) => void} turnTo */
function pager(trail, older, turnTo) {
  if (trail.length === 0 && older === null) return null;
  // Until the next page arrives, `older` is still that of the last.
  const canGoOn = older !== null && !trail.includes(older);
  return h(
    "div.row.pager",
    null,
    button("Newer", () => turnTo(trail.slice(0, -1)), { "aria-disabled": trail.length === 0 }),
    h("span.muted.small", { role: "status" }, `Page ${trail.length + 1}`),
    button("Older", () => canGoOn && turnTo([...trail, older]), { "aria-disabled": !canGoOn }),
  );
}
