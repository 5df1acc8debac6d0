// Films a stretch of a race: it replays to each moment in turn, draws it, and hands the picture to an encoder.

import { groupBy } from "../../../../shared/values.js";
import { savedRun } from "../../history.js";
import { state } from "../../state.js";
import { Replay } from "./replay.js";
import { drawSlide, untilNow } from "./slide.js";

/** @import { Run } from "../../runs.js" */
/** @import { Design } from "./slide.js" */

/** @typedef {{from: number, to: number, seconds: number}} Stretch its ends are places on the timeline */
/**
 * @typedef {object} Encoder
 * @property {number} rate frames a second
 * @property {(frames: number) => Promise<void>} add shows what is on the canvas for so many frames
 * @property {() => Promise<Blob>} finish
 */

const HOLD_SECONDS = 2;

/**
 * Opens a replay, and finds the last moment of a stretch.
 * @param {number | null} wanted null for the time that the learners need to find their routes
 * @param {AbortController} work
 */
export async function endOf(wanted, work) {
  const [replay, run] = [new Replay(work), /** @type {Run} */ (savedRun())];
  const to = await replay.open(run, wanted ?? (await replay.open(run, null)));
  return { replay, to, last: untilNow(await replay.at(to)) };
}

/**
 * @param {CanvasRenderingContext2D} context of the canvas that the encoder reads
 * @param {Design & Stretch} choices
 * @param {Encoder} encoder
 * @param {AbortController} work
 * @param {(share: number) => void} report
 */
export async function film(context, choices, encoder, work, report) {
  const [{ from, seconds }, { replay, to, last }] = [choices, await endOf(choices.to, work)];
  const count = Math.round(seconds * encoder.rate);
  const places = Array.from({ length: count }, (_, frame) => from + ((to - from) * frame) / (count - 1));
  const shots = [...groupBy(places, (place) => (state.view.clock === "steps" ? Math.round(place) : place))];
  for (const [index, [place, { length }]] of shots.entries()) {
    const isLast = index === shots.length - 1;
    drawSlide(context, choices, isLast ? last : await replay.at(place), last);
    await encoder.add(length + (isLast ? HOLD_SECONDS * encoder.rate : 0));
    report((index + 1) / shots.length);
  }
  return encoder.finish();
}
