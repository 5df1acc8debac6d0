// Who picks the moves: each learner, a person, or one pane for all.

import { changed, find, make } from "../../shared/dom.js";
import { bindKeys } from "../../shared/keys.js";
import { dismiss } from "../../shared/notices.js";
import { makeChange } from "../actions.js";
import { MOVES, placeOf, startOf } from "../grid.js";
import { addView, labelOf, learnerOf, shownMaze, state } from "../state.js";
import { paneViews } from "./panes.js";

/** @import { Race } from "../state.js" */

export function isDriving() {
  return state.race?.driver === "hand";
}

/** @param {number} action */
function walk(action) {
  // The last move may have met a wall.
  dismiss("problem");
  makeChange({ kind: "walk", moves: MOVES[action].letter });
}

/**
 * One move in the direction of a tapped cell.
 * @param {Race} race
 * @param {number} cell
 */
export function walkTowards(race, cell) {
  const [maze, agent] = [shownMaze(race), race.frame.panes.find((_, pane) => learnerOf(race, pane).walks)];
  const [[row, col], [fromRow, fromCol]] = [cell, agent?.ending === "goes-on" ? agent.cell : startOf(maze)].map((at) =>
    placeOf(maze, at),
  );
  const gains = MOVES.map(({ rows, cols }) => rows * (row - fromRow) + cols * (col - fromCol));
  if (Math.max(...gains) > 0) walk(gains.indexOf(Math.max(...gains)));
}

export function mountDrive() {
  const [form, leaders] = [find("#drive", HTMLFormElement), find("#leaders", HTMLElement)];
  const opener = find("#drive-button", HTMLButtonElement);
  form.onchange = async () => {
    const value = String(new FormData(form).get("driver"));
    await makeChange({ kind: "drive", driver: /\d/.test(value) ? Number(value) : value });
    changed(form, null);
  };
  // The arrow keys would otherwise go on moving through these options.
  form.onclick = ({ target, detail }) => {
    if (detail && target instanceof HTMLInputElement) form.hidePopover();
  };
  form.ontoggle = ({ newState }) => {
    if (newState === "closed" && new FormData(form).get("driver") === "hand")
      paneViews[0].canvas.focus({ preventScroll: true });
  };
  const keys = MOVES.map(({ key }) => key);
  bindKeys(keys, "Drive by hand, or move the cursor in a maze", ({ key }) => walk(keys.indexOf(key)), isDriving);

  addView((race) => {
    const labels = race.cast.map((_, pane) =>
      race.cast.length > 1 && learnerOf(race, pane).walks ? labelOf(race, pane) : null,
    );
    if (changed(leaders, labels))
      leaders.replaceChildren(...labels.flatMap((label, pane) => (label ? [leaderChoice(label, pane)] : [])));
    if (!changed(form, [labels, race.driver])) return;
    for (const input of form.querySelectorAll("input")) input.checked = input.value === String(race.driver);
    opener.classList.toggle("active", race.driver !== "own");
  });
}

/**
 * @param {string} label
 * @param {number} pane
 */
function leaderChoice(label, pane) {
  const text = make(
    "span",
    {},
    `Same experience: ${label}'s`,
    make("small", {}, "All panes learn from that one's walk."),
  );
  return make(
    "label",
    { className: "choice" },
    make("input", { type: "radio", name: "driver", value: String(pane) }),
    text,
  );
}
