"""Turns a pane's values into what is drawn: a byte of colour and a byte of arrows a cell.

float32 cannot hold the values, so the scale and the best action are decided here and not in the page.
"""

import math
from typing import Literal, NamedTuple, TypedDict, get_args

import numpy as np
from numpy.typing import NDArray

from fabl.learning.agent import Agent
from fabl.learning.log import AT
from fabl.runtime.compiling import inlined, quick_kernel

# Colour codes. The ramp takes the rest of the byte.
UNVISITED, ZERO, TINY, RAMP_FIRST = range(4)
_RAMP_STEPS = 255 - RAMP_FIRST

# An arrows byte: the policy's action plus 1 (0 for none), the final action likewise, and two flags.
FINAL_SHIFT, FINAL_IS_FRESH, POLICY_IS_WRONG = 3, 64, 128

ScaleKind = Literal["log", "linear", "signed"]
_SCALE_KINDS: tuple[ScaleKind, ...] = get_args(ScaleKind)
_LOG, _LINEAR, _SIGNED = range(3)
# The bottom of the log scale moves in these steps, as powers of ten below its top.
_DECADES = np.array([1, 2, 3, 4, 6, 9, 12, 18, 24, 36, 50, 75, 100])
_BOTTOMS = 10.0**-_DECADES
# A few very small values may lie below the scale, or all the rest would get the same colour.
_SHARE_ON_SCALE = 0.92


class Scale(TypedDict):
    kind: ScaleKind
    low: float
    high: float


class Picture(NamedTuple):
    scale: Scale
    heat: NDArray[np.uint8]
    arrows: NDArray[np.uint8]
    wedges: NDArray[np.uint8]
    """Four colours a cell, or empty if not asked for."""


def picture_of(agent: Agent, with_wedges: bool) -> Picture:
    log, cells = agent.log, len(agent.table.legal)
    heat, arrows = np.zeros(cells, np.uint8), np.zeros(cells, np.uint8)
    wedges = np.zeros(4 * cells * with_wedges, np.uint8)
    kind, low, high = _paint(
        agent.values(),
        agent.policy(),
        log.final_action,
        log.last_visit,
        agent.behaviour.initial_value,
        log.counts.item(AT.episode_start),
        agent.learner.values == "confidence",
        np.zeros(len(_BOTTOMS), np.int64),
        heat,
        arrows,
        wedges,
    )
    if not agent.learner.walks:
        arrows &= (1 << FINAL_SHIFT) - 1
    return Picture({"kind": _SCALE_KINDS[kind], "low": low, "high": high}, heat, arrows, wedges)


def shares_as_bytes(shares: NDArray[np.floating]) -> NDArray[np.uint8]:
    """Only 0 becomes 0."""
    return np.asarray(np.ceil(np.clip(shares, 0, 1) * 255), np.uint8)


@inlined
def _best(q: NDArray[np.float64], cell: int) -> float:
    return float(max(max(q[cell, 0], q[cell, 1]), max(q[cell, 2], q[cell, 3])))


@inlined
def _round_up(value: float) -> float:
    """To 1, 2 or 5 times a power of ten."""
    unit: float = 10.0 ** math.floor(math.log10(value))
    return unit * (1 if value <= unit else 2 if value <= 2 * unit else 5 if value <= 5 * unit else 10)


@inlined
def _fit(q: NDArray[np.float64], confidence: bool, tally: NDArray[np.int64]) -> tuple[int, float, float]:
    least, most = 0.0, 1.0
    for cell in range(len(q)):
        best = _best(q, cell)
        if best == -np.inf:
            continue
        most = max(most, best)
        for action in range(4):
            if -np.inf < q[cell, action] < 0:
                least = min(min(least, -1e-3), best)
    if least < 0:
        bound = _round_up(max(-least, most))
        return _SIGNED, -bound, bound
    top = _round_up(most * (1 - 1e-9))
    if confidence:
        return _LINEAR, 0.0, top
    positive = 0
    for cell in range(len(q)):
        best = _best(q, cell)
        # Values below every scale are tiny whichever scale is chosen, so they are not counted.
        if best >= top * _BOTTOMS[-1]:
            rung = 0
            while rung < len(_BOTTOMS) - 1 and best < top * _BOTTOMS[rung]:
                rung += 1
            tally[rung] += 1
            positive += 1
    rung, held = 0, tally[0]
    while held < _SHARE_ON_SCALE * positive:
        rung += 1
        held += tally[rung]
    return _LOG, top * _BOTTOMS[rung], top


@inlined
def _colour(value: float, kind: int, low: float, span: float) -> int:
    if value == -np.inf:
        return UNVISITED
    if value == 0 and kind != _SIGNED:
        return ZERO
    if kind == _LOG and value < low:
        return TINY
    share = (math.log(value / low) if kind == _LOG else value - low) / span
    return RAMP_FIRST + int(min(max(share, 0.0), 1.0) * _RAMP_STEPS + 0.5)


@quick_kernel
def _paint(
    q: NDArray[np.float64],
    policy: NDArray[np.float64],
    final: NDArray[np.uint8],
    last_visit: NDArray[np.uint32],
    initial_value: float,
    episode_start: int,
    confidence: bool,
    tally: NDArray[np.int64],
    heat: NDArray[np.uint8],
    arrows: NDArray[np.uint8],
    wedges: NDArray[np.uint8],
) -> tuple[int, float, float]:
    kind, low, high = _fit(q, confidence, tally)
    span = math.log(high / low) if kind == _LOG else high - low
    for cell in range(len(q)):
        best = _best(q, cell)
        if best == -np.inf:
            continue
        legal = tied = greedy = 0
        known, decided, highest = last_visit[cell] > 0, False, _best(policy, cell)
        for action in range(3, -1, -1):
            if q[cell, action] != -np.inf:
                legal += 1
                known |= q[cell, action] != initial_value
                decided |= policy[cell, action] != initial_value
                if policy[cell, action] == highest:
                    tied, greedy = tied + 1, action + 1
        heat[cell] = _colour(best, kind, low, span) if known else UNVISITED
        arrows[cell] = greedy if decided and (tied < legal or legal == 1) else 0
        if last_visit[cell] > 0 and q[cell, final[cell]] != -np.inf:
            arrows[cell] |= (final[cell] + 1) << FINAL_SHIFT | FINAL_IS_FRESH * (last_visit[cell] > episode_start)
        for action in range(4 if len(wedges) else 0):
            wedges[4 * cell + action] = _colour(q[cell, action], kind, low, span) if known else UNVISITED
    return kind, low, high
