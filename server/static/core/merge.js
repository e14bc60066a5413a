// Brings what changed at the table into a form that is being filled in.

/**
 * Both sides changed one thing, and differently. A row that was removed is `undefined`.
 * @typedef {object} Clash
 * @property {string} path
 * @property {string} field The form's field that holds it.
 * @property {any} [row] If that field is a list, its row as it was.
 * @property {any} base
 * @property {any} mine
 * @property {any} theirs
 */

/** Whether two JSON values are equal. @param {any} one @param {any} other @returns {boolean} */
export function same(one, other) {
  if (!(one instanceof Object && other instanceof Object)) return one === other;
  return Object.keys({ ...one, ...other }).every((key) => same(one[key], other[key]));
}

/**
 * A three-way merge, by fields and by the ids of rows. `base` is what the form was last in step
 * with. At a clash both `base` and `mine` stay as they are, so it is found again until it is decided.
 * @template T
 * @param {{base: T, mine: T, theirs: T}} versions
 * @param {{path: string, value: unknown}} [decision] Settles one clash.
 * @returns {{base: T, mine: T, clashes: Clash[]}}
 */
export function merge(versions, decision) {
  /** @type {Clash[]} */
  const clashes = [];

  /** @param {Clash} at @returns {{base: any, mine: any}} */
  function visit(at) {
    const { path, base, mine, theirs } = at;
    const all = [base, mine, theirs];
    if (same(mine, base)) return { base: theirs, mine: structuredClone(theirs) };
    if (same(theirs, base) || same(theirs, mine)) return { base: theirs, mine };
    if (all.every(isRecord)) return fields(at);
    if (all.every((list) => Array.isArray(list) && list.every(hasId))) return rows(at);
    if (decision?.path === path) return { base: theirs, mine: structuredClone(decision.value) };
    clashes.push(at);
    return { base, mine };
  }

  /** @param {Clash} at */
  function fields({ path, field, row, base, mine, theirs }) {
    const merged = { base: { ...theirs }, mine: { ...mine } };
    for (const name of Object.keys(theirs)) {
      const values = { base: base[name], mine: mine[name], theirs: theirs[name] };
      const result = visit({ path: `${path}/${name}`, field: field || name, row, ...values });
      merged.base[name] = result.base;
      merged.mine[name] = result.mine;
    }
    return merged;
  }

  /** @param {Clash} at */
  function rows({ path, field, ...lists }) {
    /** @type {{id: string | null}[][]} */
    const all = [lists.theirs, lists.base, lists.mine];
    const ids = new Set(all.flat().flatMap(({ id }) => id ?? []));
    const results = [...ids].map((id) => {
      const [theirs, base, mine] = all.map((list) => list.find((row) => row.id === id));
      return visit({ path: `${path}/${id}`, field, row: base ?? mine, base, mine, theirs });
    });
    const unsaved = all[2].filter(({ id }) => id === null);
    return {
      base: results.flatMap(({ base }) => base ?? []),
      mine: [...results.flatMap(({ mine }) => mine ?? []), ...unsaved],
    };
  }

  return { ...visit({ path: "", field: "", ...versions }), clashes };
}

const isRecord = (/** @type {unknown} */ value) => value?.constructor === Object;
const hasId = (/** @type {any} */ row) => isRecord(row) && "id" in row;
