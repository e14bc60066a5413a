// What a tab keeps through a reload, and the choices that belong to a device and not to the table.
// Where the browser refuses storage, they last until the page is left.

/** @typedef {"sessionStorage" | "localStorage"} Place */

/** @type {Map<string, string>} */
const texts = new Map();

/** @param {string} key @param {Place} [place] @returns {any} A copy of what was kept, or null. */
export function recall(key, place = "sessionStorage") {
  try {
    return JSON.parse(texts.get(key) ?? window[place].getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/** @param {string} key @param {unknown} value Null forgets it. @param {Place} [place] */
export function keep(key, value, place = "sessionStorage") {
  const text = JSON.stringify(value);
  if (texts.get(key) === text) return;
  texts.set(key, text);
  try {
    if (value === null) window[place].removeItem(key);
    else window[place].setItem(key, text);
  } catch {
    // Kept in `texts`.
  }
}

/** @param {string} name */
export const prefers = (name) => recall(name, "localStorage") === true;

/** @param {string} name @param {boolean} on */
export const prefer = (name, on) => keep(name, on, "localStorage");
