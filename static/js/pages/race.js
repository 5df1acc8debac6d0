import { mountShell } from "../shared/ui/shell.js";
import { mountController } from "./race/controller.js";
import { mountCursor } from "./race/editor/drawing/keyboard.js";
import { mountEditor } from "./race/editor/editor.js";
import { mountCaption } from "./race/views/caption.js";
import { mountDrive } from "./race/views/drive.js";
import { mountInspector } from "./race/views/inspector.js";
import { mountPanes } from "./race/views/panes.js";
import { mountScoreboard } from "./race/views/scoreboard.js";
import { mountSettings } from "./race/views/settings.js";
import { mountTimeline } from "./race/views/timeline.js";
import { mountToolbar } from "./race/views/toolbar.js";

mountToolbar();
mountTimeline();
mountDrive();
mountShell();
mountPanes();
mountCaption();
mountScoreboard();
mountSettings();
mountInspector();
mountEditor();
mountController();
// Last, so that a maze in focus is the first to be offered a key.
mountCursor();
