// The one or two settings that a sweep varies.

import { changed, find } from "../shared/dom.js";
import { typed, valuesIn } from "./controls.js";
import { addView, data, learnerOf, run, state } from "./state.js";

/** @import { Axis, Pane } from "./types.js" */

export function mountAxes() {
  const sweep = /** @type {{learner: Pane, axes: Axis[]}} */ (/** @type {unknown} */ (state.plans.sweep));
  for (const [index, row] of [...find("#axes", HTMLElement).children].entries()) {
    const [select, box] = [find("select", HTMLSelectElement, row), find("input", HTMLInputElement, row)];
    select.onchange = () => {
      sweep.axes[index] = { setting: select.value, values: [] };
      // Picking the second setting as the first leaves just that one.
      if (!select.value || sweep.axes[0].setting === sweep.axes[1]?.setting) sweep.axes.length = 1;
      run();
    };
    box.onchange = () => {
      sweep.axes[index].values = valuesIn(box.value);
      run();
    };
    addView(() => {
      const { learner: pane, axes } = sweep;
      if (changed(select, [pane.learner, index && axes[0].setting])) {
        const offered = learnerOf(pane).settings.filter(({ name }) => !index || name !== axes[0].setting);
        select.replaceChildren(...offered.map(({ name, label }) => new Option(label, name)));
        if (index) select.prepend(new Option("nothing", ""));
      }
      const axis = axes.at(index);
      if (select.value !== (axis?.setting ?? "")) select.value = axis?.setting ?? "";
      box.hidden = !axis;
      if (changed(box, [pane.learner, axis]) && axis) {
        box.value = typed(axis.values.length ? axis.values : data.usual[pane.learner][axis.setting]);
      }
    });
  }
}
