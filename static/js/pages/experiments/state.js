// The Experiments page's one state object, and what can be read from it.

import { pageData } from "../../shared/dom.js";
import { pageState } from "../../shared/page-state.js";
import { tabStore } from "../../shared/storage.js";

/** @import { Compare, ExperimentsPage, LearnerDescription, Maze, Pane, Plan, Report, Survey, Sweep } from "../../shared/server.js" */
/** @import { Progress } from "../../shared/transport/jobs.js" */

/** @typedef {Plan["kind"]} Kind */
/**
 * A plan of any kind, as the form holds it. Its maze is added when it is sent.
 * @typedef {Pick<Plan, "kind" | "trials" | "seed"> & Partial<Omit<Compare, "kind"> & Omit<Sweep, "kind"> & Omit<Survey, "kind">>} AnyPlan
 */
/** @typedef {Record<string, string>} View the options that are picked, by name */
/** @typedef {{status: "done" | "cancelled" | "refused", report: Report | null, problem?: string}} Outcome */
/**
 * @typedef {object} MazeChoice
 * @property {string | null} bundled its name, or null for the race's maze or a course's
 * @property {boolean} followsRace until the user picks another
 */

/** @type {ExperimentsPage} */
export const data = pageData();
export const learners = new Map(data.learners.map((learner) => [learner.name, learner]));

/** @type {Kind[]} */
export const KINDS = ["compare", "paper", "sweep", "survey"];
/** These share one maze. @type {Kind[]} */
export const MAZE_KINDS = ["compare", "sweep"];
export const FIRST_MAZE = "paper-multi";

/** How each tab's plan ended. Whatever changes a plan or its maze clears it. @type {Record<Kind, Outcome | null>} */
const outcomes = { compare: null, paper: null, sweep: null, survey: null };

export const { state, update, addView, load } = pageState(
  "fabl-experiments-2",
  {
    kind: /** @type {Kind} */ ("compare"),
    /** What the user asks of each tab, but for the maze. Version 1 kept only these. @type {Record<Kind, AnyPlan>} */
    plans: { ...data.plans, ...tabStore.read("fabl-experiments-1") },
    /** Null until the page has chosen. */
    choice: /** @type {MazeChoice | null} */ (null),
    /** The chosen maze as it was then, unless it is a bundled one. The race and a course's files may change. */
    raceMaze: /** @type {Maze | null} */ (null),
    ...outcomes,
    /** The options that the user has picked. @type {Record<Kind, View>} */
    views: { compare: {}, paper: {}, sweep: {}, survey: {} },
    /** The learners whose settings are open, by their places. @type {Record<Kind, number[]>} */
    drawers: { compare: [], paper: [], sweep: [], survey: [] },
    /** @type {Progress} */
    progress: { done: 0, total: 0, compiling: false },
    /** The trials so far of the plan that is running. */
    partial: /** @type {Report | null} */ (null),
    /** The report of the plan before, which stays on show, marked as old, until there are new trials. */
    faded: /** @type {Report | null} */ (null),
  },
  { small: ["plans", "choice", "views", "drawers"], large: ["raceMaze", ...KINDS] },
);

export function plan() {
  return state.plans[state.kind];
}

/** @param {{choice: MazeChoice | null, raceMaze: Maze | null}} [site] @returns {Maze} */
export function maze({ choice, raceMaze } = state) {
  return raceMaze ?? data.mazes[choice?.bundled ?? FIRST_MAZE];
}

export function needsMaze() {
  return MAZE_KINDS.includes(state.kind);
}

/** How the tab on show stands. @returns {Outcome | {status: "running", report: Report | null, problem?: string}} */
export function shown() {
  return state[state.kind] ?? { status: "running", report: state.partial ?? state.faded };
}

export function isStale() {
  return state.faded !== null && shown().report === state.faded;
}

/** @param {string} name @param {string} value */
export function pickOption(name, value) {
  update({ views: { ...state.views, [state.kind]: { ...state.views[state.kind], [name]: value } } });
}

/** @param {AnyPlan} of @returns {Pane[]} */
export function panesOf(of) {
  return of.learners ?? (of.learner ? [of.learner] : []);
}

/** @param {Pane} pane */
export function learnerOf(pane) {
  return /** @type {LearnerDescription} */ (learners.get(pane.learner));
}

/** The settings that a sweep can vary. @param {Pane} pane */
export function variableSettings(pane) {
  return learnerOf(pane).settings.filter(({ name }) => name in data.usual[pane.learner]);
}

/** A user's own learner may have gone, or changed its settings, since the plan was made. @param {AnyPlan} of */
export function isOffered(of) {
  const varied = (of.axes ?? []).map(({ setting }) => setting);
  return panesOf(of).every(({ learner, settings }) => {
    const offered = learners.get(learner)?.settings.map(({ name }) => name);
    return offered && [...Object.keys(settings), ...varied].every((name) => offered.includes(name));
  });
}
