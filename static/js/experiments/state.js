// The page's one state, and the running of its experiment.

import { pageData } from "../shared/dom.js";
import { patiently, runJob } from "../shared/jobs.js";
import { keepPlans, keptPlans } from "./kept.js";

/** @import { Learner } from "../race/types.js" */
/** @import { Progress } from "../shared/jobs.js" */
/** @import { Kind, Pane, Plan, Report, View } from "./types.js" */

export const data = pageData();
/** @type {Map<string, Learner>} */
export const learners = new Map(data.learners.map((/** @type {Learner} */ row) => [row.name, row]));

export const state = {
  kind: /** @type {Kind} */ ("compare"),
  /** What the user asks of each tab, but for the maze, which they share. @type {Record<Kind, Plan>} */
  plans: { ...data.plans, ...keptPlans(isOffered) },
  maze: data.mazes["paper-multi"],
  /** @type {"running" | "done" | "cancelled" | "refused"} */
  status: "running",
  /** @type {Progress} */
  progress: { done: 0, total: 0, compiling: false },
  problem: "",
  /** @type {Report | null} */
  report: null,
  /** Whether `report` still belongs to the plan before this one. */
  stale: false,
  /** The options that the user has picked, for each tab. @type {Record<Kind, View>} */
  views: { compare: {}, paper: {}, sweep: {}, survey: {} },
};

/** @type {(() => void)[]} */
const views = [];
/** The last whole report of each tab, so that coming back costs nothing. @type {Map<Kind, [string, Report]>} */
const finished = new Map();
let job = new AbortController();

/** @param {() => void} view */
export function addView(view) {
  views.push(view);
}

export function redraw() {
  for (const view of views) view();
}

export function plan() {
  return state.plans[state.kind];
}

export function needsMaze() {
  return state.kind === "compare" || state.kind === "sweep";
}

/** @param {Plan} of @returns {Pane[]} */
export function panesOf(of) {
  return of.learners ?? (of.learner ? [of.learner] : []);
}

/** @param {Pane} pane */
export function learnerOf(pane) {
  return /** @type {Learner} */ (learners.get(pane.learner));
}

/** A user's own learner may have gone, or changed its settings, since the plan was made. @param {Plan} of */
function isOffered(of) {
  const varied = (of.axes ?? []).map(({ setting }) => setting);
  return panesOf(of).every(({ learner, settings }) => {
    const offered = learners.get(learner)?.settings.map(({ name }) => name);
    return offered && [...Object.keys(settings), ...varied].every((name) => offered.includes(name));
  });
}

/** @param {Kind} kind */
export function showKind(kind) {
  if (kind !== state.kind) state.report = null;
  state.kind = kind;
  run();
}

/** Runs the present plan, in place of whatever is running. */
export async function run() {
  job.abort();
  job = new AbortController();
  keepPlans(state.plans);
  const [{ signal }, { kind }] = [job, state];
  const wanted = { ...plan(), ...(needsMaze() ? { maze: state.maze } : {}) };
  const [asked, known] = [JSON.stringify(wanted), finished.get(kind)];
  if (known?.[0] === asked) return update({ status: "done", report: known[1], stale: false });
  update({ status: "running", stale: true, progress: { done: 0, total: 0, compiling: false } });
  const following = {
    signal,
    onProgress: (/** @type {Progress} */ progress) => update({ progress }),
    onPartial: (/** @type {Report} */ report) => update({ report, stale: false }),
  };
  try {
    /** @type {Report} */
    const report = await patiently(() => runJob("api/experiments", { plan: wanted }, following), signal);
    // An own learner's file may change under the same plan.
    if (!panesOf(wanted).some((pane) => learnerOf(pane).own)) finished.set(kind, [asked, report]);
    update({ status: "done", report, stale: false });
  } catch (error) {
    if (signal.aborted) return;
    update({ status: "refused", problem: /** @type {Error} */ (error).message, report: null, stale: false });
  }
}

/** The trials so far stay on show. */
export function cancel() {
  job.abort();
  update({ status: "cancelled", report: state.stale ? null : state.report, stale: false });
}

/** @param {Partial<typeof state>} changes */
function update(changes) {
  Object.assign(state, changes);
  redraw();
}
