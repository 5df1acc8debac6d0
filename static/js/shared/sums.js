// Writes numbers into a formula with as many digits as it needs to work out as printed.
//
// A formula's tokens are parted by spaces: numbers, {names}, + − × / ^, and square brackets, which multiply.

import { significant } from "./format.js";

/** @typedef {[above: bigint, below: bigint]} Fraction exact, as a reader's pencil is; `below` is positive */

export const USUAL_DIGITS = 4;
const MOST_DIGITS = 17;

/**
 * `exact` is false if no number of digits will do, since the computer itself rounded the result away.
 * @param {string} formula such as "{old} + {alpha} [ {x} − {old} ]"
 * @param {Record<string, number>} numbers
 * @param {number} result
 */
export function workedOut(formula, numbers, result) {
  /** @param {number} digits */
  const filled = (digits) =>
    formula.replace(/{(\w+)}/g, (_, name) => significant(numbers[name], digits).replace(/^−.*/, "($&)"));
  const finite = [result, ...Object.values(numbers)].every(Number.isFinite);
  for (let digits = USUAL_DIGITS; finite && digits <= MOST_DIGITS; digits++) {
    const sum = filled(digits);
    const value = sumOf(sum.split(" "));
    // A result that lies half way between two roundings needs one digit more.
    const shown = [USUAL_DIGITS, USUAL_DIGITS + 1].find((count) => roundsTo(value, result, count));
    if (shown) return { sum, result: significant(result, shown), exact: true };
  }
  return { sum: filled(USUAL_DIGITS), result: significant(result, USUAL_DIGITS), exact: false };
}

/**
 * @param {Fraction} value
 * @param {number} result
 * @param {number} digits
 */
function roundsTo(value, result, digits) {
  const text = significant(result, digits);
  const [above, below] = add(value, fractionOf(text), -1n);
  if (!result) return above === 0n;
  const lastPlace = Number(result.toExponential(digits - 1).split("e")[1]) - digits + 1;
  const [most, per] = fractionOf(`5e${text.includes("e") ? lastPlace - 1 : Math.min(lastPlace, 0) - 1}`);
  return (above < 0n ? -above : above) * per <= most * below;
}

/** Takes tokens up to the end, or a closing bracket. @param {string[]} tokens @returns {Fraction} */
function sumOf(tokens) {
  let value = productOf(tokens);
  for (let sign = tokens.shift(); sign === "+" || sign === "−"; sign = tokens.shift())
    value = add(value, productOf(tokens), sign === "+" ? 1n : -1n);
  return value;
}

/** @param {string[]} tokens @returns {Fraction} */
function productOf(tokens) {
  let [above, below] = factorOf(tokens);
  while (["×", "/", "["].includes(tokens[0])) {
    const divides = tokens[0] !== "[" && tokens.shift() === "/";
    const [over, under] = factorOf(tokens);
    // Only counts of steps divide, and they are positive.
    [above, below] = divides ? [above * under, below * over] : [above * over, below * under];
  }
  return [above, below];
}

/** @param {string[]} tokens @returns {Fraction} */
function factorOf(tokens) {
  const token = String(tokens.shift());
  if (token === "[") return sumOf(tokens);
  if (tokens[0] !== "^") return fractionOf(token);
  // An exact power could have a million digits.
  return fractionOf(String(Number(plain(token)) ** Number(tokens.splice(0, 2)[1])));
}

/** @param {string} token */
function plain(token) {
  return token.replaceAll("−", "-").replace(/[()]/g, "");
}

/** @param {string} token @returns {Fraction} */
function fractionOf(token) {
  const [mantissa, exponent = "0"] = plain(token).split("e");
  const [units, decimals = ""] = mantissa.split(".");
  const [digits, power] = [BigInt(units + decimals), BigInt(Number(exponent) - decimals.length)];
  return power < 0n ? [digits, 10n ** -power] : [digits * 10n ** power, 1n];
}

/**
 * @param {Fraction} one
 * @param {Fraction} other
 * @param {bigint} sign
 * @returns {Fraction}
 */
function add([above, below], [over, under], sign) {
  return [above * under + sign * over * below, below * under];
}
