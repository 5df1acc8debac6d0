// A student's answer to a question that asks for a cell.

import { WHOLE_MAZE } from "../../../../maze/canvas/geometry.js";
import { placeName, sizeOf, symbolAt } from "../../../../maze/grid.js";
import { dismiss, notify } from "../../../../shared/ui/notices.js";
import { same } from "../../../../shared/values.js";
import { announce } from "../../picking.js";
import { redraw, state } from "../../state.js";
import { enlarge } from "../../views/arrangement.js";
import { isFollowing, live, openPoll } from "../state.js";

/** The open question, if this page answers it with a cell of the maze on show. */
export function cellPoll() {
  const poll = isFollowing() && openPoll();
  if (!poll || !state.race) return null;
  const { rows, cols } = sizeOf(state.race.world.maze);
  return same(poll.grid, [rows, cols]) ? poll : null;
}

/** @param {number} cell */
export function voteFor(cell) {
  const [poll, maze] = [cellPoll(), state.race?.world.maze];
  if (!poll || !maze) return;
  if (symbolAt(maze, cell) === "#") return notify("That is a wall. Choose an open cell.", { key: "class" });
  dismiss("class");
  live.vote?.(poll.id, cell);
  announce(`Your answer: ${placeName(maze, cell)}.`);
}

/** The question for which a pane was enlarged. @type {{id: string, open: boolean} | null} */
let framed = null;

/** A phone enlarges the pane that is asked about. The whole maze is shown with the question, and with its result. */
export function frameCellPoll() {
  const [poll, current] = [cellPoll(), isFollowing() ? live.room?.screen?.polls.at(-1) : undefined];
  if (poll && poll.id !== framed?.id) {
    framed = { id: poll.id, open: true };
    state.camera = WHOLE_MAZE;
    enlarge(state.race?.panes.length === 1 ? null : (poll.pane ?? 0));
  } else if (framed && framed.id !== current?.id) {
    framed = null;
    enlarge(null);
  } else if (framed?.open && !openPoll()) {
    framed.open = false;
    state.camera = WHOLE_MAZE;
    redraw();
  }
}
