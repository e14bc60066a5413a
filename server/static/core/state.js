// The state that the server sends, as far as the page uses it. table/views/models.py explains the table.

/** @import { Color, Face } from "../parts/die.js" */

/**
 * @typedef {{type: string} & Record<string, any>} Command
 * @typedef {{label: string, command: Command, face?: Face | null, color?: Color | null, primary?: boolean}} Action
 * @typedef {{kind: string, text: string, answers: Action[], dice: string[], blocking: boolean}} Question
 * @typedef {{fraction: string, percent: string, value: number}} Chance
 * @typedef {"plain" | "hit" | "miss" | "charm" | "lost" | "waiting" | "ignored"} Role
 * @typedef {"read" | "typed" | "confirmed" | "misread" | "count_as"} Origin
 * @typedef {[left: number, top: number, right: number, bottom: number]} Box
 * @typedef {{box: Box, label: string, role: Role, die: string | null}} Mark
 * @typedef {{headline: string, tone: "success" | "failure" | "mixed", details: string[]}} Verdict
 * @typedef {6 | 1} CharmOn
 */

/**
 * @typedef {object} DieView
 * @property {string} id
 * @property {Face} face
 * @property {Color} color
 * @property {string} label
 * @property {Origin} origin
 * @property {Role} role
 * @property {string | null} trait
 * @property {string | null} conversion
 * @property {string[]} notes
 * @property {string[]} doubts
 * @property {Action[]} actions
 */

/**
 * @typedef {object} Advice
 * @property {string} label
 * @property {Chance} chance
 * @property {string} cost
 * @property {string | null} successes
 * @property {string | null} with_asset
 * @property {boolean} best
 * @property {Color[]} colors
 * @property {string | null} die
 * @property {Action[]} actions
 */

/**
 * @typedef {object} Check
 * @property {number} id
 * @property {string | null} character
 * @property {string} title
 * @property {"throw" | "ask" | "decide" | "settled"} stage
 * @property {string | null} prompt
 * @property {number} dice_wanted
 * @property {boolean} exact
 * @property {Chance | null} chance
 * @property {DieView[]} dice
 * @property {Verdict | null} verdict
 * @property {Advice[]} advice
 * @property {string[]} notices
 * @property {Question[]} questions
 * @property {Action[]} actions
 * @property {Command} terms
 */

/**
 * @typedef {object} PlainRoll
 * @property {string} id
 * @property {DieView[]} dice
 * @property {number} total
 * @property {boolean} sure
 * @property {string[]} notices
 * @property {Question[]} questions
 * @property {Action[]} actions
 */

/**
 * @typedef {object} Entry
 * @property {number} id
 * @property {number} time
 * @property {"outcome" | "roll" | "correction" | "note"} kind
 * @property {string} text
 * @property {number | null} check
 * @property {{face: Face, color: Color, read_face: Face, read_color: Color, origin: Origin}[]} dice
 * @property {string | null} source
 * @property {"standing" | "replaced" | "undone"} status
 */

/**
 * @typedef {object} Table
 * @property {number} version
 * @property {{id: number, name: string}} campaign
 * @property {{id: number, name: string}[]} campaigns
 * @property {number} session
 * @property {string} game
 * @property {{id: string, title: string}[]} games
 * @property {CharmOn} charm_on
 * @property {Partial<Record<Color, CharmOn>>} charm_on_by_color
 * @property {any} sheets Only the game's own view knows their shape.
 * @property {Check | null} check
 * @property {Check[]} earlier
 * @property {PlainRoll | null} plain_roll
 * @property {"check" | "plain_roll" | "none"} focus
 * @property {Question[]} questions
 * @property {Action | null} repeat
 * @property {Action | null} undo
 * @property {string | null} picture_id
 * @property {[number, number] | null} picture_size
 * @property {Mark[]} marks
 * @property {Entry[]} log
 */

/**
 * @typedef {{refusal: string | null, text: string | null, check: Check | null}} Preview
 * @typedef {{id: number, face: Face, color: Color, x: number, y: number}} DemoDie
 */

/**
 * @typedef {object} State
 * @property {string} boot
 * @property {number} seq
 * @property {Table} table
 * @property {{name: string, state: "starting" | "ok" | "failed" | "ended", message: string | null, moving: boolean}} camera
 * @property {{dice: DemoDie[], busy: boolean} | null} demo
 * @property {{key: string, text: string}[]} notices
 * @property {Record<string, any>} parts What the optional parts of the station add.
 */

export {};
