// Whatever changes the experiment. Each change can be undone, and runs what then has no result.

import { storedMaze } from "../../maze/library/store.js";
import { revisited } from "../../shared/dom.js";
import { runJob, withRetries } from "../../shared/transport/jobs.js";
import { undoable } from "../../shared/ui/undo.js";
import { same } from "../../shared/values.js";
import { summary } from "./plan-text.js";
import {
  data,
  FIRST_MAZE,
  isOffered,
  KINDS,
  learnerOf,
  load,
  MAZE_KINDS,
  maze,
  needsMaze,
  panesOf,
  plan,
  shown,
  state,
  update,
} from "./state.js";

/** @import { Maze, Plan, Report } from "../../shared/server.js" */
/** @import { Progress } from "../../shared/transport/jobs.js" */
/** @import { AnyPlan, Kind, MazeChoice, Outcome } from "./state.js" */

/**
 * @typedef {object} Kept what Undo brings back
 * @property {Kind} kind
 * @property {AnyPlan} plan
 * @property {number[]} drawers
 * @property {Outcome | null} outcome
 * @property {{choice: MazeChoice | null, raceMaze: Maze | null}} [site] for the tabs that need a maze
 * @property {{plan: AnyPlan, outcome: Outcome | null}} [sibling] the other such tab, if a change of maze clears it too
 */

const remember = undoable("experiment", (/** @type {Kept} */ like) => snapshot(like.kind, movesMaze(like)), restore);
let job = new AbortController();

/** Brings back the state as this tab left it. */
export async function restoreState() {
  await load();
  const gone = KINDS.filter((kind) => !isOffered(state.plans[kind]));
  const plans = { ...state.plans, ...Object.fromEntries(gone.map((kind) => [kind, data.plans[kind]])) };
  // A report from before the lab recorded its set-up was judged by other rules, so it is run again.
  const outdated = KINDS.filter((kind) => state[kind]?.report && !state[kind].report.setup);
  update({ plans, kind: kindInAddress(), ...cleared([...gone, ...outdated]) });
  if (state.raceMaze || state.choice?.bundled) return;
  const current = storedMaze();
  const first = current ? site(current) : { choice: { bundled: FIRST_MAZE, followsRace: true } };
  update({ ...first, ...cleared(MAZE_KINDS) });
}

export function begin() {
  // A link from the Race page brings its maze along. Reload and Back change nothing.
  const current = !revisited && state.choice?.followsRace && storedMaze();
  if (current) setMaze(current);
  showKind(state.kind);
}

/** The address names the tab, so that a lesson can link to one. */
export function kindInAddress() {
  return KINDS.find((kind) => location.hash === `#${kind}`) ?? "compare";
}

/** @param {Kind} kind */
export function showKind(kind) {
  nameInAddress(kind);
  // An own learner's file may change under the same plan.
  const outdated = state[kind]?.status === "done" && panesOf(state.plans[kind]).some((pane) => learnerOf(pane).own);
  run({ kind, ...cleared(outdated ? [kind] : []) }, outdated ? state[kind]?.report : null);
}

/**
 * @param {Partial<AnyPlan>} changes
 * @param {number[]} [open] the drawers, if they move
 */
export function changePlan(changes, open = state.drawers[state.kind]) {
  const [{ kind, plans, drawers }, next] = [state, { ...plan(), ...changes }];
  if (same(next, plan())) return;
  remember(snapshot(kind, false));
  run({ plans: { ...plans, [kind]: next }, drawers: { ...drawers, [kind]: open }, [kind]: null }, shown().report);
}

/** @param {string | Maze} chosen a bundled or a course's maze by its id, or the race's maze */
export function setMaze(chosen) {
  const next = site(chosen);
  if (same(maze(next), maze())) return update(next);
  remember(snapshot(needsMaze() ? state.kind : "compare", true));
  run({ ...next, ...cleared(MAZE_KINDS) }, shown().report);
}

export function runAgain() {
  if (shown().report) remember(snapshot(state.kind, false));
  run(cleared([state.kind]), null);
}

/** The trials so far stay on show. */
export function cancel() {
  run({ [state.kind]: { status: "cancelled", report: state.partial } }, null);
}

/** @param {string | Maze} chosen @returns {{choice: MazeChoice, raceMaze: Maze | null}} */
function site(chosen) {
  if (typeof chosen !== "string") return { choice: { bundled: null, followsRace: true }, raceMaze: chosen };
  const ofCourse = data.course_mazes[chosen] ?? null;
  return { choice: { bundled: ofCourse ? null : chosen, followsRace: false }, raceMaze: ofCourse };
}

/** @param {Kind[]} kinds */
function cleared(kinds) {
  return Object.fromEntries(kinds.map((kind) => [kind, null]));
}

/** @param {Kind} kind */
function nameInAddress(kind) {
  if (kind !== kindInAddress()) history.replaceState(null, "", `#${kind}`);
}

/**
 * Changes the state, and runs the tab's plan unless it has an outcome. Whatever was running stops.
 * @param {Parameters<typeof update>[0]} changes
 * @param {Report | null} [faded]
 */
async function run(changes, faded = null) {
  job.abort();
  job = new AbortController();
  update({ ...changes, faded, partial: null, progress: { done: 0, total: 0, compiling: false } });
  const [{ signal }, { kind }] = [job, state];
  if (state[kind]) return;
  const wanted = /** @type {Plan} */ ({ ...plan(), ...(needsMaze() ? { maze: maze() } : {}) });
  const following = {
    signal,
    onProgress: (/** @type {Progress} */ progress) => update({ progress }),
    onPartial: (/** @type {Report} */ partial) => update({ partial }),
  };
  const outcome = await withRetries(() => runJob("api/experiments", { plan: wanted }, following), signal).then(
    (report) => ({ status: "done", report }),
    (error) => ({ status: "refused", report: null, problem: error.message }),
  );
  if (!signal.aborted) update({ [kind]: outcome, partial: null, faded: null });
}

/** @param {Kind} kind */
function siblingOf(kind) {
  return kind === "compare" ? "sweep" : "compare";
}

/** @param {Kept} kept */
function movesMaze({ site }) {
  return site !== undefined && !same(maze(site), maze());
}

/**
 * @param {Kind} kind
 * @param {boolean} withSibling
 */
function snapshot(kind, withSibling) {
  const { plans, drawers, choice, raceMaze } = state;
  /** @type {Kept} */
  const kept = { kind, plan: plans[kind], drawers: drawers[kind], outcome: state[kind] };
  if (MAZE_KINDS.includes(kind)) kept.site = { choice, raceMaze };
  if (withSibling) kept.sibling = { plan: plans[siblingOf(kind)], outcome: state[siblingOf(kind)] };
  const minor = !(kept.outcome?.report || kept.sibling?.outcome?.report);
  return { state: kept, label: summary(kept.plan, kept.site && maze()), minor };
}

/** @param {Kept} kept */
function restore(kept) {
  const { kind, plan, outcome, site, sibling } = kept;
  if (!isOffered(plan)) throw new Error("That experiment needs a learner or a setting that is no longer here.");
  const other = siblingOf(kind);
  // The other tab keeps its set-up, and gets its result back only if that is the set-up's.
  const others = sibling && same(sibling.plan, state.plans[other]) ? sibling.outcome : null;
  nameInAddress(kind);
  run({
    kind,
    plans: { ...state.plans, [kind]: plan },
    drawers: { ...state.drawers, [kind]: kept.drawers },
    [kind]: outcome,
    ...(movesMaze(kept) ? { [other]: others } : {}),
    ...site,
  });
}
