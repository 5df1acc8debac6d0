// Sets a learner's formula as MathML. Spaces part its tokens, and "^" raises the next one.

const NAMESPACE = "http://www.w3.org/1998/Math/MathML";

/**
 * @param {string} tag
 * @param {...(Node | string)} children
 */
function node(tag, ...children) {
  const element = document.createElementNS(NAMESPACE, tag);
  element.append(...children);
  return element;
}

/** @param {string} token */
function leaf(token) {
  if (/^\(?−?\d/.test(token)) return node("mn", token);
  if (!/^[←=≈+−×/[\]()]$/.test(token)) return node("mtext", token);
  const operator = node("mo", token);
  for (const name of ["lspace", "rspace"]) operator.setAttribute(name, "0");
  operator.setAttribute("stretchy", "false");
  return operator;
}

/**
 * @param {string} text
 * @param {string} [result] set after `relation`, in bold
 * @param {string} [relation]
 */
export function formula(text, result, relation = "=") {
  const tokens = text.split(" ").filter(Boolean);
  /** @type {Element[]} */
  const parts = [];
  for (let index = 0; index < tokens.length; index++) {
    const base = tokens[index] === "^" && parts.pop();
    parts.push(base ? node("msup", base, leaf(tokens[++index])) : leaf(tokens[index]));
  }
  if (result) {
    const value = leaf(result);
    value.classList.add("result");
    parts.push(leaf(relation), value);
  }
  return node("math", ...parts);
}
