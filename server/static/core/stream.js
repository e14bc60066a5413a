import { RETRY_MS } from "./client.js";

/** The server sends a heartbeat every 3 s, so this is two missed in a row. */
const SILENCE_MS = 8000;

/**
 * A new value, by a change from `server/changes.py`.
 * @param {any} old
 * @param {{keys?: Record<string, any>, items?: (number | [unknown])[], value?: unknown}} change
 * @returns {unknown}
 */
function changed(old, { keys, items, value }) {
  if (items) return items.map((item) => (typeof item === "number" ? old[item] : item[0]));
  if (!keys) return value;
  const fresh = Object.entries(keys).map(([key, change]) => [key, changed(old[key], change)]);
  return { ...old, ...Object.fromEntries(fresh) };
}

/**
 * Follows a stream of states for as long as the page is shown. After a sleep a stream can be dead
 * and still look open, so silence counts as a failure and waking always reconnects.
 * @param {string} url
 * @param {(state: any) => void} onState
 * @param {(online: boolean) => void} onStatus
 */
export function follow(url, onState, onStatus) {
  /** @type {EventSource | undefined} */
  let source;
  let timer = 0;
  /** @type {unknown} */
  let state;

  /** @param {() => void} action @param {number} delay */
  function schedule(action, delay) {
    clearTimeout(timer);
    timer = setTimeout(action, delay);
  }

  function close() {
    clearTimeout(timer);
    source?.close();
  }

  function fail() {
    close();
    onStatus(false);
    schedule(open, RETRY_MS);
  }

  /** @param {unknown} next */
  function take(next) {
    state = next;
    schedule(fail, SILENCE_MS);
    onState(state);
    onStatus(true);
  }

  function open() {
    close();
    // All tabs share six connections to a host, so a hidden one gives its own up.
    if (document.hidden) return;
    source = new EventSource(url);
    schedule(fail, SILENCE_MS);
    source.addEventListener("heartbeat", () => schedule(fail, SILENCE_MS));
    source.addEventListener("state", (event) => take(JSON.parse(event.data)));
    source.addEventListener("change", (event) => take(changed(state, JSON.parse(event.data))));
    source.addEventListener("unpaired", fail);
    source.addEventListener("error", fail);
  }

  document.addEventListener("visibilitychange", open);
  addEventListener("pageshow", (event) => event.persisted && open());
  addEventListener("pagehide", close);
  addEventListener("online", open);
  addEventListener("offline", fail);
  open();
}
