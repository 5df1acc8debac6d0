// Colours for the codes of picture.py.

import { onThemeChange, rgb, themeInUse } from "../../shared/palette.js";

/** @import { Rgb } from "../../shared/palette.js" */
/** @typedef {"value" | "confidence" | "signed" | "visits" | "none"} RampName */
/** @typedef {{pixels: Uint32Array, css: string[], dark: boolean[], stops: string[]}} Ramp all but `stops` are indexed by code */

// Viridis, by Stéfan van der Walt and Nathaniel Smith, at nine even stops.
const VIRIDIS = [0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725].map(
  unpacked,
);

/** @param {number} hex @returns {Rgb} */
function unpacked(hex) {
  return [hex >> 16, (hex >> 8) & 255, hex & 255];
}

/**
 * @param {Rgb} from
 * @param {Rgb} to
 * @param {number} share
 */
function mix(from, to, share) {
  return /** @type {Rgb} */ (from.map((part, index) => Math.round(part + (to[index] - part) * share)));
}

/** @param {RampName} name @returns {Rgb[]} */
function stopsOf(name) {
  const zero = rgb("zero");
  if (name === "value") return VIRIDIS;
  // Confidence is nearly flat, so its colours are pale: the arrows matter more.
  if (name === "confidence") return VIRIDIS.map((stop) => mix(stop, rgb("unvisited"), 0.62));
  if (name === "signed") return [unpacked(0x14508f), unpacked(0x5fa3d8), zero, unpacked(0xf5a54a), unpacked(0xc4500a)];
  // Visits stop short of red, where the final actions would be lost.
  return name === "visits" ? [zero, unpacked(0xf7d38c), unpacked(0xf09f36), unpacked(0xbf5a08)] : [rgb("unvisited")];
}

/** Whether white has more contrast with it than black has, by WCAG's measure. The better has over 4.5. @param {Rgb} colour */
function isDark(colour) {
  const [red, green, blue] = colour.map((part) => ((part / 255 + 0.055) / 1.055) ** 2.4);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue < 0.179;
}

/** @type {Map<string, Ramp>} */
const ramps = new Map();
// One that was made just as the theme changed has the old theme's colours.
onThemeChange(() => ramps.clear());

/** @param {Rgb} colour as one little-endian RGBA pixel */
export function pixelOf([red, green, blue]) {
  return (255 << 24) | (blue << 16) | (green << 8) | red;
}

/** @param {RampName} name */
export function rampOf(name) {
  const key = `${name} ${themeInUse()}`;
  let ramp = ramps.get(key);
  if (!ramp) {
    const stops = stopsOf(name);
    const special = (name === "visits" || name === "none" ? ["unvisited"] : ["unvisited", "zero", "tiny"]).map(rgb);
    const colours = Array.from({ length: 256 }, (_, code) => {
      const place = ((code - special.length) / (255 - special.length)) * (stops.length - 1);
      return special[code] ?? mix(stops[Math.floor(place)], stops[Math.ceil(place)], place % 1);
    });
    ramp = {
      pixels: Uint32Array.from(colours, pixelOf),
      css: colours.map((colour) => `rgb(${colour})`),
      dark: colours.map(isDark),
      stops: stops.map((stop) => `rgb(${stop})`),
    };
    ramps.set(key, ramp);
  }
  return ramp;
}
