// Sets a learner's formula. Spaces part its tokens, and "^" raises the next one.
// It is not MathML, because only Chromium can wrap that onto a second line.

import { make } from "./dom.js";

/**
 * @param {string} text
 * @param {string} [result] set after `relation`, in bold
 * @param {string} [relation]
 */
export function formula(text, result, relation = "=") {
  const tokens = text.replaceAll(" ^ ", "^").split(" ").filter(Boolean);
  const parts = tokens.map((token) => {
    const [base, ...powers] = token.split("^");
    return make("span", {}, base, ...powers.map((power) => make("sup", {}, power)));
  });
  if (result) parts.push(make("span", {}, relation), make("strong", {}, result));
  return make("span", { className: "formula" }, ...parts);
}
