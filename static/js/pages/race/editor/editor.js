// Drawing on the panes, and the editor that enlarges one of them.

import { button, find, framed } from "../../../shared/dom.js";
import { tabStore } from "../../../shared/storage.js";
import { bindKeys, listKeys } from "../../../shared/ui/keys.js";
import { setView } from "../actions.js";
import { addOverlay } from "../canvas/scene.js";
import { addLineupView, addView, redraw, shownMaze, state } from "../state.js";
import { onNewPane } from "../views/panes.js";
import { analysisOf, drawAnalysis, showAnalysis } from "./analysis.js";
import { zoomToFit } from "./drawing/camera.js";
import { attachKeyboard } from "./drawing/keyboard.js";
import { Pointers } from "./drawing/pointer.js";
import { Stroke } from "./drawing/stroke.js";
import { drawHover, mountToolbox } from "./drawing/toolbox.js";
import { editor } from "./drawing/tools.js";
import { mountImport } from "./importing/dialog.js";
import { mountStorageWarning } from "./library-actions.js";
import { mountLibrary } from "./library-dialog.js";
import { watchOpenings } from "./openings.js";
import { drawPaintedArrows, mountArrowsOffer } from "./painted-policy.js";
import { mountPanels } from "./panels.js";
import { mountWork } from "./work.js";

const KEY = `fabl-editor-1:${location.pathname}`;

export function mountEditor() {
  mountWork();
  mountStorageWarning();
  mountSwitch();
  mountToolbox();
  mountArrowsOffer();
  mountPanels();
  mountLibrary();
  mountImport();
  onNewPane((view) => {
    new Pointers(view);
    attachKeyboard(view);
    view.canvas.after(button("Show all", zoomToFit, "small unzoom"));
  });
  addOverlay((scene) => {
    if (!state.race || !(editor.open || Stroke.current)) return;
    const faint = scene.frame.steps > 0 || scene.maze.policy !== undefined;
    drawAnalysis(scene.surface.context, scene.geometry, scene.maze, analysisOf(state.race), faint);
    if (!editor.open) return;
    drawPaintedArrows(scene);
    drawHover(scene);
  });
  watchOpenings();
  keepOverReload();
}

function keepOverReload() {
  if (framed) return;
  const radios = [...document.querySelectorAll(/** @type {"input"} */ (".editor-card [type=radio]"))];
  /** @type {{open: boolean, chosen: string[]} | null} */
  let kept = tabStore.read(KEY);
  addLineupView(() => {
    if (!kept || state.visiting) return;
    for (const radio of radios) if (kept.chosen.includes(radio.value)) radio.click();
    if (kept.open) setOpen(true);
    kept = null;
  });
  addEventListener("pagehide", () => {
    const chosen = radios.filter(({ checked }) => checked).map(({ value }) => value);
    tabStore.write(KEY, kept ?? { open: editor.open, chosen });
  });
}

function mountSwitch() {
  const [toggle, main] = [find("#edit", HTMLButtonElement), find("main", HTMLElement)];
  toggle.onclick = () => setOpen(!editor.open);
  addEventListener("open-editor", () => setOpen(true));
  addEventListener("open-code", () => setOpen(false));
  addEventListener("run-opening", () => state.visiting && setOpen(false));
  bindKeys(["d"], "Draw: open or close the editor", () => setOpen(!editor.open));
  listKeys(["Shift", "ArrowRight"], "Draw from the cursor, with any arrow key");
  const giveUp = () => {
    if (Stroke.current) Stroke.current.cancel();
    else if (editor.entrance === null) setOpen(false);
    editor.entrance = null;
    redraw();
  };
  bindKeys(["Escape"], "", giveUp, () => editor.open || Stroke.current !== null);
  addView((race) => {
    main.classList.toggle("zoomed", state.camera.zoom > 1);
    if (editor.open) showAnalysis(shownMaze(race), analysisOf(race));
  });
}

/** @param {boolean} open */
function setOpen(open) {
  if (!state.race && !state.outline) return;
  Stroke.current?.cancel();
  const toggle = find("#edit", HTMLButtonElement);
  if (!open && document.activeElement?.closest(".editor-card")) toggle.focus();
  Object.assign(editor, { open, hover: null, entrance: null });
  toggle.ariaPressed = String(open);
  find("main", HTMLElement).classList.toggle("editing", open);
  if (open && state.view.cell !== null) setView({ cell: null });
  redraw();
}
