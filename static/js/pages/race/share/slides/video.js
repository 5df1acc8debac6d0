// A video, by the browser's own H.264 encoder.

import { mp4Of } from "./mp4.js";

/** @import { Encoder } from "./film.js" */
/** @import { Sample } from "./mp4.js" */

const [RATE, KEY_FRAME_EVERY, BITS_A_PIXEL] = [25, 50, 0.25];
// Constrained Baseline, level 4: the profile that every player has, up to 1920 × 1080.
const CODEC = "avc1.42e028";
const MOST_WAITING = 4;
const YUV = /** @type {const} */ ({
  format: "I420",
  colorSpace: { primaries: "bt709", transfer: "bt709", matrix: "bt709", fullRange: false },
});

/** @param {{width: number, height: number}} size @returns {VideoEncoderConfig} */
function configOf({ width, height }) {
  return { codec: CODEC, width, height, framerate: RATE, bitrate: Math.round(BITS_A_PIXEL * width * height * RATE) };
}

/** Why this browser cannot make a video of that size, or "". @param {{width: number, height: number}} size */
export async function whyNoVideo(size) {
  if (!isSecureContext)
    return "Browsers make videos only at an https address, or on the computer that runs the lab. You can save a GIF here.";
  // WebKitGTK 2.50 crashes if it is asked about an encoder before anything has started its media library.
  document.createElement("video").canPlayType("video/mp4");
  const able = "VideoEncoder" in window && (await VideoEncoder.isConfigSupported(configOf(size))).supported;
  return able ? "" : "This browser cannot make an MP4 video of this size. Save a GIF, or use Chrome.";
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {AbortSignal} signal
 * @returns {Promise<Encoder>}
 */
export async function videoEncoder(context, signal) {
  const { width, height } = context.canvas;
  /** @type {Sample[]} */
  const samples = [];
  /** @type {VideoDecoderConfig} */
  let format;
  let added = 0;
  const encoder = new VideoEncoder({
    output(chunk, news) {
      format = news?.decoderConfig ?? format;
      const data = new Uint8Array(chunk.byteLength);
      chunk.copyTo(data);
      samples.push({ data, frame: Math.round((chunk.timestamp * RATE) / 1e6), isKey: chunk.type === "key" });
    },
    // An error closes the encoder, so the next call fails.
    error: console.warn,
  });
  encoder.configure(configOf(context.canvas));
  signal.addEventListener("abort", () => encoder.state === "closed" || encoder.close());
  const failure = () => new Error("The browser's video encoder failed. Try a smaller size, or save a GIF.");
  return {
    rate: RATE,
    async add(frames) {
      const planes = yuvOf(context.getImageData(0, 0, width, height));
      for (const end = added + frames; added < end; added++) {
        while (encoder.encodeQueueSize > MOST_WAITING) await new Promise((wake) => setTimeout(wake, 5));
        if (encoder.state === "closed") throw failure();
        const frame = new VideoFrame(planes, {
          ...YUV,
          codedWidth: width,
          codedHeight: height,
          timestamp: (1e6 * added) / RATE,
        });
        encoder.encode(frame, { keyFrame: added % KEY_FRAME_EVERY === 0 });
        frame.close();
      }
    },
    async finish() {
      await encoder.flush().catch(() => Promise.reject(failure()));
      return mp4Of(samples, { width, height, rate: RATE, frames: added }, format);
    },
  };
}

/**
 * The colours of HD television, from 16 to 235. Given a canvas, Chrome would use 0 to 255, which players may misread.
 * @param {ImageData} image
 */
function yuvOf({ data, width, height }) {
  const area = width * height;
  const planes = new Uint8Array(1.5 * area);
  for (let pixel = 0, at = 0; pixel < area; pixel++, at += 4)
    planes[pixel] = 16.5 + 0.1826 * data[at] + 0.6142 * data[at + 1] + 0.062 * data[at + 2];
  const meanOfFour = (/** @type {number} */ at) =>
    (data[at] + data[at + 4] + data[at + 4 * width] + data[at + 4 * width + 4]) / 4;
  for (let row = 0, next = area; row < height; row += 2) {
    for (let at = 4 * row * width; at < 4 * (row + 1) * width; at += 8, next++) {
      const red = meanOfFour(at);
      const green = meanOfFour(at + 1);
      const blue = meanOfFour(at + 2);
      planes[next] = 128.5 - 0.1006 * red - 0.3386 * green + 0.4392 * blue;
      planes[next + area / 4] = 128.5 + 0.4392 * red - 0.3989 * green - 0.0403 * blue;
    }
  }
  return planes;
}
