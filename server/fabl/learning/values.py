"""Reading and writing Q. Every rule changes Q through `write`, which lets the inspector show each update."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np

from fabl.learning.memory import NOTES, STEPS, UPDATES, Memory, Params
from fabl.runtime.compiling import inlined, jitable, unsigned

ILLEGAL = -np.inf
# Smaller values become 0. Arithmetic on denormal floats, below 2e-308, is many times slower.
FLOOR = 1e-300

# The loop's states and actions are unsigned, and arithmetic that mixes the two kinds gives a float.
signed = cast(Callable[[Any], int], np.int64)


@inlined
def move_of(m: Memory, state: int, action: int) -> int:
    """The column of a state and action in `Memory.ints` and `Memory.reals`."""
    actions: int = m.q.shape[1]
    return signed(state) * actions + signed(action)


@inlined
def state_and_action(m: Memory, move: int) -> tuple[int, int]:
    if m.q.shape[1] == 4:  # a division costs more than the rest of an update
        return signed(move) >> 2, signed(move) & 3
    return signed(move) // m.q.shape[1], signed(move) % m.q.shape[1]


@inlined
def larger(first: float, second: float) -> float:
    # Unlike max(), this compiles to one instruction.
    return first if first > second else second


@inlined
def best_value(m: Memory, state: int) -> float:
    """The largest Q among legal actions, or `ILLEGAL` if there is none."""
    q = m.q
    if q.shape[1] == 4:
        return larger(larger(q[state, 0], q[state, 1]), larger(q[state, 2], q[state, 3]))
    best = ILLEGAL
    for action in range(q.shape[1]):
        best = larger(best, q[state, action])
    return best


@inlined
def actions_from(m: Memory, state: int, least: float) -> int:
    """A bit for each action whose Q is at least `least`."""
    mask = unsigned(0)
    for action in range(m.q.shape[1]):
        mask |= unsigned(m.q[state, action] >= least) << unsigned(action)
    return mask


@inlined
def write(m: Memory, p: Params, state: int, action: int, new: float, formula: int, x: float, y: float) -> None:
    """Set Q(state, action). `formula` indexes the learner's formulas, and `x` and `y` fill it in."""
    old = m.q[state, action]
    if old == ILLEGAL:  # an edit has walled this move off since it was made
        return
    if abs(new) < FLOOR:
        new = 0.0
    m.q[state, action] = new
    m.counts[UPDATES] += 1
    if signed(state) == p.watched and new != old:
        note = m.notes[m.counts[NOTES] % len(m.notes)]
        _fill(note, (float(m.counts[STEPS]), float(action), float(formula), old, new, p.alpha, p.gamma, x, y))
        m.counts[NOTES] += 1


@inlined
def nudge(m: Memory, p: Params, state: int, action: int, target: float, formula: int, x: float, y: float) -> None:
    """Q ← Q + α (target − Q)."""
    old = m.q[state, action]
    write(m, p, state, action, old + p.alpha * (target - old), formula, x, y)


@jitable
def _fill(row: np.ndarray, fields: tuple[float, ...]) -> None:
    for column in range(len(fields)):
        row[column] = fields[column]
