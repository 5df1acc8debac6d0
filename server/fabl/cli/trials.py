"""How `fabl run` reports its trials."""

import math
import statistics
from collections.abc import Callable, Iterable, Sequence

from fabl.cli.output import console, print_table
from fabl.learning.learner import Learner
from fabl.maze.table import table_of
from fabl.race.judge import Judge
from fabl.race.numbers import formatter_for, percent
from fabl.race.trials import Trial

_TRIALS_LISTED = 20


def print_trials(trials: Sequence[Trial], learner: Learner, with_q: bool) -> None:
    maze, settings = trials[0].maze, trials[0].settings
    in_use = [item for item in learner.settings if not item.needs or settings.get(item.needs[0]) == item.needs[1]]
    console.print(", ".join(f"{item.name} {settings[item.name]}" for item in in_use), style="dim")
    if learner.caveat:
        console.print(learner.caveat, style="dim")
    if settings.get("backtrack"):
        console.print("BackTrack's returns are free and its episodes short: compare steps, not episodes.", style="dim")
    _print_results(trials, learner, Judge(maze, table_of(maze)))
    if with_q:
        for trial in trials:
            _print_q(trial)


def trial_json(trial: Trial, with_q: bool) -> dict[str, object]:
    report: dict[str, object] = {
        name: value for name, value in vars(trial).items() if name not in ("maze", "q", "settings")
    }
    if trial.policy_return == -math.inf:
        report["policy_return"] = None
    if with_q:
        report["q"] = trial.q_lists()
    return report


def _print_results(trials: Sequence[Trial], learner: Learner, judge: Judge) -> None:
    columns = _counts(trials, learner, judge)
    formatters: dict[str, Callable[[float], str]] = {}
    if not judge.by_route:
        columns |= {"Success": [t.success for t in trials], "Return": [t.policy_return for t in trials]}
        formatters = {"Success": percent, "Return": formatter_for([*columns["Return"][:_TRIALS_LISTED], judge.best])}

    def row(name: str, values: Iterable[float | None]) -> list[str]:
        pairs = zip(columns, values, strict=True)
        return [name, *("–" if value is None else formatters.get(column, _number)(value) for column, value in pairs)]

    rows = [
        row(str(trial.seed), (column[index] for column in columns.values()))
        for index, trial in enumerate(trials[:_TRIALS_LISTED])
    ]
    if len(trials) > _TRIALS_LISTED:
        rows.append(["…"])
    if len(trials) > 1:
        present = [[value for value in column if value is not None] for column in columns.values()]
        for name, average in (("mean", statistics.fmean), ("median", statistics.median)):
            rows.append(row(name, (average(values) if values else None for values in present)))
        if any(len(values) < len(trials) for values in present):
            rows.append(["trials", *(f"{len(values):,}" for values in present)])
    print_table(("Seed", *columns), rows)
    if not judge.by_route:
        best = "" if judge.best is None else f" The best possible return is {formatters['Return'](judge.best)}."
        unknown = " A dash: it can reach too many cells to work out." if None in columns["Return"] else ""
        console.print(
            f"Success and return are the last policy's, with no exploring, at γ {judge.gamma:g}.{best}{unknown}"
        )
    if not learner.walks:
        console.print("A sweep is one such episode. An update is a value that a step changed.")
    ended = sum(len(trial.steps) for trial in trials)
    if learner.walks and ended and not any(any(trial.reached_goal) for trial in trials):
        cut = sum(sum(trial.cut_off) for trial in trials)
        console.print(f"Goal reached 0 times: {ended - cut:,} episodes ended in a hole, and {cut:,} were cut off.")


def _counts(trials: Sequence[Trial], learner: Learner, judge: Judge) -> dict[str, list[float | None]]:
    unit = "Episodes" if learner.walks else "Sweeps"
    columns: dict[str, tuple[bool, Callable[[Trial], float | None]]] = {
        unit: (True, lambda trial: len(trial.steps)),
        "Sweeps to settle": (not learner.walks, lambda trial: trial.sweeps_to_settle),
        "Goal reached": (learner.walks, lambda trial: sum(trial.reached_goal)),
        "Cut off": (learner.walks, lambda trial: sum(trial.cut_off)),
        "Steps": (True, lambda trial: sum(trial.steps)),
        "Updates": (learner.plans, lambda trial: trial.updates),
        f"{unit} to a route": (judge.by_route, lambda trial: trial.episodes_to_route),
        "Steps to a route": (not judge.slips, lambda trial: trial.steps_to_route),
        "Final route": (not judge.slips, lambda trial: trial.route[-1] if trial.route else None),
    }
    return {name: list(map(read, trials)) for name, (wanted, read) in columns.items() if wanted}


def _number(value: float) -> str:
    return f"{value:,.0f}" if value == int(value) or value > 1000 else f"{value:.1f}"


def _print_q(trial: Trial) -> None:
    console.print(f"Q values, seed {trial.seed}")
    rows = [
        (row, col, *(None if value is None else f"{value:.5g}" for value in values))
        for row, cells in enumerate(trial.q_lists(), start=1)
        for col, values in enumerate(cells, start=1)
        if values is not None
    ]
    print_table(("Row", "Col", "Up", "Right", "Down", "Left"), rows)
