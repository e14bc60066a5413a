/** Short enough that a dead link does not look like thought. */
const TIMEOUT_MS = 10_000;
/** A file gets this long to be dealt with, and the time that it takes on poor Wi-Fi. */
const UPLOAD_TIMEOUT_MS = 60_000;
const SLOWEST_BYTES_PER_MS = 500;

export const RETRY_MS = 1500;

/** Settles once this device has the cookie for a table code that it is changing. */
let pairing = Promise.resolve();

/** A request that failed. Its message is a sentence to show. */
export class RequestError extends Error {
  /** @param {string} message @param {string} reason The server's word for it, or "offline". */
  constructor(message, reason) {
    super(message);
    this.reason = reason;
  }
}

/**
 * GETs `path`, or POSTs `body` to it: a file as it is, anything else as JSON.
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<any>} The answer's JSON, or null when it has none.
 */
export async function request(path, body) {
  await pairing;
  const abort = new AbortController();
  const limit =
    body instanceof Blob ? UPLOAD_TIMEOUT_MS + body.size / SLOWEST_BYTES_PER_MS : TIMEOUT_MS;
  const timer = setTimeout(() => abort.abort(), limit);
  try {
    return await read(await fetch(path, { ...encode(body), signal: abort.signal }));
  } catch (error) {
    if (error instanceof RequestError) throw error;
    const message = "The tray did not answer. Check the Wi-Fi, then see whether that was done.";
    throw new RequestError(message, "offline");
  } finally {
    clearTimeout(timer);
  }
}

/**
 * The server ends this device's stream too, maybe before its answer brings the new cookie. A
 * request sent in between would be turned away and sign the device out, so requests wait.
 */
export function changeTableCode() {
  const changed = request("/ui/code", {});
  pairing = changed.catch(() => {});
  return changed;
}

/** @param {object} [body] @returns {RequestInit} */
function encode(body) {
  if (body === undefined) return { cache: "no-store" };
  if (body instanceof Blob) return { method: "POST", body };
  const headers = { "Content-Type": "application/json" };
  return { method: "POST", headers, body: JSON.stringify(body) };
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
