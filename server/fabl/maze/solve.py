"""Exact values by value iteration, on any table of transitions.

Values start below the truth and only rise. States are swept nearest the goal first, and only when a successor has
changed, so a maze without slipping takes about one sweep. Every tolerance is relative, as 1e-200 can decide a move.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fabl.errors import InputError
from fabl.maze.paths import NOWHERE, breadth_first, group_by_state
from fabl.maze.table import GOES_ON, REACHED_GOAL, Table
from fabl.runtime.compiling import kernel

TIE = 1e-9
"""Actions within this share of the best value are optimal too."""
WORK_LIMIT = 3_000_000_000
"""Outcomes looked at before `solve` gives up: some seconds."""
PAGE_WORK = 300_000_000
"""The limit for a page, which may not hold a thread for long: about half a second."""
_SWEEP_LIMIT = 200_000
_SETTLED = 1e-13
# Below this lie the denormal floats, which are slow and stop shrinking.
_FLOOR = 1e-300


class Solution(NamedTuple):
    q: NDArray[np.float64]
    """[state, action]; -inf for an illegal action."""
    values: NDArray[np.float64]
    """0 where the agent never stands. At γ 1, -inf where costs go on for ever."""
    optimal: NDArray[np.bool_]
    """[state, action]: whether the action is legal and as good as the best."""
    start_value: float
    converged: bool
    """False if the start's value diverges, or if values were still moving at the limit of work."""


class _Moves(NamedTuple):
    """A table as value iteration sees it. A move is `state * actions + action`."""

    legal: NDArray[np.bool_]
    reward: NDArray[np.float64]
    """[state, action]: the expected reward."""
    target: NDArray[np.uint32]
    onward: NDArray[np.float64]
    """[state, action, outcome]: its chance, or 0 if it ends the episode."""
    first: NDArray[np.int64]
    into: NDArray[np.int64]
    """`into[first[state] : first[state + 1]]` are the moves that can lead to `state`."""


def solve(table: Table, gamma: float, work_limit: int = WORK_LIMIT) -> Solution:
    """The optimal values of `table` under the discount `gamma`."""
    if not 0 <= gamma <= 1:
        raise InputError(f"The discount γ must be from 0 to 1, not {gamma}.")
    moves = _moves_of(table)
    stands = moves.legal.any(axis=1)
    happens = moves.legal[:, :, None] & (table.chance > 0)
    ends = (happens & (table.ending != GOES_ON)).any(axis=2)
    wins = (happens & (table.ending == REACHED_GOAL)).any(axis=2)

    free = _free_for_ever(moves)
    finite = _sure_to_stop(moves, ends, free) if gamma == 1 else np.ones_like(stands)
    worst = float(moves.reward.min(initial=0, where=moves.legal))
    values = np.where(free, 0, worst / max(1 - gamma, 1e-12))
    values[~finite] = -np.inf

    near = _leading_to(moves, moves.legal, wins.any(axis=1))
    order = np.concatenate([near, np.setdiff1d(np.flatnonzero(stands), near, assume_unique=True)])
    q = np.full(moves.legal.shape, -np.inf)
    settled = _iterate(moves, float(gamma), order[finite[order]], values, np.ones_like(stands), q, work_limit)

    best = q.max(axis=1, keepdims=True)
    start_value = float(values[table.starts] @ table.start_chance)
    optimal = moves.legal & (q >= best - TIE * np.abs(best))
    return Solution(q, np.where(stands, best[:, 0], 0), optimal, start_value, settled and start_value > -np.inf)


def _moves_of(table: Table) -> _Moves:
    legal = table.legal_moves()
    onward = table.chance * ((table.ending == GOES_ON) & legal[:, :, None])
    outcomes = np.flatnonzero(onward)
    first, order = group_by_state(table.target.ravel()[outcomes], len(legal))
    into = outcomes[order] // onward.shape[2]
    reward = (table.reward * table.chance).sum(axis=2)
    return _Moves(legal, reward, np.ascontiguousarray(table.target), onward, first, into)


def _free_for_ever(moves: _Moves) -> NDArray[np.bool_]:
    """The states that need never pay a cost, and so are worth 0 at least."""
    usable = moves.legal & (moves.reward >= 0)
    free: NDArray[np.bool_] = np.logical_or(usable.any(axis=1), ~moves.legal.any(axis=1))
    _spread_costs(moves, usable, free, np.empty(len(free), np.int64))
    return free


def _sure_to_stop(moves: _Moves, ends: NDArray[np.bool_], free: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The states from which some policy is certain to end the episode or to stop paying."""
    sure = np.ones_like(free)
    while True:
        usable = moves.legal & (sure[moves.target] | (moves.onward == 0)).all(axis=2)
        kept = np.zeros_like(free)
        kept[_leading_to(moves, usable, free | (ends & usable).any(axis=1))] = True
        if (kept == sure).all():
            return sure
        sure = kept


def _leading_to(moves: _Moves, usable: NDArray[np.bool_], sources: NDArray[np.bool_]) -> NDArray[np.int32]:
    """The states from which `usable` moves can lead to `sources`, nearest first."""
    origin = np.where(usable, np.arange(len(usable), dtype=np.int32)[:, None], NOWHERE)
    return breadth_first(moves.first, origin.take(moves.into), np.flatnonzero(sources))[0]


@kernel
def _spread_costs(moves: _Moves, usable: NDArray[np.bool_], free: NDArray[np.bool_], queue: NDArray[np.int64]) -> None:
    head = tail = 0
    for state in range(len(free)):
        if not free[state]:
            queue[tail] = state
            tail += 1
    while head < tail:
        for entry in range(moves.first[queue[head]], moves.first[queue[head] + 1]):
            state, action = divmod(moves.into[entry], usable.shape[1])
            usable[state, action] = False
            left = 0
            for other in range(usable.shape[1]):
                left += usable[state, other]
            if free[state] and not left:
                free[state] = False
                queue[tail] = state
                tail += 1
        head += 1


@kernel
def _iterate(
    moves: _Moves,
    gamma: float,
    order: NDArray[np.int64],
    values: NDArray[np.float64],
    stale: NDArray[np.bool_],
    q: NDArray[np.float64],
    work_left: int,
) -> bool:
    _, actions, outcomes = moves.target.shape
    for _ in range(_SWEEP_LIMIT):
        changed = False
        for state in order:
            if not stale[state]:
                continue
            stale[state] = False
            work_left -= actions * outcomes
            best = -np.inf
            for action in range(actions):
                if moves.legal[state, action]:
                    ahead = 0.0
                    for outcome in range(outcomes):
                        if moves.onward[state, action, outcome]:
                            ahead += moves.onward[state, action, outcome] * values[moves.target[state, action, outcome]]
                    value = moves.reward[state, action] + gamma * ahead
                    q[state, action] = value if abs(value) >= _FLOOR else 0.0
                    best = max(best, q[state, action])
            if best - values[state] > _SETTLED * abs(best):
                values[state] = best
                changed = True
                for entry in range(moves.first[state], moves.first[state + 1]):
                    stale[moves.into[entry] // actions] = True
        work_left -= len(order)
        if not changed or work_left < 0:
            return not changed
    return False
