// Runs in a page, and lists what a reader could not see or read there.

() => {
  const LEAST_TEXT = 11;
  // iOS zooms in on a field with smaller text.
  const LEAST_FIELD = 16;
  const root = document.documentElement;
  const layer = document.querySelector("dialog[open], [popover].open") ?? document.body;
  const faults = new Set();

  const styleOf = (element) => getComputedStyle(element);
  const isShown = (element) =>
    element.getClientRects().length &&
    styleOf(element).visibility === "visible" &&
    styleOf(element).opacity !== "0" &&
    !element.closest(".unseen");
  const report = (fault, element) =>
    faults.add(`${fault}: #${element.closest("[id]")?.id} "${element.textContent.trim().slice(0, 40)}"`);
  const ancestorsOf = (element) => (element === layer ? [element] : [element, ...ancestorsOf(element.parentElement)]);

  function boxesOf(text, start, end) {
    const range = new Range();
    range.setStart(text, start);
    range.setEnd(text, end);
    return [...range.getClientRects()].filter(({ width }) => width > 0.5);
  }

  /** Scrolling down is expected. Scrolling sideways is only for cards, of which the next one peeps in. */
  function checkClipping(element, box) {
    for (const holder of ancestorsOf(element)) {
      const [style, edge] = [styleOf(holder), holder.getBoundingClientRect()];
      if (style.scrollSnapType !== "none") return;
      const [beside, below] = [box.left < edge.left - 1 || box.right > edge.right + 1, box.top + 8 > edge.bottom];
      const isFrame = holder.matches(".card, button, .tile");
      if (beside && (style.overflowX !== "visible" || isFrame)) return report("cut off", element);
      if (style.overflowY === "auto") return;
      if (below && (style.overflowY !== "visible" || isFrame)) return report("cut off below", element);
    }
  }

  const lines = [];
  const texts = document.createTreeWalker(layer, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const [text, element] = [texts.currentNode, texts.currentNode.parentElement];
    const size = Number.parseFloat(styleOf(element).fontSize);
    if (!text.data.trim() || !size || !isShown(element) || element.closest("details:not([open]) > :not(summary)"))
      continue;
    // A legend leaves out whole keys that do not fit its one line.
    if (element.matches(".keyed") && element.offsetTop > element.parentElement.offsetTop) continue;
    if (size < LEAST_TEXT && !element.closest("sup, svg")) report("small", element);
    for (const box of boxesOf(text, 0, text.length)) {
      checkClipping(element, box);
      // A slanted label has an upright box, which says nothing of what it covers.
      if (!element.closest("svg")) lines.push({ element, box });
    }
    for (const { 0: number, index } of text.data.matchAll(/[−+]?\d[\d.,]*(e[-−+]\d+)?%?/g)) {
      const tops = boxesOf(text, index, index + number.length).map(({ top }) => Math.round(top));
      if (new Set(tops).size > 1) report(`${number} is broken`, element);
    }
  }

  // Text may scroll under what floats, or under the edge of its own box.
  const scrollerOf = (element) =>
    ancestorsOf(element).find(
      (holder) => styleOf(holder).overflowY === "auto" || /sticky|fixed/.test(styleOf(holder).position),
    );
  for (const [index, one] of lines.entries()) {
    for (const other of lines.slice(0, index)) {
      const across = Math.min(one.box.right, other.box.right) - Math.max(one.box.left, other.box.left);
      const down = Math.min(one.box.bottom, other.box.bottom) - Math.max(one.box.top, other.box.top);
      if (
        one.element !== other.element &&
        across > 3 &&
        down > 0.6 * one.box.height &&
        scrollerOf(one.element) === scrollerOf(other.element)
      )
        report(`under "${one.element.textContent.trim().slice(0, 20)}"`, other.element);
    }
  }

  const fields = "select, textarea, input:is([type=text], [type=number], [type=url], [type=search])";
  if (matchMedia("(pointer: coarse)").matches) {
    for (const field of [...layer.querySelectorAll(fields)].filter(isShown))
      if (Number.parseFloat(styleOf(field).fontSize) < LEAST_FIELD) report("iOS zooms", field);
  }
  for (const control of [...layer.querySelectorAll(`button, ${fields}`)].filter(isShown))
    checkClipping(control, control.getBoundingClientRect());

  const box = layer.getBoundingClientRect();
  if (
    layer !== document.body &&
    (Math.min(box.left, box.top) < 0 || box.right > innerWidth || box.bottom > innerHeight)
  )
    report("leaves the window", layer);
  if (root.scrollWidth > root.clientWidth) {
    const outside = [...document.querySelectorAll("body *")].find(
      (element) => element.getBoundingClientRect().right > root.clientWidth + 0.5,
    );
    report("widens the page", outside ?? root);
  }
  return [...faults];
};
