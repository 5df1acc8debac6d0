"""What a policy achieves, worked out exactly.

A policy is a bit for each action that it takes in each state, with equal chances unless it has weights. Its states are
eliminated one by one, the furthest first, as in Grassmann, Taksar and Heyman's method. Chances are never subtracted, so
a policy that seldom or never ends an episode is solved as well as any other.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fabl.maze.table import GOES_ON, REACHED_GOAL, Table
from fabl.runtime.compiling import jitable, kernel, quick_kernel

Policy = NDArray[np.uint8]
Weights = NDArray[np.float64]
"""[state, action]: a policy's chances are in proportion to these. With no rows, they are equal."""
EQUAL: Weights = np.empty((0, 4))

# In multiplications: a few milliseconds for the frames of a running race, and about a tenth of a second otherwise.
BRIEF_WORK, FULL_WORK = 4_000_000, 200_000_000
_MOST_ENTRIES = 4_000_000
# What it costs to find a state and write its row, in multiplications.
_WORK_A_STATE = 200
# What each state gathers beside its chances of leading to its neighbours. Discounting counts as a chance of ending.
_TO_START, _WINS, _LOSES, _REWARD, _STEPS, _TOTALS = range(6)


class Score(NamedTuple):
    success: float
    """The chance of reaching a goal, with no limit on steps."""
    value: float
    """The expected discounted return. At γ 1 it is infinite if rewards can go on for ever."""
    steps: float
    """The mean length of an episode; infinite if one can go on for ever."""
    states: NDArray[np.int32]
    """Those in which it can stand."""
    policy: Policy
    weights: Weights


class _Numbering(NamedTuple):
    states: NDArray[np.int32]
    place: NDArray[np.int32]
    width: int


def greedy_policy(q: NDArray[np.float64]) -> Policy:
    """Every legal action that has its state's best value."""
    policy = np.empty(len(q), np.uint8)
    _mark_best(q, policy)
    return policy


def policy_of(taken: NDArray[np.bool_]) -> Policy:
    """From a flag for each state and action."""
    return np.packbits(taken, axis=1, bitorder="little").ravel()


def evaluate(table: Table, policy: Policy, gamma: float, work_limit: int, weights: Weights = EQUAL) -> Score | None:
    """None if it would take more than `work_limit` multiplications."""
    size = len(policy)
    order, place = np.empty(size, np.int32), np.full(size, -1, np.int32)
    count, _ = _search(table, policy, np.ones(size, np.bool_), False, order, place, work_limit)
    if not count or not (numbering := _numbered(table, place >= 0, work_limit)):
        return None
    plain = _totals(table, policy, weights, numbering, 1.0)[0].tolist()
    discounted = plain if gamma == 1 else _totals(table, policy, weights, numbering, gamma)[0].tolist()
    return Score(plain[_WINS], discounted[_REWARD], plain[_STEPS], numbering.states, policy, weights)


def state_values(table: Table, policy: Policy, gamma: float, work_limit: int) -> NDArray[np.float64] | None:
    """The expected return from every state, and 0 where the agent never stands. None as for `evaluate`.

    At γ 1 it is not finite where rewards can go on for ever.
    """
    if not (numbering := _numbered(table, table.legal != 0, work_limit)):
        return None
    values = np.zeros(len(policy))
    values[numbering.states] = _totals(table, policy, EQUAL, numbering, gamma)[:, _REWARD]
    return values


def may_never_end(table: Table, policy: Policy) -> NDArray[np.bool_]:
    """The states from which an episode can go on for ever. All of them, if that is too much work to find."""
    steps = state_values(table._replace(reward=np.ones_like(table.reward)), policy, 1.0, FULL_WORK)
    return np.ones(len(policy), np.bool_) if steps is None else ~np.isfinite(steps)


def _numbered(table: Table, wanted: NDArray[np.bool_], work_limit: int) -> _Numbering | None:
    """As if every move were taken, so that states that touch lie close together even on a one-way loop."""
    order, place = np.empty(len(wanted), np.int32), np.full(len(wanted), -1, np.int32)
    count, width = _search(table, np.full(len(wanted), 255, np.uint8), wanted, True, order, place, work_limit)
    if not count or count * width * width > work_limit or count * (2 * width + 1) > _MOST_ENTRIES:
        return None
    return _Numbering(order[:count].copy(), place, width)


def _totals(table: Table, policy: Policy, weights: Weights, numbering: _Numbering, gamma: float) -> NDArray[np.float64]:
    states, place, width = numbering
    totals = np.zeros((len(states), _TOTALS))
    _eliminate(table, policy, weights, states, place, float(gamma), np.zeros((len(states), 2 * width + 1)), totals)
    return totals


@quick_kernel
def _mark_best(q: NDArray[np.float64], policy: Policy) -> None:
    for state in range(len(q)):
        best, mask = -np.inf, 0
        for action in range(q.shape[1]):
            if q[state, action] > best:
                best, mask = q[state, action], 1 << action
            elif q[state, action] == best and best > -np.inf:
                mask |= 1 << action
        policy[state] = mask


@kernel
def _search(
    t: Table,
    policy: Policy,
    allowed: NDArray[np.bool_],
    all_allowed: bool,
    order: NDArray[np.int32],
    place: NDArray[np.int32],
    work: int,
) -> tuple[int, int]:
    """Numbers the states in reach, breadth first, and then with `all_allowed` the others.

    Returns their count, and the most by which a move changes the number, but for moves to the start. The count is
    0 if they are so many, or spread so wide, that to eliminate them would take more than `work`.
    """
    order[0], place[t.starts[0]] = t.starts[0], 0
    head, count, width, other = 0, 1, 0, 0
    while head < count:
        if count * (_WORK_A_STATE + (count - head) ** 2) > work:
            return 0, 0
        state = order[head]
        for action in range(t.target.shape[1]):
            for outcome in range(t.target.shape[2] if policy[state] >> action & 1 else 0):
                target = t.target[state, action, outcome]
                if t.chance[state, action, outcome] and t.ending[state, action, outcome] == GOES_ON and allowed[target]:
                    if place[target] < 0:
                        order[count], place[target] = target, count
                        count += 1
                    if place[target]:
                        width = max(width, abs(int(place[target]) - head))
        head += 1
        while all_allowed and head == count and other < len(allowed):
            if allowed[other] and place[other] < 0:
                order[count], place[other] = other, count
                count += 1
            other += 1
    return count, width


@kernel
def _eliminate(
    t: Table,
    policy: Policy,
    weights: Weights,
    states: NDArray[np.int32],
    place: NDArray[np.int32],
    gamma: float,
    band: NDArray[np.float64],
    totals: NDArray[np.float64],
) -> None:
    """Leaves the start's totals in row 0, and each state's return in its own row.

    `band[row, other - row + width]` is the chance of going from row to other.
    """
    width = band.shape[1] // 2
    for row in range(len(states)):
        state, all_weight = states[row], 0.0
        for action in range(t.target.shape[1]):
            all_weight += _weight(policy, weights, state, action)
        totals[row, _STEPS] = 1.0
        for action in range(t.target.shape[1]):
            weight = _weight(policy, weights, state, action)
            for outcome in range(t.target.shape[2] if weight else 0):
                chance = t.chance[state, action, outcome] * weight / all_weight
                ending = t.ending[state, action, outcome]
                totals[row, _REWARD] += chance * t.reward[state, action, outcome]
                if ending != GOES_ON:
                    totals[row, _WINS if ending == REACHED_GOAL else _LOSES] += chance
                elif chance:
                    other = int(place[t.target[state, action, outcome]])
                    totals[row, _LOSES] += chance * (1 - gamma)
                    if other:
                        band[row, other - row + width] += chance * gamma
                    elif row:
                        totals[row, _TO_START] += chance * gamma

    for row in range(len(states) - 1, -1, -1):
        near = max(0, min(width, row - 1))
        onward = band[row, width - near : width]
        leaves = totals[row, _WINS] + totals[row, _LOSES] + (totals[row, _TO_START] if row else 0.0)
        for index in range(near):
            leaves += onward[index]
        if leaves:
            for index in range(near):
                onward[index] /= leaves
            for total in range(_TOTALS):
                totals[row, total] /= leaves
        else:  # it comes back here for ever, and earns the same on each round
            totals[row, _LOSES], totals[row, _STEPS] = 1.0, np.inf
            totals[row, _REWARD] *= np.inf if totals[row, _REWARD] else 0.0
        for earlier in range(max(0, row - width), row):
            chance = band[earlier, row - earlier + width]
            if chance:
                into = band[earlier, row - near - earlier + width :]
                for index in range(near):
                    into[index] += chance * onward[index]
                for total in range(_TOTALS):
                    totals[earlier, total] += chance * totals[row, total]
    _substitute(band, totals)


@jitable
def _weight(policy: Policy, weights: Weights, state: int, action: int) -> float:
    if not policy[state] >> action & 1:
        return 0.0
    return float(weights[state, action]) if len(weights) else 1.0


@jitable
def _substitute(band: NDArray[np.float64], totals: NDArray[np.float64]) -> None:
    """After elimination, each state leads only to the start and to states before it."""
    width, start_value = band.shape[1] // 2, totals[0, _REWARD]
    for row in range(1, len(totals)):
        if totals[row, _TO_START]:
            totals[row, _REWARD] += totals[row, _TO_START] * start_value
        for earlier in range(max(1, row - width), row):
            chance = band[row, earlier - row + width]
            if chance:
                totals[row, _REWARD] += chance * totals[earlier, _REWARD]
