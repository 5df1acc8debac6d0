// A GIF, which the server encodes one frame at a time. It is sent only the pixels that have changed.

import { make } from "../../../../shared/dom.js";
import { request } from "../../../../shared/transport/api.js";
import { withRetries } from "../../../../shared/transport/jobs.js";
import { fromBase64 } from "../../../../shared/values.js";

/** @import { Encoder } from "./film.js" */

const RATE = 10;
const TRAILER = ";";

/**
 * @param {CanvasRenderingContext2D} context
 * @param {AbortSignal} signal
 * @returns {Promise<Encoder>}
 */
export async function gifEncoder(context, signal) {
  const { width, height } = context.canvas;
  const [changes, shown] = [make("canvas", { width, height }), new Uint32Array(width * height)];
  /** @type {Uint8Array<ArrayBuffer>[]} */
  const parts = [];
  return {
    rate: RATE,
    async add(frames) {
      const image = context.getImageData(0, 0, width, height);
      const pixels = new Uint32Array(image.data.buffer);
      for (let at = 0; at < pixels.length; at++) {
        if (pixels[at] === shown[at]) pixels[at] = 0;
        else shown[at] = pixels[at];
      }
      changes.getContext("2d")?.putImageData(image, 0, 0);
      const png = await pngOf(changes);
      const query = `milliseconds=${(1000 * frames) / RATE}&first=${!parts.length}`;
      const part = await withRetries(async () => (await request(`api/gif/frame?${query}`, png, signal)).json(), signal);
      parts.push(fromBase64(part));
    },
    finish: async () => new Blob([...parts, TRAILER], { type: "image/gif" }),
  };
}

/** @param {HTMLCanvasElement} canvas @returns {Promise<Blob>} */
export async function pngOf(canvas) {
  const png = await new Promise((resolve) => canvas.toBlob(resolve));
  if (!png) throw new Error("The browser has too little memory for a picture of this size.");
  return png;
}
