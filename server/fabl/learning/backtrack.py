"""BackTrack (Ueno and Matsuda): flag tied choices, and after a terminal state go back to a flag.

`Memory.flags` has a column a state and one more, the head of a ring that links flagged states by age.
"""

import numpy as np
from numpy.typing import NDArray

from fabl.learning.choice import pick
from fabl.learning.memory import RETURNS, Memory, Params
from fabl.learning.values import actions_from, best_value
from fabl.runtime.compiling import jitable, unsigned

ACTIONS_LEFT, OLDER, NEWER = range(3)
OLDEST_FIRST = 1


def no_flags(states: int) -> NDArray[np.uint32]:
    flags = np.zeros((3, states + 1), np.uint32)
    flags[OLDER:, states] = states
    return flags


@jitable
def flag_ties(m: Memory, p: Params, state: int, taken: int) -> None:
    """If actions tie here, replace the state's flag with those not taken, and make it the newest."""
    best = best_value(m, state)
    # The margin is a share of the best value, because values span hundreds of powers of ten.
    tied = actions_from(m, state, best - p.backtrack_margin * abs(best))
    if tied & (tied - unsigned(1)) == 0:
        return
    flags, head = m.flags, m.flags.shape[1] - 1
    if flags[ACTIONS_LEFT, state]:
        _lower(flags, state)
    newest = flags[OLDER, head]
    flags[ACTIONS_LEFT, state] = tied & ~(unsigned(1) << taken)
    flags[OLDER, state], flags[NEWER, state] = newest, head
    flags[NEWER, newest] = flags[OLDER, head] = state


@jitable
def may_return(m: Memory, p: Params) -> bool:
    head = m.flags.shape[1] - 1
    return bool(m.counts[RETURNS] < p.backtrack_limit and m.flags[OLDER, head] != head)


@jitable
def next_flag(m: Memory, p: Params) -> int:
    return unsigned(m.flags[NEWER if p.backtrack_order == OLDEST_FIRST else OLDER, m.flags.shape[1] - 1])


@jitable
def take_from_flag(m: Memory, state: int, bits: int) -> int:
    left = unsigned(m.flags[ACTIONS_LEFT, state])
    action = pick(left, bits)
    m.flags[ACTIONS_LEFT, state] = left & ~(unsigned(1) << action)
    if m.flags[ACTIONS_LEFT, state] == 0:
        _lower(m.flags, state)
    m.counts[RETURNS] += 1
    return action


@jitable
def drop_flags(m: Memory) -> None:
    head = m.flags.shape[1] - 1
    while m.flags[OLDER, head] != head:
        _lower(m.flags, m.flags[OLDER, head])
    m.counts[RETURNS] = 0


@jitable
def _lower(flags: NDArray[np.uint32], state: int) -> None:
    older, newer = flags[OLDER, state], flags[NEWER, state]
    flags[NEWER, older], flags[OLDER, newer] = newer, older
    flags[ACTIONS_LEFT, state] = 0
