"""Choosing an action from one 64-bit draw: its low half decides whether to explore, its high half which action."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fabl.chance import below, fraction
from fabl.learning.state import ActionValues, Numbers
from fabl.learning.values import best_actions, best_value
from fabl.runtime.compiling import inlined, jitable, unsigned

SOFTMAX = 1


class Behaviour(NamedTuple):
    """How the loop walks: the keys of its random streams, and its settings. A learner may lack any of these."""

    choice_key: int
    slip_key: int
    start_key: int
    noise_key: int
    epsilon: float = 0.0
    epsilon_decay: float = 1.0
    exploration: int = 0
    temperature: float = 1.0
    initial_value: float = 0.0
    max_steps: int = 1
    backtrack: int = 0
    backtrack_margin: float = 0.0
    backtrack_limit: int = 0
    backtrack_order: int = 0

    def with_settings(self, settings: Numbers) -> "Behaviour":
        return Behaviour._make(map(settings.get, self._fields, self))


def _picks(twelfth: int) -> int:
    members = ([action for action in range(4) if mask >> action & 1] or [0] for mask in range(16))
    return sum(actions[twelfth * len(actions) // 12] << 2 * mask for mask, actions in enumerate(members))


# Twelve divides evenly among 1 to 4 actions. Each word holds, for its twelfth, two bits of answer for every mask.
_PICKS = np.array([_picks(twelfth) for twelfth in range(12)], np.uint64)


@inlined
def epsilon_greedy(
    q: ActionValues, state: int, legal: int, preferred: int, epsilon: float, bits: int
) -> tuple[int, bool]:
    """An action, and whether it was an exploring one. Any `preferred` actions stand in for the best."""
    if (bits & unsigned(0xFFFFFFFF)) < unsigned(epsilon * 2.0**32):
        return pick(legal, bits), True
    return pick(preferred if preferred else best_actions(q, state), bits), False


@inlined
def pick(mask: int, bits: int) -> int:
    """One of the actions in `mask`, each as likely as the others."""
    if mask < unsigned(16):
        return (unsigned(_PICKS[below(bits, 12)]) >> (mask + mask)) & unsigned(3)
    return _pick_among_many(mask, bits)


@jitable
def _pick_among_many(mask: int, bits: int) -> int:
    count = 0
    for action in range(32):
        count += has(mask, action)
    skip = np.int64(below(bits, count))
    for action in range(32):
        skip -= has(mask, action)
        if skip < 0:
            break
    return unsigned(action)


@inlined
def has(mask: int, action: int) -> bool:
    return bool((unsigned(mask) >> unsigned(action)) & unsigned(1))


@jitable
def softmax_weight(value: float, best: float, temperature: float) -> float:
    """exp((value − best) / temperature) from basic arithmetic, since each platform's exp rounds its own way."""
    power = (value - best) / temperature
    if power < -500.0:
        return 0.0
    if power == 0.0:
        return 1.0
    halvings = math.floor(power / 0.6931471805599453 + 0.5)
    rest = power - halvings * 0.6931471805599453
    series = 1.0
    for term in range(13, 0, -1):
        series = 1.0 + series * rest / term
    return math.ldexp(series, halvings)


@jitable
def softmax_total(q: ActionValues, state: int, best: float, temperature: float) -> float:
    total = 0.0
    for action in range(q.shape[1]):
        total += softmax_weight(q[state, action], best, temperature)
    return total


@jitable
def pick_by_softmax(q: ActionValues, state: int, temperature: float, bits: int) -> int:
    best = best_value(q, state)
    left, chosen = fraction(bits) * softmax_total(q, state, best, temperature), 0
    for action in range(q.shape[1]):
        weight = softmax_weight(q[state, action], best, temperature)
        if weight > 0.0 and left >= 0.0:
            left, chosen = left - weight, action
    return unsigned(chosen)


@jitable
def pick_by_chance(chances: NDArray[np.float64], bits: int) -> int:
    """An index into `chances`, which sum to 1."""
    left, chosen = fraction(bits), 0
    for index in range(len(chances)):
        if chances[index] > 0.0 and left >= 0.0:
            left, chosen = left - chances[index], index
    return unsigned(chosen)
