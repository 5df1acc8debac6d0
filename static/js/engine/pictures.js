// Decodes a picture's file for fabl/site/browser/pictures.py.

/** @import { DecodedPicture } from "./messages.js" */

/** For each of EXIF's orientations, from 1: where a step to the right goes, and where a step down goes. */
const TURNS = [
  [1, 0, 0, 1],
  [-1, 0, 0, 1],
  [-1, 0, 0, -1],
  [1, 0, 0, -1],
  [0, 1, 1, 0],
  [0, 1, -1, 0],
  [0, -1, -1, 0],
  [0, -1, 1, 0],
];

/**
 * @param {Uint8Array<ArrayBuffer>} file
 * @param {number} orientation
 * @param {number} scale how many of the file's pixels, along a side, make one
 * @param {number} stripRows a phone allows no canvas as large as a photo
 * @param {number} previewSide
 * @returns {Promise<DecodedPicture>}
 */
export async function decodePicture(file, orientation, scale, stripRows, previewSide) {
  const bitmap = await createImageBitmap(new Blob([file]), { colorSpaceConversion: "none" }).catch(() => null);
  if (!bitmap) return { failed: "file" };
  try {
    const picture = upright(bitmap, orientation);
    const { width, height } = picture;
    const rows = stripRows * scale;
    const context = contextOf(width, rows);
    const strips = [];
    for (let top = 0; top < height; top += rows) {
      context.clearRect(0, 0, width, rows);
      picture.draw(context, 1, top);
      strips.push(reduced(context.getImageData(0, 0, width, Math.min(rows, height - top)), scale));
    }
    // Python chooses the paper afterwards.
    const [white, black] = await Promise.all(["white", "black"].map((paper) => previewOf(picture, previewSide, paper)));
    return { width, height, strips, previews: { white, black } };
  } catch (error) {
    console.warn(error);
    return { failed: "canvas" };
  } finally {
    bitmap.close();
  }
}

/** @param {ImageBitmap} bitmap @param {number} orientation */
function upright(bitmap, orientation) {
  const [a, b, c, d] = TURNS[orientation - 1];
  const [width, height] = a ? [bitmap.width, bitmap.height] : [bitmap.height, bitmap.width];
  /** @param {OffscreenCanvasRenderingContext2D} context @param {number} zoom @param {number} top */
  function draw(context, zoom, top) {
    context.setTransform(zoom, 0, 0, zoom, 0, -top);
    context.transform(a, b, c, d, a + c < 0 ? width : 0, b + d < 0 ? height : 0);
    context.drawImage(bitmap, 0, 0);
    context.resetTransform();
  }
  return { width, height, draw };
}

/** @param {number} width @param {number} height */
function contextOf(width, height) {
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  return /** @type {OffscreenCanvasRenderingContext2D} */ (context);
}

/**
 * The mean of each square of pixels, as on a server. Each browser would smooth in a way of its own.
 * @param {ImageData} image
 * @param {number} scale
 */
function reduced({ data, width, height }, scale) {
  if (scale === 1) return data;
  const means = new Uint8ClampedArray(4 * Math.ceil(width / scale) * Math.ceil(height / scale));
  for (let top = 0, to = 0; top < height; top += scale) {
    for (let left = 0; left < width; left += scale, to += 4) {
      const [right, bottom] = [Math.min(left + scale, width), Math.min(top + scale, height)];
      for (let channel = 0; channel < 3; channel++) {
        let [sum, opacity] = [0, 0];
        for (let y = top; y < bottom; y++) {
          for (let at = 4 * (y * width + left); at < 4 * (y * width + right); at += 4) {
            sum += data[at + channel] * data[at + 3];
            opacity += data[at + 3];
          }
        }
        means[to + channel] = Math.round(sum / opacity);
        means[to + 3] = Math.round(opacity / ((right - left) * (bottom - top)));
      }
    }
  }
  return means;
}

/** @param {ReturnType<typeof upright>} picture @param {number} side @param {string} paper */
async function previewOf(picture, side, paper) {
  const zoom = Math.min(1, side / Math.max(picture.width, picture.height));
  const [width, height] = [picture.width, picture.height].map((length) => Math.max(1, Math.round(length * zoom)));
  const context = Object.assign(contextOf(width, height), { fillStyle: paper, imageSmoothingQuality: "high" });
  context.fillRect(0, 0, width, height);
  picture.draw(context, zoom, 0);
  return (await context.canvas.convertToBlob()).arrayBuffer();
}
