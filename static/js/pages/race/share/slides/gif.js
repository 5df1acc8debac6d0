// A GIF, which the server encodes one frame at a time. It is sent only the pixels that have changed.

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
  const shown = new Uint32Array(width * height);
  /** @type {Uint8Array<ArrayBuffer>[]} */
  const parts = [];
  return {
    rate: RATE,
    async add(frames) {
      const pixels = new Uint32Array(context.getImageData(0, 0, width, height).data.buffer);
      for (let at = 0; at < pixels.length; at++) {
        if (pixels[at] === shown[at]) pixels[at] = 0;
        else shown[at] = pixels[at];
      }
      const body = await packed(pixels);
      const query = `width=${width}&height=${height}&milliseconds=${(1000 * frames) / RATE}&first=${!parts.length}`;
      const encode = async () => (await request(`api/gif/frame?${query}`, body, signal)).json();
      parts.push(fromBase64(await withRetries(encode, signal)));
    },
    finish: async () => new Blob([...parts, TRAILER], { type: "image/gif" }),
  };
}

/** Passing the pixels through a Blob would take twice as long. @param {Uint32Array<ArrayBuffer>} pixels */
async function packed(pixels) {
  const { readable, writable } = new CompressionStream("deflate");
  const writer = writable.getWriter();
  const [blob] = await Promise.all([new Response(readable).blob(), writer.write(pixels), writer.close()]);
  return blob;
}
