// The only way in which Python fetches. It cannot wait for a promise.

// A rule can replace any global and any method of a string or a Set. So the check uses none that is looked up later.
const { XMLHttpRequest } = globalThis;
const isLease = RegExp.prototype.exec.bind(/^blob:/);

/**
 * The function gives undefined for whatever it cannot or may not fetch.
 * @param {string[]} extras their addresses. A lease is the only blob whose random address an engine is ever told
 */
export function fetcherOf(extras) {
  const isExtra = Object.setPrototypeOf(Object.fromEntries(extras.map((address) => [address, true])), null);
  return (/** @type {unknown} */ address) => {
    if (typeof address !== "string" || !(isExtra[address] || isLease(address))) return undefined;
    const request = new XMLHttpRequest();
    request.open("GET", address, false);
    request.responseType = "arraybuffer";
    try {
      request.send();
    } catch {
      return undefined;
    }
    return request.status === 200 ? new Uint8Array(request.response) : undefined;
  };
}
