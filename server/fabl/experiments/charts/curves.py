"""Learning curves. Each trial is sampled as it ends, at log-spaced points, so a long one needs no more memory."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from fabl.experiments.charts import figures
from fabl.experiments.contestants import Contestant
from fabl.experiments.plans import Average
from fabl.experiments.report import Sheet
from fabl.experiments.runner import TrialResult
from fabl.experiments.statistics import Values, line_and_band
from fabl.learning.agent import Episodes

Clock = Literal["episodes", "steps"]
Points = NDArray[np.int64]

MEASURES = {
    "steps": "Steps walked per episode",
    "route": "Length of the greedy route",
    "return": "Return of an episode",
    "total": "Cumulative reward",
    "error": "Error of the values",
}
CLOCKS: dict[Clock, str] = {"episodes": "episodes", "steps": "steps taken"}
BANDS: dict[Average, str] = {"median": "the middle half", "mean": "its 95% interval"}

_POINTS_A_DECADE = {"episodes": 36, "steps": 24}
_FAILED = np.array([[math.inf], [-math.inf]])
# Up to here an error is drawn as in the book, on an even axis.
_MOST_EVEN_EPISODES = 200


@dataclass(frozen=True)
class Sampled:
    outcome: TrialResult
    first_steps: int
    """Where its first episode ended."""
    values: dict[Clock, Values]
    """[measure, point]. NaN where a trial has no such value, and has not failed either."""


@dataclass(frozen=True)
class LearningCurve:
    contestant: Contestant
    x: list[int]
    centre: Values
    low: Values
    high: Values


@lru_cache(16)
def points(clock: Clock, last: int) -> Points:
    count = 1 + math.ceil(_POINTS_A_DECADE[clock] * math.log10(last))
    return np.unique(np.geomspace(1, last, count).round().astype(np.int64))


def sample(outcome: TrialResult, episodes: Episodes, most_episodes: int, budget: int) -> Sampled:
    """Steps and returns are means over the episodes since the last point. A finished trial keeps its last values."""
    by_episode, by_step, count = points("episodes", most_episodes), points("steps", budget), len(episodes)
    ends = episodes["end_step"].astype(np.int64)
    sums = np.zeros((2, count + 1))
    sums[0, 1:], sums[1, 1:] = ends, episodes["reward"].cumsum()
    routes = np.concatenate([[math.inf], np.where(episodes["route"] > 0, episodes["route"], math.inf)])
    errors = np.concatenate([[math.nan], episodes["error"]])

    def values(under_way: Points, finished: Points, ended: NDArray[np.bool_]) -> Values:
        last = np.minimum(under_way, count)
        before = np.concatenate([[0], last[:-1]])
        first = np.maximum.accumulate(np.where(last > before, before, 0))
        steps, returns = (sums[:, last] - sums[:, first]) / np.maximum(last - first, 1)
        done = np.minimum(finished, count)
        found = np.array([steps, routes[done], returns, np.where(ended, math.nan, sums[1, done]), errors[done]])
        if outcome.stopped:
            found[0:3:2, under_way > count] = _FAILED
            found[1, finished > count], found[4, finished > count] = math.inf, math.nan
        return found

    return Sampled(
        outcome,
        int(ends[0]) if count else outcome.steps,
        {
            "episodes": values(by_episode, by_episode, by_episode > count),
            "steps": values(
                ends.searchsorted(by_step) + 1, ends.searchsorted(by_step, "right"), by_step > outcome.steps
            ),
        },
    )


def curves_of(
    contestants: Sequence[Contestant], trials: Sequence[Sequence[Sampled]], clock: Clock, last: int, average: Average
) -> dict[str, list[LearningCurve]]:
    """By measure. `last` is the most episodes or steps that a trial could take."""
    x = points(clock, last)
    first = x.searchsorted(min(t.first_steps for group in trials for t in group) / 2) if clock == "steps" else 0
    found: dict[str, list[LearningCurve]] = {measure: [] for measure in MEASURES}
    ends = [max(getattr(trial.outcome, clock) for trial in group) for group in trials]
    for contestant, group, end in zip(contestants, trials, ends, strict=True):
        # A planner that has settled would never change again.
        settled = all(trial.outcome.settled for trial in group)
        shown = slice(first, x.searchsorted(max(ends) if settled else end) + 1)
        values = np.stack([trial.values[clock][:, shown] for trial in group])
        # An average of only the trials that have a value would be biased.
        centre, low, high = np.where(np.isnan(values).any(axis=0), math.nan, line_and_band(values, average))
        learner = contestant.learner
        own = ("error",) if learner.predicts else ("steps", "route", "return", "total") if learner.walks else ("route",)
        for row, measure in enumerate(MEASURES):
            if measure in own:
                found[measure].append(LearningCurve(contestant, x[shown].tolist(), centre[row], low[row], high[row]))
    return found


def curve_figure(
    title: str, curves: Sequence[LearningCurve], measure: str, clock: Clock, shortest: int | None
) -> figures.Figure:
    bands = [figures.band(c.contestant.label, c.x, c.low, c.high, c.contestant.tint) for c in curves]
    lines = [figures.line(c.contestant.label, c.x, c.centre, c.contestant.tint, c.contestant.dash) for c in curves]
    for line, curve in zip(lines, curves, strict=True):
        line.update(showlegend=True, mode="lines" if np.isfinite(curve.centre).sum() > 2 else "lines+markers")
    starts = [curve.x[np.isfinite(curve.centre).argmax() if clock == "steps" else 0] for curve in curves]
    x = figures.log_axis(CLOCKS[clock].capitalize(), starts + [curve.x[-1] for curve in curves], 0.02)
    last = max((at for curve in curves for at in compress(curve.x, np.isfinite(curve.centre))), default=1)
    if measure == "total" or (measure == "error" and clock == "episodes" and last <= _MOST_EVEN_EPISODES):
        x = figures.axis(CLOCKS[clock].capitalize(), range=[0, 1.01 * last]) | ({"dtick": 1} if last < 8 else {})
    drawn = np.concatenate([[], *(row for curve in curves for row in (curve.centre, curve.low, curve.high))])
    shapes: list[figures.Part] = []
    if measure == "return":
        y = figures.axis("Return", **_late_range(curves))
    elif measure == "total":
        y = figures.axis("Reward so far", rangemode="tozero")
    elif measure == "error":
        y = figures.error_axis("Root mean square error", drawn)
    else:
        y = figures.log_axis("Steps", np.append(drawn, shortest or math.inf), margin=0.16)
        shapes = [figures.level(f"shortest path {shortest}", shortest)] if shortest else []
    lack = "have no route" if measure == "route" else "were stopped"
    notice = {"text": f"No line: too many trials {lack}.", "xref": "paper", "yref": "paper", "showarrow": False}
    notices = [] if np.isfinite(drawn).any() else [notice]
    return figures.figure(title, bands + lines, x, y, shapes=shapes, annotations=notices)


def _late_range(curves: Sequence[LearningCurve]) -> figures.Part:
    """Where the first episodes cost far more than the rest, they run off the axis, or they would flatten the rest."""
    whole = np.concatenate([curve.centre for curve in curves])
    late = np.concatenate([curve.centre[len(curve.x) // 5 :] for curve in curves])
    whole, late = whole[np.isfinite(whole)], late[np.isfinite(late)]
    if not len(late) or not 0 < (span := float(np.ptp(late))) < np.ptp(whole) / 3:
        return {}
    return {"range": [float(late.min()) - span / 4, float(whole.max()) + span / 10]}


def add_to_sheet(sheet: Sheet, curves: Sequence[LearningCurve], **labels: str) -> None:
    for curve in curves:
        for name, label in {**labels, "label": curve.contestant.label}.items():
            sheet.setdefault(name, []).extend([label] * len(curve.x))
        sheet.setdefault("x", []).extend(curve.x)
        for name, values in (("value", curve.centre), ("low", curve.low), ("high", curve.high)):
            sheet.setdefault(name, []).extend(figures.numbers(values))
