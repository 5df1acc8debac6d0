// The line that gives the answer, or says how the job stands.

import { find, setText } from "../../shared/dom.js";
import { whole } from "../../shared/format.js";
import { bindKeys } from "../../shared/ui/keys.js";
import { cancel, runAgain } from "./actions.js";
import { addView, isStale, shown, state } from "./state.js";

export function mountStatus() {
  const [answer, count] = [find("#answer", HTMLElement), find("#progress-label", HTMLElement)];
  const [stop, again] = [find("#cancel", HTMLButtonElement), find("#again", HTMLButtonElement)];
  const bar = find("#progress", HTMLProgressElement);
  stop.onclick = () => {
    cancel();
    again.focus();
  };
  again.onclick = () => {
    runAgain();
    stop.focus();
  };
  bindKeys(["Escape"], "Cancel the experiment", cancel, () => shown().status === "running");
  addView(() => {
    const [{ status }, { progress }] = [shown(), state];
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
  const { status, report, problem = "" } = shown();
  const { compiling, total } = state.progress;
  const doing = compiling ? "Compiling a learner. This is needed only once…" : total ? "Running trials…" : "Starting…";
  if (status === "running") return isStale() ? `${doing} The faded results are old.` : doing;
  if (status === "cancelled") return report ? "Cancelled. These are the trials so far." : "Cancelled.";
  return status === "refused" ? problem : (report?.answer ?? "");
}
