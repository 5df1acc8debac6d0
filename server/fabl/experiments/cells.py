"""The cells that several tables of results share."""

import math
from collections.abc import Callable, Sequence

from fabl.experiments.plans import Average
from fabl.experiments.report import Cell
from fabl.experiments.runner import Testbed, TrialResult
from fabl.experiments.statistics import Estimate, Paired, has_interval, is_worse
from fabl.experiments.wording import number, plural

HEADINGS = {
    "episodes_to_route": Cell(text="Episodes", detail="to a route"),
    "steps_to_route": Cell(text="Steps", detail="to a route"),
    "final_route": Cell(text="Route", detail="at the end"),
    "success": Cell(text="Success", detail="of the last policy"),
    "policy_return": Cell(text="Return", detail="of the last policy"),
    "mean_return": Cell(text="Return", detail="while learning"),
    "final_error": Cell(text="Error", detail="at the end"),
    "mean_error": Cell(text="Error", detail="while learning"),
    "steps": Cell(text="Steps", detail="in all"),
    "updates": Cell(text="Updates", detail="in all"),
}
"""For the measures of a trial."""
CUT_OFF_HEADING = Cell(text="Cut off", detail="by a step limit")
TALLY = "wins – ties – losses"


def averages_heading(text: str, average: Average, trials: int) -> Cell:
    return Cell(text=text, detail=average + ", 95% interval" * has_interval(trials, average))


def with_interval(average: Average, trials: int) -> str:
    """For a caption, which must not promise an interval that too few trials cannot give."""
    return average + " and its 95% interval" * has_interval(trials, average)


def estimate_cell(found: Estimate, failure: str = "no route", write: Callable[[float], str] = number) -> Cell:
    """The average over its interval. Failures are counted beside it."""
    if math.isnan(found.value):
        return Cell(text="not known")
    if math.isinf(found.value):
        return Cell(text=failure, detail=f"in {found.failed} of {found.trials}", tone="bad")
    match math.isfinite(found.low), math.isfinite(found.high):
        case True, True:
            interval = f"{write(found.low)} to {write(found.high)}"
        case True, False:
            interval = f"{write(found.low)} or more"
        case False, True:
            interval = f"{write(found.high)} or less"
        case _:
            interval = ""
    failed = f"{found.failed} failed" if found.failed else ""
    return Cell(text=write(found.value), detail="; ".join(filter(None, [interval, failed])))


def paired_cell(pair: Paired, ours: Estimate, theirs: Estimate, average: Average, more_is_better: bool = False) -> Cell:
    """The tally over its verdict. It says so where the averages point the other way."""
    verdict: str = pair.verdict
    if ours.failed == theirs.failed == ours.trials:
        verdict = "both always failed"
    elif verdict == "ahead" and is_worse(ours, theirs, more_is_better):
        verdict += f", but with a worse {average}"
    elif verdict == "behind" and is_worse(theirs, ours, more_is_better):
        verdict += f", but with a better {average}"
    return Cell(text=" – ".join(map(number, (pair.wins, pair.ties, pair.losses))), detail=verdict)


def failure_headings(testbed: Testbed, predicts: bool) -> list[Cell]:
    """For the last columns of a table. Only a search for a goal can fail, and a task with no end is always cut off."""
    if testbed.judge.endless:
        return [Cell(text="Stopped", detail="by the step budget")]
    failed = Cell(text="Failed", detail="never succeeds" if testbed.judge.slips else "no final route")
    return [CUT_OFF_HEADING] if predicts else [failed, CUT_OFF_HEADING]


def failure_cells(testbed: Testbed, predicts: bool, outcomes: Sequence[TrialResult]) -> list[Cell]:
    if testbed.judge.endless:
        return [_count_cell(sum(trial.stopped for trial in outcomes), len(outcomes))]
    return [cut_off_cell(outcomes)] if predicts else [_failed_cell(testbed, outcomes), cut_off_cell(outcomes)]


def _failed_cell(testbed: Testbed, outcomes: Sequence[TrialResult]) -> Cell:
    if not testbed.judge.slips:
        return _count_cell(sum(math.isinf(trial.final_route) for trial in outcomes), len(outcomes))
    if any(math.isnan(trial.success) for trial in outcomes):
        return Cell(text="not known")
    return _count_cell(sum(trial.success == 0 for trial in outcomes), len(outcomes))


def _count_cell(count: int, trials: int, detail: str = "") -> Cell:
    return Cell(text=f"{count} of {trials}", detail=detail, tone="bad" if count else "")


def cut_off_cell(outcomes: Sequence[TrialResult]) -> Cell:
    """Trials in which an episode met the step limit, or which met the budget."""
    episodes, stopped = sum(trial.cut_off for trial in outcomes), sum(trial.stopped for trial in outcomes)
    details = [plural(episodes, "episode") if episodes else "", f"{stopped} stopped" if stopped else ""]
    count = sum(bool(trial.cut_off or trial.stopped) for trial in outcomes)
    return _count_cell(count, len(outcomes), "; ".join(filter(None, details)))
