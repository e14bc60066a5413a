// Choices that belong to this device, not to the table.

/** Holds them for this visit where the browser refuses storage. @type {Map<string, boolean>} */
const chosen = new Map();

/** @param {string} name */
export function prefers(name) {
  try {
    return chosen.get(name) ?? localStorage.getItem(name) === "true";
  } catch {
    return false;
  }
}

/** @param {string} name @param {boolean} on */
export function prefer(name, on) {
  chosen.set(name, on);
  try {
    localStorage.setItem(name, String(on));
  } catch {
    // Kept in `chosen`.
  }
}
