import { mountEditor } from "../editor/editor.js";
import { mountCursor } from "../editor/keyboard.js";
import { mountCaption } from "../race/views/caption.js";
import { mountDrive } from "../race/views/drive.js";
import { mountInspector } from "../race/views/inspector.js";
import { mountPanes } from "../race/views/panes.js";
import { mountScoreboard } from "../race/views/scoreboard.js";
import { mountSettings } from "../race/views/settings.js";
import { mountTimeline } from "../race/views/timeline.js";
import { mountToolbar } from "../race/views/toolbar.js";
import { openFirstRun } from "../share/opening.js";
import { mountShell } from "../shared/shell.js";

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
openFirstRun();
// Last, so that a maze in focus is the first to be offered a key.
mountCursor();
