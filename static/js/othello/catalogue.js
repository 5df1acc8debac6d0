// The server's table of methods and limits, and the names of things.

import { pageData } from "../shared/dom.js";

/** @type {import("./types.js").Catalogue} */
export const catalogue = pageData();

export const SIDES = { black: "Black", white: "White" };

/** Signed, and never rounded to 0 or to certainty. @param {number | null} value */
export function valueText(value) {
  if (value === null) return "?";
  if (value === 0) return "0";
  const size = Math.abs(value);
  const digits = size >= 1 ? "1" : Math.min(0.99, Math.max(0.01, size)).toFixed(2).slice(1);
  return (value > 0 ? "+" : "−") + digits;
}

/** Only a perfect score reads as 100%. @param {number} share per cent */
export function percent(share) {
  return `${share >= 100 ? 100 : Math.min(99.9, share).toFixed(1)}%`;
}
