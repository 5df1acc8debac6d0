"""BackTrack (Ueno and Matsuda): flag tied choices, and after a terminal state go back to a flag.

`Log.flags` has a column a state and one more, the head of a ring that links flagged states by age.
"""

import numpy as np
from numpy.typing import NDArray

from fabl.learning.choice import Behaviour, pick
from fabl.learning.log import AT, Log
from fabl.learning.state import ActionValues
from fabl.learning.values import actions_worth, best_value
from fabl.maze.table import FELL, REACHED_GOAL
from fabl.runtime.compiling import inlined, jitable, unsigned

ACTIONS_LEFT, OLDER, NEWER = range(3)
OLDEST_FIRST = 1


def no_flags(states: int) -> NDArray[np.uint32]:
    flags = np.zeros((3, states + 1), np.uint32)
    flags[OLDER:, states] = states
    return flags


@jitable
def flag_ties(flags: NDArray[np.uint32], q: ActionValues, margin: float, state: int, taken: int) -> None:
    """If actions tie here, replace the state's flag with those not taken, and make it the newest."""
    best = best_value(q, state)
    # The margin is a share of the best value, because values span hundreds of powers of ten.
    tied = actions_worth(q, state, best - margin * abs(best))
    if tied & (tied - unsigned(1)) == 0:
        return
    head = flags.shape[1] - 1
    if flags[ACTIONS_LEFT, state]:
        _lower(flags, state)
    newest = flags[OLDER, head]
    flags[ACTIONS_LEFT, state] = tied & ~(unsigned(1) << taken)
    flags[OLDER, state], flags[NEWER, state] = newest, head
    flags[NEWER, newest] = flags[OLDER, head] = state


@jitable
def may_return(log: Log, how: Behaviour) -> bool:
    """Whether the next episode begins at a flag."""
    head, terminal = log.flags.shape[1] - 1, REACHED_GOAL <= log.counts[AT.ending] <= FELL
    allowed = how.backtrack != 0 and log.counts[AT.returns] < how.backtrack_limit
    return bool(terminal and allowed and log.flags[OLDER, head] != head)


@inlined
def is_at_flag(log: Log) -> bool:
    """Whether the agent has just returned to a flag, and has yet to leave it."""
    return bool(log.counts[AT.branch] and log.counts[AT.steps] == log.counts[AT.episode_start])


@jitable
def next_flag(flags: NDArray[np.uint32], order: int) -> int:
    return unsigned(flags[NEWER if order == OLDEST_FIRST else OLDER, flags.shape[1] - 1])


@jitable
def take_from_flag(log: Log, state: int, bits: int) -> int:
    left = unsigned(log.flags[ACTIONS_LEFT, state])
    action = pick(left, bits)
    log.flags[ACTIONS_LEFT, state] = left & ~(unsigned(1) << action)
    if log.flags[ACTIONS_LEFT, state] == 0:
        _lower(log.flags, state)
    log.counts[AT.returns] += 1
    return action


@jitable
def drop_flags(log: Log) -> None:
    head = log.flags.shape[1] - 1
    while log.flags[OLDER, head] != head:
        _lower(log.flags, log.flags[OLDER, head])
    log.counts[AT.returns] = 0


@jitable
def _lower(flags: NDArray[np.uint32], state: int) -> None:
    older, newer = flags[OLDER, state], flags[NEWER, state]
    flags[NEWER, older], flags[OLDER, newer] = newer, older
    flags[ACTIONS_LEFT, state] = 0
