// What fabl/experiments sends, and what it takes.

/** @import { Figure } from "../figure.js" */
/** @import { Settings, Value } from "../ui/settings-form.js" */

/** @typedef {"compare" | "paper" | "sweep" | "survey"} Kind */
/** @typedef {{learner: string, settings: Settings}} Pane */
/** @typedef {{setting: string, values: Value[]}} Axis */
/** @typedef {{kind: Kind, learners?: Pane[], learner?: Pane, axes?: Axis[]} & Record<string, any>} Plan */

/** @typedef {Record<string, string>} View */
/** @typedef {{label: string, tint: string, dash: number, mark: string}} Key */
/** @typedef {{text: string, detail: string, tone: string, key: Key | null}} Cell */
/** @typedef {{title: string, head: Cell[], rows: Cell[][], view: View, charted: boolean}} Table */
/** @typedef {{name: string, caption: string, figure: Figure, view: View}} Chart */
/** @typedef {{label: string, pane: number, seed: number, steps: number}} Run */

/**
 * @typedef {object} Report
 * @property {Plan} plan with every default written out
 * @property {string} answer
 * @property {{name: string, label: string, choices: Record<string, string>, first: string}[]} options
 * @property {Chart[]} charts
 * @property {Table[]} tables
 * @property {string[]} notes
 * @property {string} command
 * @property {Key[]} keys
 * @property {Pane[]} panes
 * @property {Run[]} runs
 * @property {Record<string, unknown>} sheets
 */

/** @typedef {{status: "done" | "cancelled" | "refused", report: Report | null, problem?: string}} Outcome */

/**
 * @typedef {object} MazeChoice
 * @property {string | null} bundled its name, or null for the race's maze
 * @property {boolean} followsRace until the user picks a bundled one
 */

export {};
