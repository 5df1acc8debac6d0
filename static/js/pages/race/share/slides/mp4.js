// Puts H.264 frames in an ordinary MP4 file (ISO/IEC 14496-12): one track, with its index before its data.

/** @typedef {{data: Uint8Array<ArrayBuffer>, frame: number, isKey: boolean}} Sample */
/** @typedef {number | string | Uint8Array | Field[]} Field a number takes four bytes */

const ONE = 0x10000;
const NO_TURN = [ONE, 0, 0, 0, ONE, 0, 0, 0, 0x40000000];
const TICKS_A_FRAME = 512;

/**
 * @param {Sample[]} samples in the order in which they are shown
 * @param {{width: number, height: number, rate: number, frames: number}} film
 * @param {VideoDecoderConfig} format
 */
export function mp4Of(samples, { width, height, rate, frames }, { description }) {
  const [clock, length] = [rate * TICKS_A_FRAME, frames * TICKS_A_FRAME];
  const setUp = box("avcC", new Uint8Array(/** @type {ArrayBuffer} */ (description)));
  const [size, dotsAnInch, depth] = [width * ONE + height, 72 * ONE, 24];
  const codec = box(
    "avc1",
    0,
    1,
    zeros(16),
    size,
    dotsAnInch,
    dotsAnInch,
    0,
    ONE,
    zeros(30),
    depth * ONE + 0xffff,
    setUp,
  );
  // An encoder may skip a frame. The one before it then lasts longer.
  const times = samples.map(({ frame }, index) => [1, ((samples[index + 1]?.frame ?? frames) - frame) * TICKS_A_FRAME]);
  const keys = samples.flatMap(({ isKey }, index) => (isKey ? index + 1 : []));
  const sizes = samples.map(({ data }) => data.length);

  // biome-ignore format: a box a line
  const headOf = (/** @type {number} */ dataAt) => bytesOf([
    box("ftyp", "mp42", 0, "mp42", "isom", "avc1"),
    box("moov",
      box("mvhd", 0, 0, 0, clock, length, ONE, 0x100 * ONE, 0, 0, NO_TURN, zeros(24), 2),
      box("trak",
        box("tkhd", 3, 0, 0, 1, 0, length, zeros(16), NO_TURN, width * ONE, height * ONE),
        box("mdia",
          box("mdhd", 0, 0, 0, clock, length, 0x55c4 * ONE), // no language
          box("hdlr", 0, 0, "vide", zeros(12), "Video\0"),
          box("minf",
            box("vmhd", 1, 0, 0),
            box("dinf", table("dref", [box("url ", 1)])),
            box("stbl",
              table("stsd", [codec]),
              table("stts", times),
              table("stss", keys),
              table("stsc", [[1, samples.length, 1]]),
              box("stsz", 0, 0, sizes.length, sizes),
              table("stco", [dataAt])))))),
    8 + sizes.reduce((sum, size) => sum + size), "mdat",
  ]);
  return new Blob([headOf(headOf(0).length), ...samples.map(({ data }) => data)], { type: "video/mp4" });
}

/** @param {string} type @param {...Field} fields */
function box(type, ...fields) {
  const content = bytesOf(fields);
  return bytesOf([8 + content.length, type, content]);
}

/** @param {string} type @param {Field[]} rows */
function table(type, rows) {
  return box(type, 0, rows.length, rows);
}

/** @param {number} count */
function zeros(count) {
  return new Uint8Array(count);
}

/** @param {Field} field @returns {Uint8Array<ArrayBuffer>} */
function bytesOf(field) {
  if (typeof field === "number") return Uint8Array.of(field >> 24, field >> 16, field >> 8, field);
  if (typeof field === "string") return new TextEncoder().encode(field);
  return Uint8Array.from(Array.isArray(field) ? field.flatMap((part) => [...bytesOf(part)]) : field);
}
