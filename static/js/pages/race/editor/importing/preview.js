// The picture of a maze that is being imported, on which a missing start or goal is placed.

import { drawThumbnail } from "../../../../maze/canvas/thumbnail.js";
import { neededEnds, placeOf, sizeOf } from "../../../../maze/grid.js";
import { find, setText } from "../../../../shared/dom.js";
import { plural } from "../../../../shared/format.js";
import { Surface } from "../../../../shared/surface.js";
import { newestOnly } from "../../../../shared/transport/connection.js";
import { withRetries } from "../../../../shared/transport/jobs.js";
import { analyse, drawAnalysis } from "../analysis.js";
import { Sketch } from "../drawing/sketch.js";
import { sizeInWords } from "../mazes.js";

/** @import { Geometry } from "../../../../maze/canvas/geometry.js" */
/** @import { Analysis, Maze } from "../../../../shared/server.js" */

/** @param {Maze} maze @param {string} end its symbol */
function lacks(maze, end) {
  return neededEnds(maze).includes(end) && !maze.grid.some((row) => row.includes(end));
}

/** One row of the form, for the start or for the goal. */
class End {
  missing = false;

  /** @param {string} symbol */
  constructor(symbol) {
    this.symbol = symbol;
    this.row = find(`[data-end=${symbol}]`, HTMLElement);
    const [radio, ...fields] = this.row.querySelectorAll("input");
    this.radio = radio;
    this.fields = fields;
  }

  /**
   * @param {Maze | null} maze
   * @param {number[] | null} [place]
   */
  reset(maze, place) {
    this.missing = maze !== null && lacks(maze, this.symbol);
    this.row.hidden = !this.missing;
    const limits = maze ? Object.values(sizeOf(maze)) : [1, 1];
    for (const [axis, field] of this.fields.entries()) Object.assign(field, { value: "", max: limits[axis] });
    if (place) this.put(place);
  }

  get place() {
    const given = this.missing && this.fields.every(({ validity }) => validity.valid);
    return given ? this.fields.map(({ valueAsNumber }) => valueAsNumber - 1) : null;
  }

  /** @param {number[]} place */
  put(place) {
    for (const [axis, field] of this.fields.entries()) field.valueAsNumber = place[axis] + 1;
  }
}

export class Preview {
  /** @type {Maze | null} with the ends placed so far */
  maze = null;
  /** @type {Maze | null} as it was read */
  #read = null;
  /** @type {Analysis | null} */
  #analysis = null;
  /** @type {Geometry | null} */
  #geometry = null;
  #ends = [new End("S"), new End("G")];
  /** The ends placed by hand, for each size of grid that the file has been read as. @type {Map<string, number[] | null>} */
  #placed = new Map();
  /** The corners were asked for while a new reading was on its way, so they are meant for that one. */
  #cornersDue = false;
  #form = find("#import-ends", HTMLElement);
  #surface = new Surface(find("#import-preview", HTMLCanvasElement), () => this.#draw());
  #onChange;

  /** @param {(ready: boolean) => void} onChange told whether the maze has the ends that it needs */
  constructor(onChange) {
    this.#onChange = onChange;
    this.#form.oninput = () => this.#update();
    this.#surface.canvas.onclick = (event) => this.#place(this.#geometry?.cellAt(this.#surface.pointOf(event)) ?? null);
    find("#import-corners", HTMLButtonElement).onclick = () => this.#useCorners();
  }

  /** The ends placed by hand, as plain data. @returns {[string, number[] | null][]} */
  get placed() {
    return [...this.#placed];
  }

  set placed(ends) {
    this.#placed = new Map(ends);
  }

  /** For another maze. */
  forgetEnds() {
    this.#placed.clear();
    this.#cornersDue = false;
    for (const end of this.#ends) end.reset(this.#read);
  }

  /** @param {Maze | null} maze */
  show(maze) {
    this.#read = maze;
    for (const end of this.#ends) end.reset(maze, this.#placed.get(this.#keyOf(end)));
    const missing = this.#ends.filter((end) => end.missing);
    const first = missing.find(({ place }) => !place) ?? missing[0];
    this.#form.hidden = !first;
    this.#surface.canvas.classList.toggle("placing", Boolean(first));
    if (first) first.radio.checked = true;
    this.#update();
    if (this.#cornersDue) this.#useCorners();
  }

  /** @param {End} end */
  #keyOf({ symbol }) {
    return `${symbol} ${this.#read && sizeInWords(this.#read)}`;
  }

  /** @param {number | null} cell */
  #place(cell) {
    const end = this.#ends.find(({ missing, radio }) => missing && radio.checked);
    if (!end || !this.#read || cell === null) return;
    end.put(placeOf(this.#read, cell));
    (this.#ends.find(({ missing, place }) => missing && !place) ?? end).radio.checked = true;
    this.#update();
  }

  #useCorners() {
    this.#cornersDue = this.#form.closest("dialog")?.ariaBusy === "true";
    if (!this.#read) return;
    const cells = this.#read.grid.join("");
    const corners = cells.includes(".") ? [cells.indexOf("."), cells.lastIndexOf(".")] : [0, cells.length - 1];
    for (const [index, end] of this.#ends.entries()) end.put(placeOf(this.#read, corners[index]));
    this.#update();
  }

  #update() {
    for (const end of this.#ends) if (end.missing) this.#placed.set(this.#keyOf(end), end.place);
    const sketch = this.#read && new Sketch(this.#read);
    let ready = sketch !== null;
    for (const { missing, place, symbol } of this.#ends) {
      const cell = place && sketch?.cellAt(place);
      if (sketch && typeof cell === "number" && !sketch.isEnd(cell)) sketch.cells[cell] = symbol.charCodeAt(0);
      else if (missing) ready = false;
    }
    [this.maze, this.#analysis] = [sketch?.toMaze() ?? null, null];
    this.#onChange(ready);
    this.#draw();
    if (ready && this.maze) this.#analyse(this.maze);
  }

  #analyse = newestOnly(async (/** @type {Maze} */ maze) => {
    const analysis = await withRetries(() => analyse(maze));
    if (maze === this.maze) this.#analysis = analysis;
    this.#draw();
  });

  #draw() {
    const [{ maze }, analysis, surface] = [this, this.#analysis, this.#surface];
    const steps = analysis?.shortest_steps;
    const found = !analysis ? "" : steps ? `, shortest path ${plural(steps, "step")}` : ", no path";
    const path = maze?.rules.endless ? ", a task with no end" : found;
    // On a phone, the form for the ends may be scrolled out of sight.
    const wanted = this.#ends.find(({ symbol }) => maze && lacks(maze, symbol));
    const next = wanted ? `. Place the ${wanted.symbol === "S" ? "start" : "goal"}.` : path;
    setText(find("#import-size", HTMLElement), maze ? `${sizeInWords(maze)} cells${next}` : "");
    if (!maze) surface.begin();
    this.#geometry = maze && drawThumbnail(surface, maze);
    if (maze && this.#geometry && analysis) drawAnalysis(surface.context, this.#geometry, maze, analysis);
  }
}
