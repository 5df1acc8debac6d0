// Controls for choosing a learner and its settings, as the server describes them.

import { make } from "../dom.js";
import { clamp, groupBy } from "../values.js";

/** @import { Setting, Settings, Value } from "../server.js" */

const NOTCHES = 100;
const SHIFT_FROM_ZERO = 1e-6;
let forms = 0;

/**
 * @param {Setting[]} table
 * @param {(setting: Setting, value: Value) => void} onChange called with checked values only
 * @returns {{element: HTMLElement, show: (values: Settings) => void}}
 */
export function settingsForm(table, onChange) {
  const prefix = `setting-${forms++}`;
  const rows = table.map((setting) => ({ setting, ...row(setting, `${prefix}-${setting.name}`, onChange) }));
  const [main, more] = [false, true].map((advanced) =>
    rows.filter(({ setting }) => setting.advanced === advanced).map(({ element }) => element),
  );
  const element = make("div", {}, ...main);
  if (more.length) element.append(make("details", {}, make("summary", {}, "More settings"), ...more));
  return {
    element,
    show(values) {
      for (const { setting, element, show } of rows) {
        const { needs } = setting;
        element.hidden = needs !== null && needs[0] in values && values[needs[0]] !== needs[1];
        show(values[setting.name] ?? setting.default);
      }
    },
  };
}

/**
 * @param {Setting} setting
 * @param {string} id
 * @param {(setting: Setting, value: Value) => void} onChange
 * @returns {{element: HTMLElement, show: (value: Value) => void}}
 */
function row(setting, id, onChange) {
  const help = make(
    "span",
    { className: "hint" },
    setting.help,
    setting.restarts ? " Changing it restarts the run." : "",
  );
  const label = make("label", { htmlFor: id }, setting.label);
  /** @param {...HTMLElement} controls */
  const laidOut = (...controls) => make("div", { className: "setting" }, label, ...controls, help);

  if (setting.kind === "switch") {
    const box = make("input", { id, type: "checkbox", onchange: () => onChange(setting, box.checked) });
    return { element: laidOut(box), show: (value) => Object.assign(box, { checked: value }) };
  }
  if (setting.kind === "choice") {
    const options = setting.choices.map((choice) => new Option(choice.replace("epsilon", "ε"), choice));
    const select = make("select", { id, onchange: () => onChange(setting, select.value) }, ...options);
    return { element: laidOut(select), show: (value) => Object.assign(select, { value }) };
  }

  const { least, most, logarithmic } = setting;
  const integer = setting.kind === "integer";
  // A logarithmic slider that begins at 0 is shifted a little, since 0 has no logarithm.
  const shift = least === 0 ? most * SHIFT_FROM_ZERO : 0;
  /** @type {((value: number) => number)[]} */
  const [warp, unwarp] = logarithmic
    ? [(value) => Math.log(value + shift), (place) => Math.exp(place) - shift]
    : [Number, Number];
  const span = warp(most) - warp(least);
  const box = make("input", {
    id,
    type: "number",
    min: `${least}`,
    max: `${most}`,
    step: integer ? "1" : "any",
    required: true,
  });
  const slider = make("input", { type: "range", max: `${NOTCHES}`, ariaLabel: `${setting.label} slider` });
  let shown = Number(setting.default);
  /** @param {Value} value */
  const show = (value) => {
    shown = Number(value);
    box.valueAsNumber = shown;
    slider.valueAsNumber = Math.round((NOTCHES * (warp(shown) - warp(least))) / span);
    slider.ariaValueText = box.value;
  };
  slider.oninput = () => {
    const value = Number(
      unwarp(warp(least) + (span * slider.valueAsNumber) / NOTCHES).toPrecision(logarithmic ? 2 : 3),
    );
    box.valueAsNumber = slider.valueAsNumber ? clamp(integer ? Math.round(value) : value, least, most) : least;
  };
  slider.onchange = () => onChange(setting, box.valueAsNumber);
  box.onchange = () => (box.checkValidity() ? onChange(setting, box.valueAsNumber) : show(shown));
  return { element: laidOut(box, slider), show };
}

/** The options of a menu of learners, by group. @param {Iterable<import("../server.js").LearnerDescription>} learners */
export function learnerOptions(learners) {
  return [...groupBy(learners, ({ group }) => group)].map(([label, group]) =>
    make(
      "optgroup",
      { label },
      ...group.map(({ name, summary, label }) => make("option", { value: name, title: summary }, label)),
    ),
  );
}
