import { mountAxes } from "../experiments/axes.js";
import { followAddress, mountControls } from "../experiments/controls.js";
import { mountEntrants } from "../experiments/entrants.js";
import { mountExports } from "../experiments/exports.js";
import { mountRacing } from "../experiments/racing.js";
import { mountResults } from "../experiments/results.js";
import { mountStatus } from "../experiments/status.js";
import { loadPlotly } from "../shared/figure.js";
import { complain } from "../shared/notices.js";
import { mountShell } from "../shared/shell.js";

mountShell();
mountControls();
mountEntrants();
mountAxes();
mountStatus();
mountRacing();
mountResults();
mountExports();

followAddress();
loadPlotly().catch(complain);
