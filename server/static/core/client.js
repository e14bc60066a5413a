// The page's one way to the server. A route goes by its name, and the contract says what it takes.

import { ROUTES } from "./routes.js";

/** @import { Routes } from "./contract.js" */

/** Short enough that a dead link does not look like thought. */
const TIMEOUT_MS = 10_000;
/** A file gets this long to be dealt with, and the time that it takes on poor Wi-Fi. */
const UPLOAD_TIMEOUT_MS = 60_000;
const SLOWEST_BYTES_PER_MS = 500;

export const RETRY_MS = 1500;

/**
 * Other requests wait for a command. If it changes the table code, they would be turned away, and
 * sign this device out, until its answer has brought the new cookie.
 * @type {Promise<unknown>}
 */
let commandUnderWay = Promise.resolve();

/** A request that failed. Its message is a sentence to show. */
class RequestError extends Error {
  /** @param {string} message @param {string} reason The server's word for it, or "offline". */
  constructor(message, reason) {
    super(message);
    this.reason = reason;
  }
}

/**
 * For a link or a picture. Values that have no place in the route's path go into its query.
 * @template {keyof Routes} Name
 * @param {Name} name @param {Routes[Name]["takes"]} [values]
 */
export function address(name, values) {
  let [, path] = ROUTES[name];
  const query = new URLSearchParams();
  for (const [key, value] of Object.entries(values ?? {})) {
    if (path.includes(`{${key}}`)) path = path.replace(`{${key}}`, encodeURIComponent(value));
    else if (value !== null && value !== undefined) query.set(key, value);
  }
  return String(query) ? `${path}?${query}` : path;
}

/**
 * Asks once. Rejects with a `RequestError`.
 * @template {keyof Routes} Name
 * @param {Name} name @param {Routes[Name]["takes"]} [values] @param {Blob} [file]
 * @returns {Promise<Routes[Name]["gives"]>}
 */
export async function call(name, values, file) {
  await commandUnderWay;
  const [method, path] = ROUTES[name];
  if (file) {
    const limit = UPLOAD_TIMEOUT_MS + file.size / SLOWEST_BYTES_PER_MS;
    return exchange(address(name, values), { method, body: file }, limit);
  }
  if (method === "GET") return exchange(address(name, values), { cache: "no-store" });
  const headers = { "Content-Type": "application/json" };
  const answer = exchange(path, { method, headers, body: JSON.stringify(values ?? {}) });
  if (name === "command") commandUnderWay = answer.catch(() => {});
  return answer;
}

/**
 * Repeats a call until the server has looked at it. A change must carry an id, to be made once.
 * @template T
 * @param {() => Promise<T> | null} attempt Returns null to give up.
 * @param {() => void} onSilence
 */
export async function untilAnswered(attempt, onSilence) {
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (!["offline", "busy"].includes(refusal(error).reason)) throw error;
    }
    onSilence();
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

/** What a call was rejected with. Any other error is a bug, and is thrown on. @param {unknown} error */
export function refusal(error) {
  if (error instanceof RequestError) return error;
  throw error;
}

/** @param {string} url @param {RequestInit} request */
async function exchange(url, request, limit = TIMEOUT_MS) {
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), limit);
  try {
    return await read(await fetch(url, { ...request, signal: abort.signal }));
  } catch (error) {
    if (error instanceof RequestError) throw error;
    throw new RequestError("The tray did not answer. Check the Wi-Fi.", "offline");
  } finally {
    clearTimeout(timer);
  }
}

/** @param {Response} response */
async function read(response) {
  if (response.status === 401 && location.pathname !== "/pair") location.replace("/pair");
  const isJson = response.headers.get("Content-Type")?.includes("json");
  const answer = isJson ? await response.json() : null;
  if (response.ok) return answer;
  if (answer?.reason === "recovery") location.replace("/");
  const message = answer?.error ?? `The tray answered with error ${response.status}. Try again.`;
  throw new RequestError(message, answer?.reason ?? (response.status === 503 ? "busy" : "error"));
}

/** `crypto.randomUUID` is missing over plain http. */
export function randomId() {
  const bytes = crypto.getRandomValues(new Uint8Array(12));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
