// Reads frames from their binary form, which fabl/web/wire.py describes.

import { checkEdition } from "./edition.js";

// By NumPy's type letters.
const ARRAYS = { B: Uint8Array, I: Uint32Array, L: Uint32Array, d: Float64Array };
const WORD = 8;

/** Unpacks the frames of one socket. It must be given every one, in order. */
export class Unpacker {
  /** @type {Map<string, Uint8Array>} The last frame's arrays, which the page must not write to. */
  #last = new Map();
  #outdated = false;

  /**
   * Gives null if the server has been upgraded, and the page is reloading.
   * @param {ArrayBuffer} buffer
   */
  unpack(buffer) {
    if (this.#outdated) return null;
    const length = new DataView(buffer).getUint32(0, true);
    const { edition, arrays, ...frame } = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)));
    this.#outdated = !checkEdition(edition);
    return this.#outdated ? null : { ...frame, planes: this.#planes(arrays, new Uint8Array(buffer, 4 + length)) };
  }

  /**
   * @param {Record<string, [keyof typeof ARRAYS, number]>[]} groups
   * @param {Uint8Array} changes
   */
  #planes(groups, changes) {
    const wordsOf = (/** @type {[keyof typeof ARRAYS, number]} */ [letter, count]) =>
      Math.ceil((count * ARRAYS[letter].BYTES_PER_ELEMENT) / WORD);
    const total = groups.flatMap(Object.values).reduce((sum, array) => sum + wordsOf(array), 0);
    const last = this.#last;
    this.#last = new Map();
    let [bit, next] = [0, Math.ceil(total / 8)];
    return groups.map((group, number) => {
      const planes = Object.entries(group).map(([name, [letter, count]]) => {
        const [key, bytes] = [`${number} ${name}`, new Uint8Array(WORD * wordsOf([letter, count]))];
        bytes.set(last.get(key)?.subarray(0, bytes.length) ?? []);
        for (let start = 0; start < bytes.length; start += WORD, bit++) {
          if (changes[bit >> 3] & (128 >> (bit & 7))) {
            for (let at = start; at < start + WORD; at++) bytes[at] ^= changes[next++];
          }
        }
        this.#last.set(key, bytes);
        return [name, new ARRAYS[letter](bytes.buffer, 0, count)];
      });
      return Object.fromEntries(planes);
    });
  }
}
