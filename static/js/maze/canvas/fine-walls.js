// Thin walls where cells are tiny. As shapes, a large maze's would take half a second a frame, so they are set as pixels.

import { rgb } from "../../shared/palette.js";
import { pixelOf } from "./ramps.js";

/** @import { Sheet } from "../../shared/surface.js" */
/** @import { Geometry } from "./geometry.js" */

const buffer = document.createElement("canvas");

/**
 * @param {Sheet} surface
 * @param {Geometry} geometry
 * @param {string} digits one a cell, as in `Maze.thin`
 */
export function drawFineWalls({ context, canvas }, geometry, digits) {
  const [{ width, height }, half] = [canvas, geometry.size / 2];
  const image = new ImageData(width, height);
  const [pixels, ink] = [new Uint32Array(image.data.buffer), pixelOf(rgb("thin-wall"))];
  geometry.eachCell((cell, x, y) => {
    const walls = digits.charCodeAt(cell);
    const left = Math.max(0, Math.floor(x - half));
    const top = Math.max(0, Math.floor(y - half));
    const right = Math.floor(x + half);
    const bottom = Math.floor(y + half);
    if (walls & 1 && right < width) for (let row = top; row <= bottom; row++) pixels[row * width + right] = ink;
    if (walls & 2) for (let col = left; col <= right && col < width; col++) pixels[bottom * width + col] = ink;
  });
  Object.assign(buffer, { width, height }).getContext("2d")?.putImageData(image, 0, 0);
  context.globalAlpha = Math.min(1, geometry.size / 3);
  context.drawImage(buffer, 0, 0, width, height);
  context.globalAlpha = 1;
}
