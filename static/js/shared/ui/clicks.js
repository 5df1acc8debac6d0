// A double click does what one click does. Only a control with `data-repeats`, such as Step, counts each click.

const CONTROLS = "button, a, label, summary, [type=checkbox], [type=radio]";
// Browsers count a mouse's clicks, but not always a finger's taps.
const [DOUBLE_TAP_MS, DOUBLE_TAP_PIXELS] = [350, 12];

/** @typedef {{element: Element, event: PointerEvent}} Press */

/** The last two presses. @type {Press[]} */
let presses = [];

/** @param {Element} element */
function controlOf(element) {
  return element.closest(CONTROLS) ?? element;
}

/** Whether the press before this one was on something else, which has since gone or moved. */
function metSomethingElse() {
  return presses.length === 2 && presses[0].element !== presses[1].element;
}

function isSecondTap() {
  if (!metSomethingElse()) return false;
  const [first, second] = presses.map(({ event }) => event);
  const near = Math.hypot(second.clientX - first.clientX, second.clientY - first.clientY) < DOUBLE_TAP_PIXELS;
  return second.pointerType === "touch" && near && second.timeStamp - first.timeStamp < DOUBLE_TAP_MS;
}

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** @param {PointerEvent} event */
function onPress(event) {
  if (!(event.target instanceof Element) || !event.isPrimary) return;
  presses = [...presses.slice(-1), { element: controlOf(event.target), event }];
  if (isSecondTap()) swallow(event);
}

/**
 * A slider or a menu acts on the press, and a button would take back the focus that its first click passed on.
 * @param {MouseEvent} event
 */
function onMouseDown(event) {
  const onButton = event.target instanceof Element && event.target.closest("button");
  if (event.detail > 1 && (onButton || metSomethingElse())) event.preventDefault();
}

/** @param {MouseEvent} event */
function onClick(event) {
  const control = event.target instanceof Element && event.target.closest(CONTROLS);
  // A click by the keyboard or by a script has a count of 0.
  if (!control || !event.detail) return;
  const counts = control.matches("[data-repeats]") && !metSomethingElse();
  if (isSecondTap() || (event.detail > 1 && !counts)) swallow(event);
}

addEventListener("pointerdown", onPress, true);
addEventListener("mousedown", onMouseDown, true);
addEventListener("click", onClick, true);
