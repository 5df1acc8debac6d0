// The painted arrows: on the maze while it is edited, and the offer of a learner that reads them.

import { ARROWS_FROM } from "../../../maze/canvas/geometry.js";
import { Path } from "../../../maze/canvas/path.js";
import { addFacing, stroke } from "../../../maze/canvas/shapes.js";
import { actionOf } from "../../../maze/grid.js";
import { find, setText } from "../../../shared/dom.js";
import { colour } from "../../../shared/palette.js";
import { replacePane, restart, tune } from "../actions.js";
import { anyNumber } from "../canvas/numbers.js";
import { raceSnapshot } from "../history.js";
import { addView, labelOf, learnerOf, learners, MOST_PANES, redraw, shownMaze, state } from "../state.js";
import { editor } from "./drawing/tools.js";

/** @import { Scene } from "../canvas/scene.js" */
/** @import { Race } from "../state.js" */

const PAINTED = { policy: "painted" };
const READER = { learner: "td-prediction", settings: PAINTED };
// biome-ignore format: a shape a line
const [SHAFT, HEAD] = [
  [[0, 0], [0.44, 0]],
  [[0.29, -0.14], [0.44, 0], [0.29, 0.14]],
];

/** Lines from the middle of a cell, unlike any arrow of a learner. @param {Scene} scene */
export function drawPaintedArrows(scene) {
  const {
    surface: { context },
    maze,
    isGround,
    lettering,
  } = scene;
  const rise = lettering && anyNumber(scene) ? lettering.markRise : 0;
  const geometry = scene.geometry.raised(rise);
  if (!maze.policy || geometry.cssSize < ARROWS_FROM / 2) return;
  const [path, size, { pixel }] = [new Path(), geometry.size - 2 * rise, geometry];
  for (const [cell, letters] of maze.policy) {
    if (!geometry.shows(cell) || !isGround(cell)) continue;
    for (const letter of letters) {
      for (const part of [SHAFT, HEAD]) addFacing(path, part, actionOf(letter), ...geometry.centre(cell), size);
    }
  }
  const width = Math.max(pixel, Math.min(size / 13, 4 * pixel));
  stroke(context, path, colour("unvisited"), 2 * width);
  stroke(context, path, colour("accent"), width);
}

export function mountArrowsOffer() {
  const row = find("#arrows-offer", HTMLElement);
  const control = find("button", HTMLButtonElement, row);
  addView((race) => {
    const offer = editor.open && editor.tool === "arrows" && shownMaze(race).policy ? offerFor(race) : null;
    if (!offer && document.activeElement === control) find("[name=tool]:checked", HTMLElement).focus();
    row.hidden = !offer;
    if (!offer) return;
    setText(find("span", HTMLElement, row), offer.problem);
    setText(control, offer.label);
    control.onclick = async () => {
      if (await offer.accept()) state.pane = offer.pane;
      redraw();
    };
  });
}

/** Null if a pane follows the arrows, unless the one on show predicts another policy. @param {Race} race */
function offerFor(race) {
  const predictors = [...race.panes.keys()].filter((pane) => learnerOf(race, pane).predicts);
  const follows = (/** @type {number} */ pane) => race.panes[pane].settings.policy === PAINTED.policy;
  const pane = predictors.includes(state.pane) ? state.pane : (predictors.find(follows) ?? predictors.at(0));
  if (pane !== undefined) {
    if (follows(pane)) return null;
    const { policy } = race.panes[pane].settings;
    // They change together, so that their errors can still be compared.
    const alike = predictors.filter((other) => race.panes[other].settings.policy === policy);
    const who = alike.length > 1 ? "These learners follow" : `${labelOf(race, pane)} follows`;
    const accept = async () => (await Promise.all(alike.map((one) => tune(one, PAINTED, false)))).every(Boolean);
    return { pane, problem: `${who} the ${policy} policy.`, label: "Use my arrows", accept };
  }
  const [problem, name] = ["No learner here uses arrows.", learners.get(READER.learner)?.label];
  if (race.panes.length === MOST_PANES)
    return {
      pane: state.pane,
      problem,
      label: `Change to ${name}`,
      accept: () => replacePane(state.pane, () => READER),
    };
  const accept = () =>
    restart(({ panes }) => ({ panes: [...panes, READER] }), raceSnapshot(), "The race has started again.");
  return { pane: race.panes.length, problem, label: `Add ${name}`, accept };
}
