"""Reading and changing tables of values. A rule changes them through `set_value`, so the inspector sees each update."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from fabl.learning.log import AT, Log
from fabl.learning.state import ActionValues, StateValues
from fabl.runtime.compiling import inlined, jitable, unsigned

ILLEGAL = -np.inf
# Smaller values become 0. Arithmetic on denormal floats, below 2e-308, is many times slower.
FLOOR = 1e-300
# Accumulating traces and shared weights can diverge. They stop here, far beyond any true value.
CEILING = 1e30
# A value or an error above this shows that they have diverged.
DIVERGED = 1e12
EVERY_ACTION = -1

# The loop's states and actions are unsigned, and arithmetic that mixes the two kinds gives a float.
signed = cast(Callable[[Any], int], np.int64)

Terms = tuple[float, ...]


@inlined
def best_value(q: ActionValues, state: int) -> float:
    """max Q(state, ·) over the legal actions, or `ILLEGAL` if there is none."""
    if q.shape[1] == 4:
        return _larger(_larger(q[state, 0], q[state, 1]), _larger(q[state, 2], q[state, 3]))
    best = ILLEGAL
    for action in range(q.shape[1]):
        best = _larger(best, q[state, action])
    return best


@inlined
def best_actions(q: ActionValues, state: int) -> int:
    """argmax Q(state, ·), as a mask: a bit for each of the best actions."""
    return actions_worth(q, state, best_value(q, state))


@inlined
def actions_worth(q: ActionValues, state: int, least: float) -> int:
    """A mask of the actions whose value is at least `least`."""
    mask = unsigned(0)
    for action in range(q.shape[1]):
        mask |= unsigned(q[state, action] >= least) << unsigned(action)
    return mask


@inlined
def legal_actions(q: ActionValues, state: int) -> int:
    return actions_worth(q, state, -1e308)


@inlined
def capped(value: float) -> float:
    return min(max(value, -CEILING), CEILING)


@inlined
def set_value(log: Log, q: ActionValues, state: int, action: int, new: float, terms: Terms, formula: int = 0) -> None:
    """Q(state, action) ← new.

    `formula` is a place in the learner's `formulas`, and `terms` are its numbers, all floats.
    """
    old = q[state, action]
    if old != ILLEGAL:  # else an edit has walled this move off since it was made
        q[state, action] = _logged(log, state, signed(action), old, new, terms, formula)


@inlined
def set_state_value(log: Log, v: StateValues, state: int, new: float, terms: Terms, formula: int = 0) -> None:
    """V(state) ← new."""
    v[state] = _logged(log, state, EVERY_ACTION, v[state], new, terms, formula)


@inlined
def return_before(reward: float, gamma: float, g: float) -> float:
    """G ← r + γ G. A G that is too small to count, and slow to compute with, is taken as 0."""
    return reward + gamma * (g if abs(g) >= FLOOR else 0.0)


@jitable
def discount(gamma: float, steps: int) -> float:
    """γ to the power of `steps`, by squaring, since each platform's pow rounds its own way."""
    result = 1.0
    while steps:
        if steps & 1:
            result *= gamma
        gamma, steps = gamma * gamma if gamma * gamma >= FLOOR else 0.0, steps >> 1
    return result


@inlined
def pair_of(table: NDArray[Any], state: int, action: int) -> int:
    """One number for a state and an action, to keep in a list. `table` is any that is indexed [state, action]."""
    actions: int = table.shape[1]
    return signed(state) * actions + signed(action)


@inlined
def state_and_action(table: NDArray[Any], pair: int) -> tuple[int, int]:
    if table.shape[1] == 4:  # a division costs more than the rest of an update
        return signed(pair) >> 2, signed(pair) & 3
    return signed(pair) // table.shape[1], signed(pair) % table.shape[1]


@inlined
def _larger(first: float, second: float) -> float:
    # Unlike max(), this compiles to one instruction.
    return first if first > second else second


@inlined
def _logged(log: Log, state: int, action: int, old: float, new: float, terms: Terms, formula: int) -> float:
    if abs(new) < FLOOR:
        new = 0.0
    counts = log.counts
    counts[AT.updates] += 1
    if signed(state) == log.watched and new != old:
        note = log.notes[counts[AT.notes] % len(log.notes)]
        _fill(note, (float(counts[AT.steps]), float(action), float(formula), old, new), terms)
        counts[AT.notes] += 1
    return new


@jitable
def _fill(note: NDArray[np.float64], fields: Terms, terms: Terms) -> None:
    for column in range(len(fields)):
        note[column] = fields[column]
    for column in range(len(terms)):
        note[len(fields) + column] = terms[column]
