"""What the loop records, whichever learner it runs. Views read it, and so may a rule."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fabl.chance import draw
from fabl.maze.table import CUT_OFF
from fabl.runtime.compiling import inlined


class Progress(NamedTuple):
    steps: int
    episodes: int
    """Finished ones."""
    state: int
    ending: int
    """How the last step left its episode."""
    episode_start: int
    """`steps` when the episode began."""
    branch: int
    """Whether it began at a BackTrack flag."""
    returns: int
    """Returns to flags since the last restart."""
    luck_shift: int
    """Added to `steps` to pick the world's random numbers, so that agents on one walk slip alike."""
    waiting: int
    """Whether the last step's update still waits for the next action."""
    waiting_state: int
    waiting_action: int
    trajectory_steps: int
    trajectory_rewards: int
    updates: int
    notes: int
    goals: int
    falls: int
    last_goal_step: int
    last_ending: int
    """Of the last finished episode."""
    last_route: int
    """The greedy route's length or fault after it."""
    route_since: int
    """`episodes` when `last_route` last changed."""


AT = Progress._make(range(len(Progress._fields)))
"""Where `Log.counts` holds each field of `Progress`."""

AMOUNTS = EPISODE_REWARD, WAITING_REWARD, EPSILON_LEFT = range(3)

# An ending of the loop's own: no episode has begun, or the last was abandoned.
NOT_BEGUN = CUT_OFF + 1

# A power of two. Step n is at n % TRAIL_LENGTH: the cell that it left, times 2, plus 1 for an ε move.
TRAIL_LENGTH = 64

# A note is one update of the watched state: these numbers, and then the terms of its formula.
NOTE_FIELDS = ("step", "action", "formula", "old", "new")
MOST_TERMS = 6

DRAWS_A_STEP = 500

# An episode's error, where the learner predicts nothing or the exact values are not known.
NO_ERROR = -1.0

EPISODE = np.dtype(
    [
        ("steps", np.int32),
        ("end_step", np.int32),
        ("reward", np.float64),
        ("error", np.float64),
        ("route", np.int32),
        ("ending", np.uint8),
        ("branch", np.bool_),
    ],
    align=True,
)


class Log(NamedTuple):
    counts: NDArray[np.int64]
    amounts: NDArray[np.float64]
    visits: NDArray[np.uint32]
    final_action: NDArray[np.uint8]
    """For each state, the action taken on the last visit."""
    last_visit: NDArray[np.uint32]
    """The number of the step that last left each state, counted from 1; 0 for never."""
    trail: NDArray[np.uint32]
    flags: NDArray[np.uint32]
    """BackTrack's flags; see backtrack.py."""
    trajectory: NDArray[np.uint32]
    """The steps of this episode, if the rule asks for them; see trajectory.py."""
    rewards: NDArray[np.float64]
    notes: NDArray[np.float64]
    """The latest updates of the `watched` state, in a ring."""
    watched: int
    random_key: int


@inlined
def steps_taken(log: Log) -> int:
    return int(log.counts[AT.steps])


@inlined
def steps_in_episode(log: Log) -> int:
    return int(log.counts[AT.steps] - log.counts[AT.episode_start])


@inlined
def decayed(log: Log, epsilon: float) -> float:
    """ε as it is in this episode."""
    return epsilon * float(log.amounts[EPSILON_LEFT])


@inlined
def random_bits(log: Log, turn: int = 0) -> int:
    """64 random bits for a rule, decided by the seed, the step and `turn`, which is below `DRAWS_A_STEP`."""
    return draw(log.random_key, steps_taken(log) * DRAWS_A_STEP + turn)
