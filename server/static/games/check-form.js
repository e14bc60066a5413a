// The forms that set up a character's check, and a group's. Their last choice, such as the trait,
// puts the check in the queue, so they have no button to start it.

import { h } from "../core/dom.js";
import { characters } from "../core/lookups.js";
import { seatOf } from "../core/seat.js";
import { chip, choice, form, group } from "../parts/controls.js";
import { foot } from "../parts/dialog.js";
import { dieFace } from "../parts/die.js";
import { defineForm, preview } from "../parts/drafts.js";
import { checkFoot, nameOf, savedTerms } from "../parts/forms.js";

/** @import { BloodAndBileOpen, CheckView, PageState, UnderfootOpen, View } from "../core/contract.js" */
/** @import { Child, Props } from "../core/dom.js" */
/** @import { Form } from "../parts/drafts.js" */
/** @typedef {UnderfootOpen | BloodAndBileOpen} CharacterCheck */

/**
 * What a game puts into those forms. `T` is its command that opens a check.
 * @template T
 * @typedef {object} CheckParts
 * @property {Partial<T>} blank Lacks only the character and the last choice.
 * @property {(table: View, filling: Form<T>) => Child} controls For all that comes before that.
 * @property {(table: View, character?: number) => LastChoice<T>} last
 * @property {(table: View) => Partial<T>} [given] Terms that a new check takes from the table.
 * @property {Partial<T>} [unaided] Drops what was a character's own, when another is chosen.
 * @property {(check: CheckView) => Child} odds
 */

/**
 * @template T
 * @typedef {{label: string, field: keyof T, options: {value: any, label: Child, props?: Props}[]}} LastChoice
 */

/**
 * Returns what opens the form: on a character for a new check, or on the terms of one to change.
 * @template {CharacterCheck} T
 * @param {string} name @param {CheckParts<T>} parts
 * @returns {(terms: Partial<T>) => void}
 */
export function defineCheckForm(name, parts) {
  /** @param {View} table @param {Form<T>} filling */
  function setUp(table, filling) {
    const { draft, set, save } = filling;
    const character = characters(table).find(({ id }) => id === draft.character);
    if (!character) return null;
    const thrown = table.focus === "plain_roll" ? table.plain_roll : null;
    const roll = thrown?.id === draft.roll ? draft.roll : null;
    const use = (/** @type {boolean} */ on) =>
      set(/** @type {Partial<T>} */ ({ roll: on ? thrown?.id : null }));
    return {
      title: `Check for ${character.name}`,
      body: [
        parts.controls(table, filling),
        thrown &&
          group(
            "Already thrown?",
            chip(["Use these dice", thrown.dice.map(dieFace)], Boolean(roll), use, {
              class: "with-dice",
            }),
          ),
        lastChoice(parts.last(table, character.id), (last) =>
          save(Object.assign({ ...draft }, parts.given?.(table), last, { roll })),
        ),
      ],
    };
  }

  /** @param {View} table @param {Form<T>} filling */
  function correct(table, filling) {
    const { draft, set, save } = filling;
    const { label, field, options } = parts.last(table, draft.character);
    const change = (/** @type {object} */ changes) => set(changes);
    return {
      title: "Correct the check",
      body: form(
        () => save(draft),
        !seatOf(table) &&
          characterChoice(table, draft.character, (character) =>
            character === draft.character ? null : change({ ...parts.unaided, character }),
          ),
        choice(label, options, draft[field], (value) => change({ [field]: value })),
        parts.controls(table, filling),
        checkFoot(table, filling, preview(table, draft), parts.odds),
      ),
    };
  }

  const open = defineForm(
    name,
    ({ table }, /** @type {Form<T>} */ filling) =>
      (filling.draft.amends ? correct : setUp)(table, filling),
    {
      saved: savedTerms,
      words: { character: { say: (id, table) => nameOf(characters(table), id) } },
    },
  );
  return (terms) => open(/** @type {T} */ ({ ...parts.blank, ...terms }));
}

/** @param {View} table @param {number} chosen @param {(id: number) => unknown} choose */
function characterChoice(table, chosen, choose) {
  const options = characters(table).map(({ id, name }) => ({ value: id, label: name }));
  if (!options.some(({ value }) => value === chosen)) {
    options.push({ value: chosen, label: "The removed character" });
  }
  return choice("Character", options, chosen, choose);
}

/** @template T @param {LastChoice<T>} last @param {(terms: Partial<T>) => unknown} choose */
function lastChoice({ label, field, options }, choose) {
  const buttons = options.map(({ value, label }) => {
    const onclick = () => choose(/** @type {Partial<T>} */ ({ [field]: value }));
    return h("button.chip.tall.last", { key: value, onclick }, label);
  });
  return foot(h("div.grow", group(label, buttons)));
}

/**
 * Returns what opens the form for a group's check. Everyone who can roll starts out in it.
 * @template {CharacterCheck} T
 * @param {"underfoot.group" | "blood.group"} type @param {CheckParts<T>} parts
 * @param {{own?: (table: View, terms: T) => Child, shared?: (table: View) => Child}} controls
 *   Those beside each character, which change `terms` in place, and those for all.
 */
export function defineGroupForm(type, parts, { own, shared }) {
  /** @param {PageState} state @param {Form<{terms: Record<number, T>, out: number[]}>} filling */
  function groupForm({ table }, { draft, set, save }) {
    const able = characters(table).filter(({ id, checks }) => checks[0] && draft.terms[id]);
    const members = able.filter(({ id }) => !draft.out.includes(id));
    const row = (/** @type {typeof able[0]} */ { id, name }) => {
      const others = draft.out.filter((other) => other !== id);
      const isIn = others.length === draft.out.length;
      const toggle = chip(name, isIn, (on) => set({ out: on ? others : [...others, id] }));
      if (!own) return toggle;
      const props = { key: id, role: "group", "aria-label": name };
      return h("div.row.member", props, toggle, isIn && own(table, draft.terms[id]));
    };
    /** @param {Partial<T>} last */
    function call(last) {
      const checks = members.map(({ id }) => ({
        ...draft.terms[id],
        ...parts.given?.(table),
        ...last,
      }));
      return save({ type, checks: /** @type {any} */ (checks) });
    }
    return {
      title: "Group check",
      body: [
        group("Who rolls", able.map(row)),
        shared?.(table),
        members.length > 0
          ? lastChoice(parts.last(table), call)
          : foot(h("p.muted.grow", "Choose who rolls.")),
      ],
    };
  }
  const open = defineForm(type, groupForm, {
    restsOn: (table) => characters(table).map(({ id }) => id),
    overtaken: "The characters were changed meanwhile. Call the group check again.",
  });
  return (/** @type {View} */ table) => {
    const terms = characters(table).map(({ id }) => [id, { ...parts.blank, character: id }]);
    open({ terms: Object.fromEntries(terms), out: [] });
  };
}
