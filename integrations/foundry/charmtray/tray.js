// Follows a tray's settled rolls through its public routes. Nothing here knows of Foundry.

/** @import { RollsPage, SettledRoll } from "../../../server/static/core/contract.js" */

/**
 * @typedef {object} Listener
 * @property {(roll: SettledRoll) => void} roll One that has just been settled.
 * @property {(rolls: SettledRoll[], resumed: boolean) => void} earlier The latest rolls, oldest
 *   first, on each connection. `resumed`: those that are new to us came while it was broken.
 * @property {() => void} alive Every roll until now has been passed on.
 * @property {(trouble: string | null) => void} status Null while connected.
 */

/** The tray sends a heartbeat every 3 s, so this is two missed in a row. */
const SILENCE_MS = 8000;
const RETRY_MS = 1500;

/**
 * Keeps connected until the function that it returns is called.
 * @param {string} origin @param {string} token @param {Listener} listener
 */
export function followTray(origin, token, listener) {
  const url = (/** @type {string} */ route) =>
    `${origin}/api/v1/${route}?${new URLSearchParams({ token })}`;
  const unreachable = `the tray is offline, or ${location.origin} is not allowed under its Remote players`;
  let connection = new AbortController();
  let timer = 0;
  /** @type {string | undefined} */
  let campaign;

  /** @param {() => void} action @param {number} delay */
  function schedule(action, delay) {
    clearTimeout(timer);
    timer = window.setTimeout(action, delay);
  }

  function stop() {
    clearTimeout(timer);
    connection.abort();
  }

  function fail(trouble = unreachable) {
    stop();
    listener.status(trouble);
    schedule(connect, RETRY_MS);
  }

  function connect() {
    connection = new AbortController();
    const { signal } = connection;
    const source = new EventSource(url("events"));
    signal.addEventListener("abort", () => source.close());
    let caughtUp = false;
    let queue = Promise.resolve();

    /** Events wait their turn behind a request. @param {string} name @param {(data: any) => unknown} handle */
    function on(name, handle) {
      source.addEventListener(name, (event) => {
        schedule(fail, SILENCE_MS);
        queue = queue
          .then(async () => {
            if (!signal.aborted) await handle(JSON.parse(event.data ?? "null"));
          })
          .catch(() => (signal.aborted ? undefined : fail()));
      });
    }

    /** @returns {Promise<RollsPage | null>} */
    async function latestRolls() {
      const response = await fetch(url("rolls"), { signal });
      if (response.ok) return response.json();
      fail(response.status === 401 ? "the token is wrong, or has been changed" : unreachable);
      return null;
    }

    on("state", async (state) => {
      const resumed = state.campaign === campaign;
      const page = caughtUp && resumed ? null : await latestRolls();
      if (!page) return;
      listener.earlier(page.rolls.reverse(), resumed);
      campaign = state.campaign;
      caughtUp = true;
      listener.status(null);
      listener.alive();
    });
    on("roll", listener.roll);
    on("heartbeat", listener.alive);
    on("error", async () => {
      source.close();
      // A stream does not tell why it failed.
      if (await latestRolls()) fail();
    });
    schedule(fail, SILENCE_MS);
  }

  connect();
  return stop;
}
