// Numbers as people read them.

const WHOLE = new Intl.NumberFormat("en-GB", { maximumFractionDigits: 0 });
const BRIEF = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });

/** @param {number} count */
export function whole(count) {
  return WHOLE.format(count);
}

/** 12,500 as "12.5k". @param {number} count */
export function brief(count) {
  return BRIEF.format(count).replace("K", "k").replace("-", "−");
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function plural(count, noun) {
  return `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * A tiny value keeps its exponent, as in 3.7e-62: it must never read as 0.00.
 * @param {number} value
 * @param {number} [digits]
 */
export function decimal(value, digits = 3) {
  const size = Math.abs(value);
  const text =
    size !== 0 && (size < 1e-3 || size >= 1e6)
      ? value.toExponential(1).replace(".0e", "e")
      : String(Number(value.toPrecision(digits)));
  return text.replaceAll("-", "−");
}

/**
 * With up to that many digits however small it is, and every digit of a whole number below a million.
 * @param {number} value
 * @param {number} digits
 */
export function significant(value, digits) {
  const size = Math.abs(value);
  const [mantissa, power] = value.toExponential(digits - 1).split("e");
  const inFull = size < 10 ** (digits - 1) ? Number(value.toPrecision(digits)) : Math.round(value);
  const isExtreme = size !== 0 && (size < 1e-3 || size >= 1e6) && power;
  return (isExtreme ? `${Number(mantissa)}e${Number(power)}` : String(inFull)).replaceAll("-", "−");
}

/** @param {string[]} words */
export function list(words) {
  return new Intl.ListFormat("en-GB").format(words);
}
