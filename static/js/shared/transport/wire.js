// Reads frames from their binary form, which fabl/web/wire.py describes.

import { checkEdition } from "./edition.js";

/** @typedef {Uint8Array | Uint32Array | Float64Array} Plane */
/** @typedef {[keyof typeof ARRAYS, number]} Shape */

// By NumPy's type letters.
const ARRAYS = { B: Uint8Array, I: Uint32Array, L: Uint32Array, d: Float64Array };
const WORD = 8;
// A message of this length is followed by more of the same frame.
const PIECE_BYTES = 2 ** 16;

/** Unpacks the frames of one socket. It must be given every one, in order. */
export class Unpacker {
  /** @type {Record<string, Plane>[]} The last frame's planes, which the page must not write to. */
  #last = [];
  /** @type {ArrayBuffer[]} */
  #pieces = [];

  /**
   * Gives null until a frame is whole, and also if the server has been upgraded and the page is reloading.
   * @param {ArrayBuffer} piece
   */
  unpack(piece) {
    this.#pieces.push(piece);
    if (piece.byteLength === PIECE_BYTES) return null;
    const buffer = joined(this.#pieces.splice(0));
    const length = new DataView(buffer).getUint32(0, true);
    const { edition, arrays, ...frame } = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)));
    if (!checkEdition(edition)) return null;
    return { ...frame, planes: this.#planes(arrays, new Uint8Array(buffer, 4 + length)) };
  }

  /**
   * @param {Record<string, Shape | null>[]} groups
   * @param {Uint8Array} changes
   */
  #planes(groups, changes) {
    const total = groups.flatMap(Object.values).reduce((sum, shape) => sum + (shape ? wordsOf(shape) : 0), 0);
    let [bit, next] = [0, Math.ceil(total / 8)];
    /** @type {(old: Plane | undefined, shape: Shape) => Plane} */
    const patched = (old, shape) => {
      const bytes = new Uint8Array(WORD * wordsOf(shape));
      if (old) bytes.set(new Uint8Array(old.buffer).subarray(0, bytes.length));
      for (let start = 0; start < bytes.length; start += WORD, bit++) {
        if (changes[bit >> 3] & (128 >> (bit & 7))) {
          for (let at = start; at < start + WORD; at++) bytes[at] ^= changes[next++];
        }
      }
      return new ARRAYS[shape[0]](bytes.buffer, 0, shape[1]);
    };
    this.#last = groups.map((group, number) => {
      const last = this.#last[number] ?? {};
      return Object.fromEntries(
        Object.entries(group).map(([name, shape]) => [name, shape ? patched(last[name], shape) : last[name]]),
      );
    });
    return this.#last;
  }
}

/** @param {ArrayBuffer[]} pieces */
function joined(pieces) {
  const bytes = new Uint8Array(pieces.reduce((sum, piece) => sum + piece.byteLength, 0));
  for (const [number, piece] of pieces.entries()) bytes.set(new Uint8Array(piece), number * PIECE_BYTES);
  return bytes.buffer;
}

/** @param {Shape} shape */
function wordsOf([letter, length]) {
  return Math.ceil((length * ARRAYS[letter].BYTES_PER_ELEMENT) / WORD);
}
