"""Every trial of a comparison as one mark."""

import math
from collections.abc import Callable

from fabl.experiments.charts import figures
from fabl.experiments.contestants import Contestant
from fabl.experiments.report import Chart
from fabl.experiments.runner import Testbed, TrialResult
from fabl.experiments.wording import number, plural
from fabl.race.numbers import percent

SYMBOLS = {
    "circle": "●",
    "square": "■",
    "diamond": "◆",
    "triangle-up": "▲",
    "triangle-down": "▼",
    "star": "★",
    "cross": "✚",
    "circle-open": "○",
}
"""Plotly's name for each learner's mark, and its likeness in a legend."""

Placed = tuple[figures.Part, list[float]]
"""An axis, and each trial's place on it."""


def trials_chart(
    maze: str, testbed: Testbed, contestants: list[Contestant], outcomes: list[list[TrialResult]]
) -> Chart:
    """Speed against quality. What a trial never achieved stands at a word of its own, beyond all the numbers."""
    everything = [trial for group in outcomes for trial in group]
    judge, predicts = testbed.judge, contestants[0].learner.predicts
    if predicts:
        x_axis, x = _while_learning("Error", [trial.mean_error for trial in everything], everything, figures.error_axis)
        y = [trial.final_error for trial in everything]
        y_axis = figures.error_axis("Error at the end", y)
    else:
        returns = [trial.mean_return for trial in everything]
        x_axis, x = _while_learning("Return", returns, everything) if judge.endless else _speeds(testbed, everything)
        y_axis, y = _routes(testbed, everything) if judge.by_route else _returns(testbed, everything)
    traces: list[figures.Part] = []
    first = 0
    for contestant, group, symbol in zip(contestants, outcomes, SYMBOLS, strict=False):
        last = first + len(group)
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": figures.text(contestant.label),
                "x": x[first:last],
                "y": figures.numbers(y[first:last]),
                "customdata": list(range(first, last)),
                "text": [figures.text(trial_in_words(testbed, contestant, t)).replace(": ", "<br>") for t in group],
                "hovertemplate": "%{text}<extra></extra>",
                "marker": {"color": figures.colour(contestant.tint), "symbol": symbol, "size": 9, "opacity": 0.7},
            }
        )
        first = last
    shapes = [] if predicts else _best_level(testbed)
    figure = figures.figure(
        f"Every trial on “{maze}”", traces, x_axis, y_axis, shapes=shapes, hovermode="closest", showlegend=True
    )
    return Chart(name="trials", caption="Each mark is one trial.", figure=figure)


def _best_level(testbed: Testbed) -> list[figures.Part]:
    judge = testbed.judge
    name, best = ("shortest path", testbed.shortest) if judge.by_route else ("best possible", judge.best)
    # No trial passes the best, so that side of the line has room for the label.
    side = "top" if judge.by_route else "bottom"
    return [] if best is None else [figures.level(f"{name} {number(best)}", best, side, padding=7)]


def _while_learning(
    name: str,
    means: list[float],
    trials: list[TrialResult],
    axis_for: Callable[[str, list[float]], figures.Part] = lambda title, _: figures.axis(title),
) -> Placed:
    """Where there are no routes. If a trial has no such mean, all are placed by their steps."""
    if all(map(math.isfinite, means)):
        return axis_for(f"{name} while learning", means), means
    return _steps_in_all(trials)


def _steps_in_all(trials: list[TrialResult]) -> Placed:
    steps: list[float] = [trial.steps for trial in trials]
    return figures.log_axis("Steps in all", steps), steps


def _speeds(testbed: Testbed, trials: list[TrialResult]) -> Placed:
    title = "Steps to a route" + ", if no move slips" * testbed.judge.slips
    steps = [trial.steps_to_route for trial in trials]
    found = list(filter(math.isfinite, steps))
    if len(found) == len(steps):
        return figures.log_axis(title, steps), steps
    if not found and testbed.judge.slips:
        # Good policies often have no route here, so "never" for all would tell nothing.
        return _steps_in_all(trials)
    if not found:
        return figures.axis(title, range=[0, 2], tickvals=[1], ticktext=["never"]), [1.0] * len(steps)
    # At least a decade, so that the axis is logarithmic and names its ticks.
    least, most = min(*found, max(found) / 10), max(found)
    never = most * (most / least) ** 0.25
    axis = figures.log_axis(title, [least, never])
    ticks = [(at, text) for at, text in zip(axis["tickvals"], axis["ticktext"], strict=True) if at <= most]
    axis.update(tickvals=[*(at for at, _ in ticks), never], ticktext=[*(text for _, text in ticks), "never"])
    return axis, [min(count, never) for count in steps]


def _routes(testbed: Testbed, trials: list[TrialResult]) -> Placed:
    lengths = [trial.final_route for trial in trials if math.isfinite(trial.final_route)]
    failed = len(lengths) < len(trials)
    lengths.append(testbed.shortest or 1)
    least, most = int(min(lengths)), int(max(lengths))
    margin = max(most - least, 4) / 6
    no_route, ticks = most + 1.5 * margin, _ticks(least, most, max(1, margin))
    axis = figures.axis(
        "Route at the end",
        range=[least - 1.5 * margin, no_route + margin / 2 if failed else most + margin],
        tickvals=ticks + [no_route] * failed,
        ticktext=[*map(number, ticks), *["none"] * failed],
    )
    return axis, [min(trial.final_route, no_route) for trial in trials]


def _returns(testbed: Testbed, trials: list[TrialResult]) -> Placed:
    values, best = [trial.policy_return for trial in trials], testbed.judge.best
    known = [value for value in (*values, best) if value is not None and math.isfinite(value)] or [0.0]
    least, most, failed = min(known), max(known), -math.inf in values
    margin = max(most - least, abs(most) / 10) / 6 or 1.0
    endless, ticks = least - 1.5 * margin, _ticks(least - margin / 2, most + margin / 2, margin)
    axis = figures.axis(
        f"Policy's return at γ {testbed.judge.gamma:g}",
        range=[endless - margin / 2 if failed else least - margin, most + 1.5 * margin],
        tickvals=ticks + [endless] * failed,
        ticktext=[*map(number, ticks), *["endless"] * failed],
    )
    return axis, [endless if value == -math.inf else value for value in values]


def _ticks(least: float, most: float, least_gap: float) -> list[float]:
    unit = 10.0 ** math.floor(math.log10(least_gap))
    gap = next(mark * unit for mark in (1, 2, 5, 10) if mark * unit >= least_gap)
    return [index * gap for index in range(math.ceil(least / gap), math.floor(most / gap) + 1)]


def trial_in_words(testbed: Testbed, contestant: Contestant, trial: TrialResult) -> str:
    who, stopped = f"{contestant.label}, seed {trial.seed}", ", stopped" * trial.stopped
    if contestant.learner.predicts:
        return f"{who}: error {number(trial.final_error)} at the end{stopped}"
    if testbed.judge.endless:
        return (
            f"{who}: return {'not known' if math.isnan(trial.policy_return) else number(trial.policy_return)}{stopped}"
        )
    if not math.isnan(trial.success):
        value = f"return {number(trial.policy_return)}" if math.isfinite(trial.policy_return) else "it may never end"
        return f"{who}: success {percent(trial.success)}, {value}{stopped}"
    first = "never a route"
    if math.isfinite(trial.steps_to_route):
        first = f"a route after {plural(trial.steps_to_route, 'step')}"
    last = f"{number(trial.final_route)} long at the end" if math.isfinite(trial.final_route) else "none at the end"
    ending = f", {last}" if math.isfinite(min(trial.steps_to_route, trial.final_route)) else ""
    return f"{who}: {first}{ending}{stopped}"
