"""How `fabl run` reports its trials."""

import math
import statistics
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from fabl.cli.output import console, print_table
from fabl.cli.values import print_values, value_lists
from fabl.learning.learner import Learner
from fabl.learning.prediction.predictor import may_miss_cells
from fabl.learning.values import DIVERGED
from fabl.maze.table import table_of
from fabl.race.judge import Judge
from fabl.race.numbers import formatter_for, percent
from fabl.race.trials import Trial, why_no_error

_TRIALS_LISTED = 20

Columns = dict[str, list[float | None]]


def print_trials(trials: Sequence[Trial], learner: Learner, with_q: bool) -> None:
    maze, settings = trials[0].maze, trials[0].settings
    in_use = [item for item in learner.settings if not item.needs or settings.get(item.needs[0]) == item.needs[1]]
    console.print(", ".join(f"{item.name} {settings[item.name]}" for item in in_use), style="dim")
    if learner.caveat:
        console.print(learner.caveat, style="dim")
    if settings.get("backtrack"):
        console.print("BackTrack's returns are free and its episodes short: compare steps, not episodes.", style="dim")
    judge = Judge(maze, table_of(maze))
    if learner.predicts:
        _print_errors(trials, learner, judge)
    else:
        _print_results(trials, learner, judge)
    if not learner.walks:
        console.print("A sweep is one such episode. An update is a value that a step changed.")
        if trials[0].sweeps_to_settle is None and trials[0].steps:
            never = " At γ 1, they never do if rewards add up for ever." * (settings["gamma"] == 1)
            console.print(f"Its values have not settled.{never}")
    elif judge.endless:
        console.print(f"The task has no end, so each episode is {settings['max_steps']:,} steps of it.")
    elif not learner.predicts:
        _explain_no_goal(trials)
    for trial in trials if with_q else ():
        if trial.q is not None:
            _print_by_move("Q values", trial, trial.q)
        if trial.v is not None:
            print_values(f"State values, seed {trial.seed}", maze, trial.v)
        if trial.chances is not None:
            console.print()
            _print_by_move("The policy's chances", trial, trial.chances)


def trial_json(trial: Trial, with_q: bool) -> dict[str, object]:
    report: dict[str, object] = {
        name: value for name, value in vars(trial).items() if name not in ("maze", "q", "v", "chances", "settings")
    }
    if trial.policy_return == -math.inf:
        report["policy_return"] = None
    if with_q:
        report["q"] = None if trial.q is None else trial.move_lists(trial.q)
        report["v"] = None if trial.v is None else value_lists(trial.v)
        report["chances"] = None if trial.chances is None else trial.move_lists(trial.chances)
    return report


def _print_errors(trials: Sequence[Trial], learner: Learner, judge: Judge) -> None:
    columns, settings = _counts(trials, learner, judge), trials[0].settings
    errors = [trial.error or [None] for trial in trials]
    measured = {"First error": [row[0] for row in errors], "Final error": [row[-1] for row in errors]}
    _print_columns(trials, columns | measured, dict.fromkeys(measured, formatter_for([])))
    if trials[0].error and trials[0].error[0] is None:
        console.print(why_no_error(float(settings["gamma"])))
    else:
        console.print(
            f"The error is the root mean square of V minus the {settings['policy']} policy's exact values, "
            f"after the first {'episode' if learner.walks else 'sweep'} and after the last."
        )
        if any((error or 0) > DIVERGED for row in errors for error in row):
            console.print("The values diverged. Lower --alpha.")
        elif may_miss_cells(settings):
            console.print("Cells to which the policy never leads keep their error, unless --start-anywhere is given.")


def _print_results(trials: Sequence[Trial], learner: Learner, judge: Judge) -> None:
    columns = _counts(trials, learner, judge)
    if judge.by_route:
        _print_columns(trials, columns, {})
        return
    returns = [trial.policy_return for trial in trials]
    write = formatter_for([*returns[:_TRIALS_LISTED], judge.best])
    success: Columns = {} if judge.endless else {"Success": [trial.success for trial in trials]}
    _print_columns(trials, {**columns, **success, "Return": returns}, {"Success": percent, "Return": write})
    what = "Success and return are" if success else "The return is"
    best = "" if judge.best is None else f" The best possible return is {write(judge.best)}."
    unknown = " A dash: it can reach too many cells to work out." if None in returns else ""
    how = "with its chances" if learner.rule.has_preferences else "with no exploring"
    console.print(f"{what} the last policy's, {how}, at γ {judge.gamma:g}.{best}{unknown}")


def _print_columns(trials: Sequence[Trial], columns: Columns, formatters: dict[str, Callable[[float], str]]) -> None:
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


def _explain_no_goal(trials: Sequence[Trial]) -> None:
    ended = sum(len(trial.steps) for trial in trials)
    if ended and not any(any(trial.reached_goal) for trial in trials):
        cut = sum(sum(trial.cut_off) for trial in trials)
        console.print(f"Goal reached 0 times: {ended - cut:,} episodes ended in a hole, and {cut:,} were cut off.")


def _counts(trials: Sequence[Trial], learner: Learner, judge: Judge) -> Columns:
    unit = "Episodes" if learner.walks else "Sweeps"
    ends, improves = learner.walks and not judge.endless, not learner.predicts
    routes = improves and not (judge.slips or judge.endless)
    columns: dict[str, tuple[bool, Callable[[Trial], float | None]]] = {
        unit: (True, lambda trial: len(trial.steps)),
        "Sweeps to settle": (not learner.walks, lambda trial: trial.sweeps_to_settle),
        "Goal reached": (ends and improves, lambda trial: sum(trial.reached_goal)),
        "Cut off": (ends, lambda trial: sum(trial.cut_off)),
        "Steps": (True, lambda trial: sum(trial.steps)),
        "Reward in all": (learner.walks and judge.endless and improves, lambda trial: math.fsum(trial.returns)),
        "Updates": (learner.plans, lambda trial: trial.updates),
        f"{unit} to a route": (judge.by_route and improves, lambda trial: trial.episodes_to_route),
        "Steps to a route": (routes, lambda trial: trial.steps_to_route),
        "Final route": (routes, lambda trial: trial.route[-1] if trial.route else None),
    }
    return {name: list(map(read, trials)) for name, (wanted, read) in columns.items() if wanted}


def _number(value: float) -> str:
    return f"{value:,.0f}" if value == int(value) or abs(value) > 1000 else f"{value:.1f}"


def _print_by_move(title: str, trial: Trial, grid: NDArray[np.float64]) -> None:
    console.print(f"{title}, seed {trial.seed}")
    rows = [
        (row, col, *(None if value is None else f"{value:.5g}" for value in values))
        for row, cells in enumerate(trial.move_lists(grid), start=1)
        for col, values in enumerate(cells, start=1)
        if values is not None and any(value is not None for value in values)
    ]
    print_table(("Row", "Col", "Up", "Right", "Down", "Left"), rows)
