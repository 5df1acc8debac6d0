// Takes from a worker all that a student's rule must not reach. Python in Pyodide can use any JavaScript object that
// it finds, and a link may carry a stranger's code. docs/site.md says what this does and does not prevent.

// What is not named here goes, so a new feature of a browser is gone too.
const KEPT = new Set(
  `globalThis undefined NaN Infinity isFinite isNaN parseFloat parseInt
  Object Boolean Number BigInt String Symbol Array Map Set WeakMap WeakSet WeakRef FinalizationRegistry
  Promise Proxy Reflect RegExp Date JSON Math Error RangeError ReferenceError SyntaxError TypeError
  ArrayBuffer DataView Int8Array Int16Array Int32Array BigInt64Array Float32Array Float64Array
  Uint8Array Uint8ClampedArray Uint16Array Uint32Array BigUint64Array
  WebAssembly TextDecoder TextEncoder console crypto performance`.split(/\s+/),
);

/** It throws if the browser will not let go of something, and the engine then does not start. */
export function seal() {
  // Text that runs as JavaScript could say `import(address)`, which is syntax and cannot be taken away.
  const refusals = [() => {}, async () => {}, function* () {}, async function* () {}].map(refuseToCompile);
  for (let scope = globalThis; scope !== Object.prototype; scope = Object.getPrototypeOf(scope)) {
    for (const name of Object.getOwnPropertyNames(scope)) {
      const isConstant = typeof Object.getOwnPropertyDescriptor(scope, name)?.value === "number";
      if (!(KEPT.has(name) || isConstant || Reflect.deleteProperty(scope, name)))
        throw new Error(`This browser cannot keep a rule away from ${name}.`);
    }
  }
  Object.assign(globalThis, { Function: refusals[0] });
}

/** Replaces the constructor of one kind of function. @param {Function} example */
function refuseToCompile(example) {
  const prototype = Object.getPrototypeOf(example);
  function refuse() {
    throw new TypeError("A rule cannot run JavaScript.");
  }
  Object.defineProperty(refuse, "name", { value: prototype.constructor.name });
  Object.defineProperty(prototype, "constructor", { value: Object.assign(refuse, { prototype }) });
  return refuse;
}
