// The one or two settings that a sweep varies.

import { changed, find } from "../../shared/dom.js";
import { field } from "../../shared/ui/fields.js";
import { changePlan } from "./actions.js";
import { typed, valuesIn } from "./plan-text.js";
import { addView, data, state, variableSettings } from "./state.js";

/** @import { Axis, Pane } from "../../shared/server.js" */

export function mountAxes() {
  for (const [index, row] of [...find("#axes", HTMLElement).children].entries()) mountAxis(row, index);
}

function sweep() {
  return /** @type {{learner: Pane, axes: Axis[]}} */ (/** @type {unknown} */ (state.plans.sweep));
}

/**
 * @param {Element} row
 * @param {number} index
 */
function mountAxis(row, index) {
  const [select, box] = [find("select", HTMLSelectElement, row), find("input", HTMLInputElement, row)];
  const axis = () => sweep().axes.at(index);
  /** @param {Axis} next */
  const change = (next) => {
    const axes = Object.assign([...sweep().axes], { [index]: next });
    // Picking the second setting as the first leaves just that one.
    changePlan({ axes: next.setting && axes[0].setting !== axes[1]?.setting ? axes : axes.slice(0, 1) });
  };
  const values = () => {
    const { setting = "", values = [] } = axis() ?? {};
    return typed(values.length ? values : (data.usual[sweep().learner.learner][setting] ?? []));
  };
  addView(() => {
    const { learner: pane, axes } = sweep();
    box.hidden = !axis();
    if (!changed(select, [pane.learner, index && axes[0].setting])) return;
    const offered = variableSettings(pane).filter(({ name }) => !index || name !== axes[0].setting);
    select.replaceChildren(...offered.map(({ name, label }) => new Option(label, name)));
    if (index) select.prepend(new Option("nothing", ""));
  });
  const setting = () => axis()?.setting ?? "";
  addView(field(select, setting, (name) => name === setting() || change({ setting: name, values: [] })));
  addView(field(box, values, (text) => change({ setting: setting(), values: valuesIn(text) })));
}
