// The line that gives the answer, or says how the job stands.

import { find, setText } from "../shared/dom.js";
import { whole } from "../shared/format.js";
import { listKeys } from "../shared/keys.js";
import { addView, cancel, run, state } from "./state.js";

export function mountStatus() {
  const [answer, count] = [find("#answer", HTMLElement), find("#progress-label", HTMLElement)];
  const [stop, again] = [find("#cancel", HTMLButtonElement), find("#again", HTMLButtonElement)];
  const bar = find("#progress", HTMLProgressElement);
  stop.onclick = () => {
    cancel();
    again.focus();
  };
  again.onclick = () => {
    run();
    stop.focus();
  };
  // Not through bindKeys, which leaves keys to the box that has just started the job.
  listKeys(["Escape"], "Cancel the experiment");
  addEventListener("keydown", ({ key }) => {
    const covered = document.querySelector("dialog[open], [popover].open");
    if (key === "Escape" && state.status === "running" && !covered) cancel();
  });
  addView(() => {
    const { status, progress } = state;
    const running = status === "running";
    setText(answer, sentence());
    answer.classList.toggle("problem", status === "refused");
    setText(count, running && progress.total ? `${whole(progress.done)} of ${whole(progress.total)}` : "");
    Object.assign(bar, { hidden: !running, max: progress.total || 1, value: progress.done });
    stop.hidden = !running;
    again.hidden = running || status === "done";
  });
}

function sentence() {
  const { status, progress, report, problem } = state;
  if (status === "running") return progress.compiling ? "Compiling a learner, just this once…" : "Running trials…";
  if (status === "cancelled") return report ? "Cancelled. These are the trials so far." : "Cancelled.";
  return status === "refused" ? problem : (report?.answer ?? "");
}
