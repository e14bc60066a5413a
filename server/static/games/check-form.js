// The forms that set up a character's check, and a group's. Their last choice, such as the trait,
// puts the check in the queue, so they have no button to start it.

import { h } from "../core/dom.js";
import { characters } from "../core/lookups.js";
import { seatOf } from "../core/seat.js";
import { bind, chip, choice, form, group } from "../parts/controls.js";
import { foot } from "../parts/dialog.js";
import { dieFace } from "../parts/die.js";
import { defineForm, preview } from "../parts/drafts.js";
import { checkFoot, nameOf, savedTerms, withRemoved } from "../parts/forms.js";

/** @import { BloodAndBileOpen, CheckView, UnderfootOpen, View } from "../core/contract.js" */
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
    const { draft, save } = filling;
    const { label, field, options } = parts.last(table, draft.character);
    const party = withRemoved("character", characters(table), draft.character);
    const names = party.map(({ id, name }) => ({ value: id, label: name }));
    const handOver = (/** @type {number | null} */ character) =>
      character === draft.character || Object.assign(draft, parts.unaided, { character });
    return {
      title: "Correct the check",
      body: form(
        () => save(draft),
        !seatOf(table) && choice("Character", names, draft.character, handOver),
        choice(label, options, ...bind(draft, field)),
        parts.controls(table, filling),
        checkFoot(table, filling, preview(table, draft), parts.odds),
      ),
    };
  }

  return defineForm(name, {
    start: (_table, terms) => /** @type {T} */ ({ ...parts.blank, ...terms }),
    saved: savedTerms,
    words: { character: { say: (id, table) => nameOf(characters(table), id) } },
    draw: (table, filling) => (filling.draft.amends ? correct : setUp)(table, filling),
  });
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
  return defineForm(type, {
    start(table) {
      const termsOf = (/** @type {number} */ character) =>
        /** @type {T} */ ({ ...parts.blank, character });
      return Object.fromEntries(
        characters(table).map(({ id }) => [id, { terms: termsOf(id), rolls: true }]),
      );
    },
    restsOn: (table) => characters(table).map(({ id }) => id),
    overtaken: "The characters were changed meanwhile. Call the group check again.",
    draw(table, { draft, save }) {
      const able = characters(table).filter(({ id, checks }) => checks[0] && draft[id]);
      const members = able.map(({ id }) => draft[id]).filter(({ rolls }) => rolls);
      const rows = able.map(({ id, name }) => {
        const toggle = chip(name, ...bind(draft[id], "rolls"));
        if (!own) return toggle;
        const props = { key: id, role: "group", "aria-label": name };
        return h(
          "div.row.member.full",
          props,
          toggle,
          draft[id].rolls && own(table, draft[id].terms),
        );
      });
      /** @param {Partial<T>} last */
      function call(last) {
        const checks = members.map(({ terms }) => ({ ...terms, ...parts.given?.(table), ...last }));
        return save({ type, checks: /** @type {any} */ (checks) });
      }
      return {
        title: "Group check",
        body: [
          group("Who rolls", rows),
          shared?.(table),
          members.length > 0
            ? lastChoice(parts.last(table), call)
            : foot(h("p.muted.grow", "Choose who rolls.")),
        ],
      };
    },
  });
}
