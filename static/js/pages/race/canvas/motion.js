// Draws what moves: the agent, its trail, its jumps to flags, and the updates at the end of an episode.

import { Path } from "../../../maze/canvas/path.js";
import { DARK, disc, fill, LIGHT, outlines, stroke } from "../../../maze/canvas/shapes.js";
import { startOf, symbolAt } from "../../../maze/grid.js";
import { reducedMotion } from "../../../shared/dom.js";
import { colour } from "../../../shared/palette.js";
import { redraw, state } from "../state.js";

/** @import { Scene } from "./scene.js" */

const TRAIL_STEPS = 14;
// Up to this speed the agent glides, and its random moves are marked.
const SLOW = 30;
const [JUMP_MS, SWEEP_MS, FLASH_MS] = [450, 800, 550];

/** One for each pane: it remembers the last step, to tell what has just happened. */
export class Motion {
  #steps = -1;
  #episodes = -1;
  #movedAt = -Infinity;
  #endedAt = -Infinity;
  #jumpedAt = -Infinity;
  /** @type {number | undefined} the step at which the branch of the last jump began */
  #jump;

  /** @param {Scene} scene */
  notice({ frame }) {
    const now = reducedMotion.matches ? -Infinity : performance.now();
    if (frame.steps !== this.#steps) this.#movedAt = frame.steps === this.#steps + 1 ? now : -Infinity;
    if (frame.episodes !== this.#episodes) this.#endedAt = frame.episodes === this.#episodes + 1 ? now : -Infinity;
    const jump = frame.jump && frame.steps - frame.episode_steps;
    if (jump !== this.#jump) this.#jumpedAt = now;
    [this.#steps, this.#episodes, this.#jump] = [frame.steps, frame.episodes, jump];
  }

  /** Each updated cell lights up when its turn comes. Runs before the arrows are drawn. @param {Scene} scene */
  drawUpdates({ surface: { context }, geometry, planes, learner }) {
    const [cells, elapsed] = [planes.updated ?? [], performance.now() - this.#endedAt];
    const sweep = learner.timing === "backward" ? SWEEP_MS : 0;
    if (elapsed > sweep + FLASH_MS || !cells.length) return;
    const { size } = geometry;
    for (let index = 0; index < cells.length; index++) {
      const age = (elapsed - (sweep * index) / cells.length) / FLASH_MS;
      // Before the first update a cell was grey, so in the first episode the sweep uncovers the new colours.
      if (age > 1 || (age < 0 && this.#episodes > 1)) continue;
      const [x, y] = geometry.centre(cells[index]);
      context.fillStyle = colour(age < 0 ? "zero" : "goal");
      context.globalAlpha = age < 0 ? 1 : 1 - age * age;
      context.fillRect(x - size / 2, y - size / 2, size, size);
    }
    context.globalAlpha = 1;
    if (cells.length === 1) {
      const ring = disc(...geometry.centre(cells[0]), Math.max(size, 16) * (0.5 + elapsed / FLASH_MS));
      stroke(context, ring, colour("goal"), 3 * geometry.pixel, { alpha: 1 - elapsed / FLASH_MS });
    }
    redraw();
  }

  /** @param {Scene} scene */
  drawTrail(scene) {
    const { surface, geometry, frame, isGround, joined } = scene;
    const length = Math.min(TRAIL_STEPS, frame.episode_steps);
    const style = colour(scene.tint);
    let [ahead, point] = [frame.cell, this.#position(scene)];
    for (let age = 0; age < length; age++) {
      const { cell } = stepBack(scene, age);
      const [path, next] = [new Path(), geometry.centre(cell)];
      if (isGround(cell) && (age === 0 || isGround(ahead)) && joined(cell, ahead)) {
        const fade = 1 - age / TRAIL_STEPS;
        path.moveTo(...point);
        path.lineTo(...next);
        const width = Math.min(Math.max(geometry.markSize, 10) * 0.26, 16 * geometry.pixel) * (0.3 + 0.7 * fade);
        stroke(surface.context, path, style, width, { alpha: 0.42 * fade });
      }
      [ahead, point] = [cell, next];
    }
  }

  /** A dashed arc through the air, which no walk could be taken for. @param {Scene} scene */
  drawJump({ surface: { context }, geometry, frame }) {
    if (!frame.jump) return;
    const [[x0, y0], [x1, y1]] = frame.jump.map((cell) => geometry.centre(cell));
    const lift = Math.max(0.45 * Math.hypot(x1 - x0, y1 - y0), 1.6 * geometry.size, 24 * geometry.pixel);
    const share = isSlow() ? Math.min(1, (performance.now() - this.#jumpedAt) / JUMP_MS) : 1;
    const bend = Math.min(y0, y1) > lift ? -lift : lift;
    const path = new Path();
    let [x, y] = [x0, y0];
    for (let part = 0; part <= 24; part++) {
      const along = (share * part) / 24;
      [x, y] = [x0 + (x1 - x0) * along, y0 + (y1 - y0) * along + 2 * bend * along * (1 - along)];
      path.lineTo(x, y);
    }
    const pixel = geometry.pixel;
    stroke(context, path, LIGHT, 5 * pixel, { alpha: 0.85 });
    stroke(context, path, "#f0590c", 2.5 * pixel, { dash: [6 * pixel, 4 * pixel] });
    stroke(context, disc(x, y, Math.max(0.42 * geometry.markSize, 6 * pixel)), "#f0590c", 2.5 * pixel);
    if (share < 1) redraw();
  }

  /** @param {Scene} scene */
  drawAgent(scene) {
    const { surface, geometry, frame, learner } = scene;
    const [{ context }, pixel, style] = [surface, geometry.pixel, colour(scene.tint)];
    if (!learner.walks) {
      if (frame.steps) stroke(context, outlines(geometry, [frame.cell]), style, 3 * pixel);
      return;
    }
    const [x, y] = this.#position(scene);
    const radius = Math.min(
      Math.max(0.27 * (scene.wedges || scene.lettering?.labels ? geometry.markSize : geometry.size), 4.5 * pixel),
      20 * pixel,
    );
    fill(context, disc(x, y, radius + 3 * pixel), DARK, 0.45);
    fill(context, disc(x, y, radius + 2 * pixel), LIGHT);
    fill(context, disc(x, y, radius), style);
    const explored = frame.episode_steps && !learner.has_preferences && stepBack(scene, 0).explored;
    if (surface.live && isSlow() && explored) {
      const [badge, offset] = [0.55 * surface.rem, radius + 2 * pixel];
      // At the edge of the canvas it goes to the other side.
      const across = x + offset + badge > surface.canvas.width ? x - offset : x + offset;
      const down = y - offset < badge ? y + offset : y - offset;
      fill(context, disc(across, down, badge), colour("ink"));
      surface.font(1.6 * badge, 700);
      Object.assign(context, { fillStyle: colour("card"), textAlign: "center", textBaseline: "middle" });
      context.fillText("ε", across, down);
    }
  }

  /** @param {Scene} scene @returns {[number, number]} */
  #position(scene) {
    const { geometry, frame, maze } = scene;
    // An agent that was just walled over is on its way back to the start.
    const cell = symbolAt(maze, frame.cell) === "#" ? startOf(maze) : frame.cell;
    const [to, from] = [geometry.centre(cell), stepBack(scene, 0).cell];
    const glide = Math.min(220, state.playing ? 900 / (state.view.speed ?? Infinity) : 140);
    const share = (performance.now() - this.#movedAt) / glide;
    if (share >= 1 || !isSlow() || !frame.episode_steps || !scene.joined(from, cell)) return to;
    redraw();
    const [[x, y], eased] = [geometry.centre(from), share * (2 - share)];
    return [x + (to[0] - x) * eased, y + (to[1] - y) * eased];
  }
}

function isSlow() {
  return !state.playing || (state.view.speed ?? Infinity) <= SLOW;
}

/**
 * The cell that was left `age` steps before the last one, and whether by a random move.
 * @param {Scene} scene
 * @param {number} age
 */
function stepBack({ planes: { trail }, frame }, age) {
  const entry = trail[(frame.steps - age) % trail.length];
  return { cell: entry >> 1, explored: Boolean(entry & 1) };
}
