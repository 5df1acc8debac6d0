// The tools and their options, undo and zoom, and the outline of what the tool would touch.

import { drawPortals } from "../../../../maze/canvas/portals.js";
import { fill, LIGHT, stroke } from "../../../../maze/canvas/shapes.js";
import { sizeOf } from "../../../../maze/grid.js";
import { changed, find, setText } from "../../../../shared/dom.js";
import { whole } from "../../../../shared/format.js";
import { colour } from "../../../../shared/palette.js";
import { bindKeys } from "../../../../shared/ui/keys.js";
import { canRedo, canUndo, redo, undo } from "../../../../shared/ui/undo.js";
import { addView, labelOf, redraw, state } from "../../state.js";
import { paneViews } from "../../views/panes.js";
import { mostZoom, zoomBy, zoomToFit } from "./camera.js";
import { cornerOfBrush } from "./gestures.js";
import { BELOW } from "./sketch.js";
import { Stroke } from "./stroke.js";
import { nearestEdge } from "./thin-walls.js";
import { editor, widthOf } from "./tools.js";

/** @import { Scene } from "../../canvas/scene.js" */

const ZOOM_STEP = 1.5;
const EXIT_HELP = "Now click the portal's exit. To give up, click its entrance again.";

export function mountToolbox() {
  mountTools();
  mountHistory();
  mountZoom();
  const watched = find("#watched", HTMLSelectElement);
  watched.onchange = () => {
    state.pane = watched.selectedIndex;
    redraw();
  };
  addView((race) => {
    const labels = race.panes.map((_, pane) => labelOf(race, pane));
    if (changed(watched, [labels, state.pane]))
      watched.replaceChildren(...labels.map((label, pane) => new Option(label, "", false, pane === state.pane)));
  });
}

function mountTools() {
  const form = find("#tools", HTMLFormElement);
  const input = (/** @type {string} */ name) => find(`#tool-${name}`, HTMLInputElement);
  const [material, direction] = ["#tool-material", "#tool-direction"].map((id) => find(id, HTMLSelectElement));
  const [width, strength] = [input("width"), input("strength")];
  const numbers = { reward: input("reward"), noise: input("noise"), portalReward: input("portal") };
  const showHelp = () => {
    const { help = "" } = find("[name=tool]:checked", HTMLInputElement, form).dataset;
    setText(find("#tool-help", HTMLElement), editor.entrance === null ? help : EXIT_HELP);
  };
  const read = () => {
    const tool = find("[name=tool]:checked", HTMLInputElement, form);
    Object.assign(editor, {
      tool: tool.value,
      width: width.valueAsNumber,
      solid: input("solid").checked,
      material: material.value,
      wind: direction.value.repeat(strength.valueAsNumber),
      wholeLanes: input("lanes").checked,
      addsArrows: input("adds").checked,
      entrance: tool.value === "portal" ? editor.entrance : null,
    });
    for (const [name, field] of Object.entries(numbers)) {
      if (field.validity.valid) Object.assign(editor, { [name]: field.valueAsNumber });
    }
    const options = tool.dataset.options?.split(" ") ?? [];
    if (options.includes("material")) options.push(editor.material);
    for (const row of form.querySelectorAll("label")) {
      if (row.dataset.option) row.hidden = !options.includes(row.dataset.option);
    }
    setText(find("#tool-strength-label", HTMLElement), strength.value);
    setText(find("#tool-lanes-label", HTMLElement), "UD".includes(direction.value) ? "Whole columns" : "Whole rows");
    showHelp();
    setText(find("#tool-width-label", HTMLElement), width.value);
    redraw();
  };
  form.oninput = read;
  for (const field of Object.values(numbers)) field.onchange = () => field.checkValidity();
  addView(({ world }) => {
    // In a maze of another size, it would be another cell.
    if (changed(numbers, sizeOf(world.maze))) editor.entrance = null;
    if (editor.open) showHelp();
  });
  read();
  for (const input of form.querySelectorAll("input")) {
    if (!input.dataset.key) continue;
    const choose = () => {
      input.click();
      paneViews[state.pane].canvas.focus({ preventScroll: true });
    };
    bindKeys([input.dataset.key], "", choose, () => editor.open && !Stroke.current);
  }
}

function mountHistory() {
  const [back, forward] = [find("#undo", HTMLButtonElement), find("#redo", HTMLButtonElement)];
  [back.onclick, forward.onclick] = [undo, redo];
  const giveUp = () => Stroke.current?.cancel();
  // In mid-stroke, a key that changed the race would do so under the brush.
  bindKeys(["Ctrl+z", "Ctrl+y", "Ctrl+Shift+z", "r"], "", giveUp, () => Stroke.current !== null);
  addView(() => {
    // Truly disabled, a button would drop the focus.
    [back.ariaDisabled, forward.ariaDisabled] = [String(!canUndo()), String(!canRedo())];
  });
}

function mountZoom() {
  const [closer, further, fit] = ["#zoom-in", "#zoom-out", "#zoom-fit"].map((id) => find(id, HTMLButtonElement));
  /** @param {number} factor */
  const zoom = (factor) => {
    const view = paneViews[state.pane];
    zoomBy(view, factor, state.cursor === null ? undefined : view.geometry?.centre(state.cursor));
  };
  [closer.onclick, further.onclick, fit.onclick] = [() => zoom(ZOOM_STEP), () => zoom(1 / ZOOM_STEP), zoomToFit];
  bindKeys(
    ["+", "=", "-"],
    "",
    ({ key }) => zoom(key === "-" ? 1 / ZOOM_STEP : ZOOM_STEP),
    () => editor.open,
  );
  bindKeys(["0"], "Show the whole maze", zoomToFit);
  addView(() => {
    if (!editor.open) return;
    setText(find("#zoom-label", HTMLElement), `${whole(100 * state.camera.zoom)}%`);
    further.ariaDisabled = fit.ariaDisabled = String(state.camera.zoom === 1);
    closer.ariaDisabled = String(state.camera.zoom >= mostZoom(paneViews[state.pane]));
    const [row, col] = editor.hover?.map((along) => Math.floor(along) + 1) ?? [];
    setText(find("#pointed", HTMLElement), row ? `row ${row}, column ${col}` : "");
  });
}

/** @param {Scene} scene */
export function drawHover({ surface, geometry }) {
  const [{ context }, { hover, tool, entrance }] = [surface, editor];
  if (entrance !== null && !Stroke.current) {
    const exit = hover && Math.floor(hover[0]) * geometry.cols + Math.floor(hover[1]);
    drawPortals(surface, geometry, [{ cell: entrance, exit }]);
  }
  if (!hover || tool === "pan") return;
  const [{ left, top, size }, shape, accent] = [geometry, new Path2D(), colour("accent")];
  if (tool === "thin") {
    const edge = nearestEdge(geometry, hover)?.edge;
    if (!edge || Stroke.current) return;
    const [x, y] = geometry.centre(edge[0]).map((along) => along + size / 2);
    shape.moveTo(x, y);
    shape.lineTo(edge[1] === BELOW ? x - size : x, edge[1] === BELOW ? y : y - size);
    return stroke(context, shape, accent, Math.max(3 * devicePixelRatio, size / 7), { alpha: 0.6 });
  }
  const width = widthOf(tool);
  const [row, col] = cornerOfBrush(hover, width);
  const lane = tool === "wind" && editor.wholeLanes && ("UD".includes(editor.wind[0]) ? "column" : "row");
  const [x, across] = lane === "row" ? [0, geometry.cols] : [col, width];
  const [y, down] = lane === "column" ? [0, geometry.rows] : [row, width];
  shape.roundRect(left + x * size, top + y * size, across * size, down * size, size / 10);
  fill(context, shape, accent, 0.16);
  stroke(context, shape, LIGHT, 3.5 * devicePixelRatio, { alpha: 0.7 });
  stroke(context, shape, accent, 1.5 * devicePixelRatio);
}
