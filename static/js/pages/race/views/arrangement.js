// How the panes share their room. A phone shows them all small, and a tap enlarges one.

import { sizeOf } from "../../../maze/grid.js";
import { changed, find, framed } from "../../../shared/dom.js";
import { tabStore } from "../../../shared/storage.js";
import { bindKeys } from "../../../shared/ui/keys.js";
import { addLineupView, redraw, shownMaze, shownRace, state } from "../state.js";

/** @typedef {{width: number, height: number}} Size in rem */

const KEY = `fabl-enlarged-1:${location.pathname}`;
// As in phone.css.
const phone = matchMedia("(width < 600px), (height < 440px)");
// About the room that a pane's words take, in rem. Only the choice depends on these: the style sheets do the fitting.
const WORDS = {
  full: { width: 20, narrowest: 16, height: 7.5, tallest: 8.5 },
  brief: { width: 12, narrowest: 9.6, height: 6.7, tallest: 7 },
  besideCode: { width: 20, narrowest: 10, height: 9, tallest: 8.5 },
};
// A larger cell shows nothing more.
const AMPLE_CELL = 5;
// One row is the easiest to compare, so another form, and an empty place, must each earn cells this much larger.
const WORTH_IT = 1.15;

/** Whether the panes are too small to be used, until one is enlarged. */
export function isOverview() {
  return phone.matches && !state.closeUp && ((shownRace() ?? state.outline)?.panes.length ?? 0) > 1;
}

/** @param {number | null} pane null shows them all */
export function enlarge(pane) {
  Object.assign(state, { pane: pane ?? state.pane, closeUp: pane !== null });
  if (!framed) tabStore.write(KEY, pane);
  redraw();
}

export function mountArrangement() {
  const [main, arena, panes] = ["main", ".arena", "#panes"].map((selector) => find(selector, HTMLElement));
  if (!framed) enlarge(tabStore.read(KEY));
  addEventListener("run-opening", () => state.visiting && enlarge(null));
  const isCloseUp = () => phone.matches && state.closeUp;
  bindKeys(["Escape"], "", () => enlarge(null), isCloseUp);

  const remeasure = () => {
    changed(panes, null);
    redraw();
  };
  // Whatever stands above the panes takes from their room.
  const observer = new ResizeObserver(remeasure);
  for (const part of main.children) observer.observe(part);
  addEventListener("resize", remeasure);

  panes.style.setProperty("--room", `${roomFor(arena).height}rem`);
  let lastCount = 0;
  addLineupView((race) => {
    // Nobody should miss that a pane has come or gone.
    if (lastCount && lastCount !== race.panes.length) enlarge(null);
    lastCount = race.panes.length;
    const [editing, maze] = [main.matches(".editing"), sizeOf(shownMaze(race))];
    const overview = main.classList.toggle("overview", !editing && isOverview());
    const closeUp = main.classList.toggle("close-up", !editing && isCloseUp());
    const coding = document.body.matches(".coding");
    const words = WORDS[overview ? "brief" : coding ? "besideCode" : "full"];
    const count = editing || closeUp ? 1 : race.panes.length;
    if (!changed(panes, [maze, count, editing, overview, coding])) return;
    main.style.setProperty("--arena-top", `${arena.offsetTop}px`);
    const room = roomFor(arena);
    const { columns, beside, size } = bestArrangement(count, maze, room, words);
    main.classList.toggle("beside", beside && !editing);
    main.classList.toggle("wrapped", columns < count);
    const least = Math.ceil(count / columns) * (beside ? words.tallest : words.height + 4);
    panes.style.cssText = `--columns: ${columns}; --shape: ${maze.cols} / ${maze.rows};
      --most-height: ${((room.width / columns) * maze.rows) / maze.cols}rem;
      --maze-width: ${size * maze.cols}rem; --room: ${Math.max(room.height, least)}rem`;
  });
}

/** What the first screen has for the panes. `--foot` is what it keeps for the things below them. @param {HTMLElement} arena */
function roomFor(arena) {
  const root = document.documentElement;
  const rem = Number.parseFloat(getComputedStyle(root).fontSize);
  const foot = Number(getComputedStyle(arena).getPropertyValue("--foot"));
  return { width: arena.offsetWidth / rem, height: (root.clientHeight - arena.offsetTop) / rem - foot };
}

/**
 * The number of columns, and whether each pane's words stand beside its maze, that give the largest cells.
 * @param {number} count
 * @param {{rows: number, cols: number}} maze
 * @param {Size} room
 * @param {typeof WORDS.full} words
 */
function bestArrangement(count, maze, room, words) {
  let best = { columns: count, beside: false, size: 0, merit: -Infinity };
  for (let columns = count; columns > 0; columns--) {
    const [width, height] = [room.width / columns, room.height / Math.ceil(count / columns)];
    for (const beside of [false, true]) {
      if (beside ? height < words.tallest : width < words.narrowest && columns > 1) continue;
      const [across, down] = beside ? [width - words.width, height] : [width, height - words.height];
      const size = Math.min((across - 1.5) / maze.cols, (down - 1) / maze.rows);
      const merit = Math.min(size, AMPLE_CELL) / WORTH_IT ** (Number(beside || columns < count) + (count % columns));
      if (merit > best.merit) best = { columns, beside, size, merit };
    }
  }
  return best;
}
