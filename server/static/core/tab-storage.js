// What this tab keeps through a reload. Where the browser refuses storage, it lasts until then.

/** @type {Map<string, string>} */
const texts = new Map();

/** @param {string} key @returns {any} A copy of what was kept, or null. */
export function recall(key) {
  try {
    return JSON.parse(texts.get(key) ?? sessionStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/** @param {string} key @param {unknown} value Null forgets it. */
export function keep(key, value) {
  const text = JSON.stringify(value);
  if (texts.get(key) === text) return;
  texts.set(key, text);
  try {
    if (value === null) sessionStorage.removeItem(key);
    else sessionStorage.setItem(key, text);
  } catch {
    // Kept in `texts`.
  }
}
