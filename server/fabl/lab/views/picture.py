"""Turns a pane's values into what is drawn: a byte of colour and a byte of arrows a cell.

float32 cannot hold the values, so the colours and the best action are decided here and not in the page.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fabl.lab.views.scales import Scale, best_of
from fabl.learning.agent import Agent
from fabl.learning.log import AT
from fabl.runtime.compiling import inlined, quick_kernel

# Colour codes. The ramp takes the rest of the byte.
UNVISITED, ZERO, TINY, RAMP_FIRST = range(4)
_RAMP_STEPS = 255 - RAMP_FIRST

# An arrows byte: the policy's action plus 1 (0 for none), the final action likewise, and two flags.
FINAL_SHIFT, FINAL_IS_FRESH, POLICY_IS_WRONG = 3, 64, 128


class Picture(NamedTuple):
    heat: NDArray[np.uint8]
    arrows: NDArray[np.uint8]
    wedges: NDArray[np.uint8]
    """Four colours a cell, or empty if not asked for."""


def picture_of(agent: Agent, scale: Scale, with_wedges: bool) -> Picture:
    log, cells = agent.log, len(agent.table.legal)
    heat, arrows = np.zeros(cells, np.uint8), np.zeros(cells, np.uint8)
    wedges = np.zeros(4 * cells * with_wedges, np.uint8)
    _paint(
        agent.values(),
        agent.policy(),
        log.final_action,
        log.last_visit,
        agent.behaviour.initial_value,
        log.counts.item(AT.episode_start),
        (scale["log"], scale["signed"], scale["low"], scale["high"]),
        heat,
        arrows,
        wedges,
    )
    if not agent.learner.walks:
        arrows &= (1 << FINAL_SHIFT) - 1
    return Picture(heat, arrows, wedges)


def shares_as_bytes(shares: NDArray[np.floating]) -> NDArray[np.uint8]:
    """Only 0 becomes 0."""
    return np.asarray(np.ceil(np.clip(shares, 0, 1) * 255), np.uint8)


def visits_as_bytes(visits: NDArray[np.integer], scale: Scale) -> NDArray[np.uint8]:
    """0 for none, and the rest of the byte for the scale, which begins at one visit."""
    counts, high = np.maximum(visits, 1), scale["high"]
    shares = np.log(counts) / math.log(high) if scale["log"] else (counts - 1) / (high - 1)
    return np.asarray(254 * shares + 1.5, np.uint8) * (visits > 0)


@inlined
def _colour(value: float, scale: tuple[bool, bool, float, float], span: float) -> int:
    log, signed, low, _ = scale
    if value == -np.inf:
        return UNVISITED
    if value == 0 and not signed:
        return ZERO
    if value < low and not signed:
        return TINY
    share = min((math.log(max(abs(value) / low, 1.0)) if log else abs(value)) / span, 1.0)
    if signed:
        share = 0.5 + math.copysign(share, value) / 2
    return RAMP_FIRST + int(share * _RAMP_STEPS + 0.5)


@quick_kernel
def _paint(
    q: NDArray[np.float64],
    policy: NDArray[np.float64],
    final: NDArray[np.uint8],
    last_visit: NDArray[np.uint32],
    initial_value: float,
    episode_start: int,
    scale: tuple[bool, bool, float, float],
    heat: NDArray[np.uint8],
    arrows: NDArray[np.uint8],
    wedges: NDArray[np.uint8],
) -> None:
    log, _, low, high = scale
    span = math.log(high / low) if log else high
    for cell in range(len(q)):
        best = best_of(q, cell)
        if best == -np.inf:
            continue
        legal = tied = greedy = 0
        known, decided, highest = last_visit[cell] > 0, False, best_of(policy, cell)
        for action in range(3, -1, -1):
            if q[cell, action] != -np.inf:
                legal += 1
                known |= q[cell, action] != initial_value
                decided |= policy[cell, action] != initial_value
                if policy[cell, action] == highest:
                    tied, greedy = tied + 1, action + 1
        heat[cell] = _colour(best, scale, span) if known else UNVISITED
        arrows[cell] = greedy if decided and (tied < legal or legal == 1) else 0
        if last_visit[cell] > 0 and q[cell, final[cell]] != -np.inf:
            arrows[cell] |= (final[cell] + 1) << FINAL_SHIFT | FINAL_IS_FRESH * (last_visit[cell] > episode_start)
        for action in range(4 if len(wedges) else 0):
            wedges[4 * cell + action] = _colour(q[cell, action], scale, span) if known else UNVISITED
