import { mountEditor } from "../editor/editor.js";
import { attachCursor } from "../race/picking.js";
import { mountCaption } from "../race/views/caption.js";
import { mountDrive } from "../race/views/drive.js";
import { mountInspector } from "../race/views/inspector.js";
import { mountPanes, onNewPane } from "../race/views/panes.js";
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
onNewPane(attachCursor);

openFirstRun();
