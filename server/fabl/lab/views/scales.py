"""Fits the scales of the panes' colours."""

import math
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import NotRequired, TypedDict

import numpy as np
from numpy.typing import NDArray

from fabl.lab.commands import SetView
from fabl.learning.agent import Agent
from fabl.learning.prediction.predictor import Predictor
from fabl.learning.values import FLOOR
from fabl.race.judge import Judge
from fabl.runtime.compiling import inlined, quick_kernel

# The bottom of the log scale moves in these steps, as powers of ten below its top.
_DECADES = np.array([1, 2, 3, 4, 6, 9, 12, 18, 24, 36, 50, 75, 100])
_BOTTOMS = 10.0**-_DECADES
# A few very small values may lie below the scale, or all the rest would get the same colour.
_SHARE_ON_SCALE = 0.92
_FEWEST_VISITS = 10
# A scale ends at one of these times a power of ten. Values that lie close together need more of the colours.
_MARKS, _FINER_MARKS = (1, 2, 5, 10), (1, 2, 3, 5, 10)
# A predictor's scale is linear if half of its exact values are at least this share of the largest.
_LEAST_LINEAR_SHARE = 0.05


class Scale(TypedDict):
    log: bool
    signed: bool
    """Whether it is mirrored below zero."""
    low: float
    high: float
    clipped: NotRequired[bool]
    """Whether some move's value lies below -high."""
    shared: NotRequired[bool]


def value_scales(agents: Sequence[Agent], view: SetView, judge: Judge) -> list[Scale]:
    """Confidence is no return, so the two never share a scale."""
    kinds = [agent.learner.values == "confidence" for agent in agents]
    return _scales(agents, view, partial(_fit_values, judge=judge), kinds)


def visit_scales(agents: Sequence[Agent], view: SetView) -> list[Scale]:
    return _scales(agents, view, _fit_visits, [agent.learner.walks for agent in agents])


def _scales(
    agents: Sequence[Agent], view: SetView, fit: Callable[[list[Agent], SetView], Scale], kinds: Sequence[Hashable]
) -> list[Scale]:
    if not view.one_scale:
        return [fit([agent], view) for agent in agents]
    scales = {}
    for kind in set(kinds):
        group = [agent for agent, other in zip(agents, kinds, strict=True) if other == kind]
        scales[kind] = fit(group, view) | {"shared": len(group) > 1}
    return [scales[kind] for kind in kinds]


def _fit_visits(agents: list[Agent], view: SetView) -> Scale:
    most = max(_FEWEST_VISITS, *(int(agent.log.visits.max()) for agent in agents))
    return {"log": view.scale != "linear", "signed": False, "low": 1.0, "high": _round_up(most)}


def _fit_values(agents: list[Agent], view: SetView, judge: Judge) -> Scale:
    tables = [agent.values() for agent in agents]
    deepest, deepest_best, highest = map(max, zip(*map(_extremes, tables), strict=True))
    # Tiles push some moves a little below zero where nothing costs. That should not take the other values' colours.
    leaks = judge.by_route and any(agent.learner.workings and agent.learner.workings.tiles for agent in agents)
    signed = (deepest_best if leaks and "wedges" not in view.layers else deepest) > 0
    # Without an end, values do not fade away from a goal.
    even = judge.endless or agents[0].learner.values == "confidence" or all(map(_predicts_even_values, agents))
    log = view.scale == "log" or (view.scale == "auto" and (leaks or not signed) and not even)
    # On a linear scale, one very bad move would leave all the others with the same colour.
    largest = max(highest, deepest if log else deepest_best)
    marks = _FINER_MARKS if judge.endless or all(agent.learner.values == "state" for agent in agents) else _MARKS
    high = _round_up(max(largest or deepest or 1.0, FLOOR) if view.scale == "linear" else max(largest, 1.0), marks)
    low = min(_bottom(q, high, np.zeros(len(_BOTTOMS), np.int64)) for q in tables) if log else 0.0
    scale: Scale = {"log": log, "signed": signed, "low": low, "high": high}
    if deepest > high and "wedges" in view.layers:
        scale["clipped"] = True
    return scale


def _predicts_even_values(agent: Agent) -> bool:
    """Its exact values decide, since they stand still while its own values come and go."""
    if not isinstance(agent, Predictor) or not agent.state.exact.states[0]:
        return False
    sizes = np.abs(agent.exact_values()[agent.table.legal != 0])
    return bool(2 * np.count_nonzero(sizes >= _LEAST_LINEAR_SHARE * sizes.max()) >= len(sizes))


def _round_up(value: float, marks: tuple[int, ...] = _MARKS) -> float:
    """To a mark times a power of ten. A value that passes one of these only by a rounding error stays there."""
    value *= 1 - 1e-9
    unit: float = 10.0 ** math.floor(math.log10(value))
    return unit * next((mark for mark in marks if value <= mark * unit), 10)


@inlined
def best_of(q: NDArray[np.float64], cell: int) -> float:
    return float(max(max(q[cell, 0], q[cell, 1]), max(q[cell, 2], q[cell, 3])))


@quick_kernel
def _extremes(q: NDArray[np.float64]) -> tuple[float, float, float]:
    """How far below zero any value lies, how far a cell's best value does, and how far above zero."""
    deepest = deepest_best = highest = 0.0
    for cell in range(len(q)):
        best = best_of(q, cell)
        if best == -np.inf:
            continue
        highest, deepest_best = max(highest, best), max(deepest_best, -best)
        for action in range(4):
            if -np.inf < q[cell, action] < -deepest:
                deepest = -float(q[cell, action])
    return deepest, deepest_best, highest


@quick_kernel
def _bottom(q: NDArray[np.float64], top: float, tally: NDArray[np.int64]) -> float:
    counted = 0
    for cell in range(len(q)):
        size = abs(best_of(q, cell))
        # Values below every scale are tiny whichever scale is chosen, so they are not counted.
        if top * _BOTTOMS[-1] <= size < np.inf:
            rung = 0
            while rung < len(_BOTTOMS) - 1 and size < top * _BOTTOMS[rung]:
                rung += 1
            tally[rung] += 1
            counted += 1
    rung, held = 0, tally[0]
    while held < _SHARE_ON_SCALE * counted:
        rung += 1
        held += tally[rung]
    return float(top * _BOTTOMS[rung])
