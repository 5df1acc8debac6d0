"""The arrays and numbers that the loop and the rules work on. In kernels, `m` is a Memory and `p` a Params."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fabl.maze.table import CUT_OFF

# Slots of `Memory.counts`.
(
    STEPS,
    EPISODES,  # finished ones
    STATE,
    ENDING,  # how the last step left its episode
    EPISODE_START,  # STEPS when the episode began
    BRANCH,  # whether it began at a BackTrack flag
    RETURNS,  # returns to flags since the last restart
    LUCK_SHIFT,  # added to STEPS to index the world's streams, so that agents on one walk slip alike
    WAITING,  # whether the last step's update still waits for the next action
    WAITING_STATE,
    WAITING_ACTION,
    TAPE_USED,
    REWARDS_USED,
    UPDATES,
    NOTES,
    GOALS,
    FALLS,
    LAST_GOAL_STEP,
    LAST_ENDING,  # of the last finished episode
    LAST_ROUTE,  # the greedy route's length or fault after it
    ROUTE_SINCE,  # EPISODES when LAST_ROUTE last changed
    COUNT_SLOTS,
) = range(22)

# Slots of `Memory.amounts`. The last two are for a rule to use as it likes.
EPISODE_REWARD, WAITING_REWARD, EPSILON_LEFT, FIRST_OWN_AMOUNT, SECOND_OWN_AMOUNT, AMOUNT_SLOTS = range(6)

# An ENDING of the loop's own: no episode has begun, or the last was abandoned.
NOT_BEGUN = CUT_OFF + 1

# A power of two. Step n is at n % TRAIL_LENGTH: the cell that it left, times 2, plus 1 for an ε move.
TRAIL_LENGTH = 64

# The columns of `Memory.notes`: one update of the watched state. `x` and `y` are terms of the rule's formula.
NOTE_FIELDS = ("step", "action", "formula", "old", "new", "alpha", "gamma", "x", "y")

EPISODE = np.dtype(
    [
        ("steps", np.int32),
        ("end_step", np.int32),
        ("reward", np.float64),
        ("route", np.int32),
        ("ending", np.uint8),
        ("branch", np.bool_),
    ],
    align=True,
)


class Memory(NamedTuple):
    q: NDArray[np.float64]
    """[state, action]. Illegal actions hold -inf, so a maximum needs no mask."""
    visits: NDArray[np.uint32]
    final_action: NDArray[np.uint8]
    """The action taken on the last visit."""
    last_visit: NDArray[np.uint32]
    """The number of the step that last left each state, counted from 1; 0 for never."""
    trail: NDArray[np.uint32]
    counts: NDArray[np.int64]
    amounts: NDArray[np.float64]
    flags: NDArray[np.uint32]
    """BackTrack's flags; see backtrack.py."""
    ints: NDArray[np.int32]
    """[row, state * actions + action], zeroed. As many rows as the rule asks for, to use as it likes."""
    reals: NDArray[np.float64]
    marks: NDArray[np.int32]
    """[row, state], zeroed. As `ints`, for what a rule keeps about states."""
    tallies: NDArray[np.int64]
    """A few counters of the rule's own, zeroed."""
    tape: NDArray[np.uint32]
    """A rule may append one entry a step. Each episode begins with it empty."""
    rewards: NDArray[np.float64]
    """A second tape."""
    notes: NDArray[np.float64]
    """A ring of the watched state's latest updates."""


class Params(NamedTuple):
    """Settings under their own names, with neutral values for those that a learner lacks. A choice is its index."""

    choice_key: int
    slip_key: int
    start_key: int
    planning_key: int
    watched: int = -1
    alpha: float = 1.0
    gamma: float = 1.0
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
    first_visit: int = 0
    lambda_: float = 0.0
    traces: int = 0
    planning_steps: int = 0
    recheck: int = 0
    evaluation_sweeps: int = 0
