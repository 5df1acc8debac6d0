// Reads frames from their binary form. The other end is fabl/web/wire.py.

// By NumPy's type letters.
const ARRAYS = { B: Uint8Array, I: Uint32Array, L: Uint32Array, d: Float64Array };

/** Unpacks the frames of one socket. It must be given every one, in order. */
export class Unpacker {
  /** @param {ArrayBuffer} buffer */
  unpack(buffer) {
    const length = new DataView(buffer).getUint32(0, true);
    const frame = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)));
    for (const group of frame.planes) {
      for (const name of Object.keys(group)) {
        const [letter, offset, bytes] = /** @type {[keyof typeof ARRAYS, number, number]} */ (group[name]);
        group[name] = new ARRAYS[letter](buffer, 4 + length + offset, bytes / ARRAYS[letter].BYTES_PER_ELEMENT);
      }
    }
    return frame;
  }
}
