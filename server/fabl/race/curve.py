"""A pane's learning curve. The first 1,024 episodes are kept singly, and later ones in ever wider bins."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fabl.learning.agent import Episodes
from fabl.maze.table import CUT_OFF, REACHED_GOAL
from fabl.runtime.compiling import quick_kernel

COLUMNS = (
    "last_episode",
    "episodes",
    "end_step",
    "end_time",
    "steps_least",
    "steps_sum",
    "steps_most",
    "reward_least",
    "reward_sum",
    "reward_most",
    "route_least",
    "route_sum",
    "route_most",
    "error_least",
    "error_sum",
    "error_most",
    "routes",
    "errors",
    "goals",
    "cut_off",
    "branches",
    "total_reward",
)
LAST_EPISODE, EPISODES, END_STEP, END_TIME = range(4)
_STEPS, _REWARD, _ROUTE, _ERROR = 4, 7, 10, 13
_ROUTES, _ERRORS, _GOALS, _CUT_OFF, _BRANCHES, _TOTAL = range(16, 22)

MILESTONES = ("goal", "route", "shortest")
"""A curve remembers when each of these first happened."""

# Each bin's last episode. After 1,024, each doubling of the episodes adds 256 bins, up to 3,584 in all.
_BIN_ENDS = np.concatenate([np.arange(1, 1025), *(np.arange(257, 513) << shift for shift in range(2, 12))])


class Milestone(NamedTuple):
    episode: int
    step: int
    time: int
    """On the race's clock."""


class Curve:
    """It reaches as far as the pane has ever run. Rewinding moves only `earned` and `open_bin`, which is filling."""

    def __init__(self) -> None:
        self._bins = np.zeros((len(_BIN_ENDS), len(COLUMNS)))
        self.open_bin = np.zeros(len(COLUMNS))
        self.earned = 0.0
        """The reward of all past episodes. Those that a change broke off are in no bin, but count here."""
        self.marks = np.zeros((len(MILESTONES), len(Milestone._fields)), np.int64)
        """A `Milestone` for each of `MILESTONES`, or zeros."""
        self.episodes = 0

    @property
    def rows(self) -> NDArray[np.float64]:
        return self._bins[: _BIN_ENDS.searchsorted(self.episodes) + 1 if self.episodes else 0]

    def rows_so_far(self) -> NDArray[np.float64]:
        """Without the future that a rewound pane has."""
        episodes = int(self.open_bin[LAST_EPISODE])
        return (
            np.vstack([self._bins[: _BIN_ENDS.searchsorted(episodes)], self.open_bin]) if episodes else self._bins[:0]
        )

    def first(self, name: str) -> Milestone | None:
        """When it passed one of `MILESTONES`. After a rewind, that may lie in the future."""
        episode, step, time = self.marks[MILESTONES.index(name)].tolist()
        return Milestone(episode, step, time) if episode else None

    def add(self, episodes: Episodes, time_ahead: int, shortest: int | None) -> None:
        """Take the episodes that follow `open_bin`. The race's clock is `time_ahead` of the pane's steps."""
        if len(episodes):
            facts = (self.episodes, self.earned, time_ahead, shortest or 0, REACHED_GOAL, CUT_OFF)
            _add(episodes, self.open_bin, self._bins, _BIN_ENDS, self.marks, *facts)
            self.earned = self.open_bin.item(_TOTAL)
            self.episodes = max(self.episodes, int(self.open_bin[LAST_EPISODE]))

    def drop_future(self) -> None:
        self.episodes = int(self.open_bin[LAST_EPISODE])
        self.rows[-1:] = self.open_bin
        self.marks[self.marks[:, 0] > self.episodes] = 0

    def step_at(self, episode: float, furthest_step: int) -> int:
        """The step at which that many episodes were done. A fraction lies inside an episode."""
        episodes = [0, *self.rows[:, LAST_EPISODE], self.episodes + 1]
        return round(float(np.interp(episode, episodes, [0, *self.rows[:, END_STEP], furthest_step])))


@quick_kernel
def _add(
    episodes: Episodes,
    open_bin: NDArray[np.float64],
    bins: NDArray[np.float64],
    bin_ends: NDArray[np.int64],
    marks: NDArray[np.int64],
    known: int,
    earned: float,
    time_ahead: int,
    shortest: int,
    goal_ending: int,
    cut_ending: int,
) -> None:
    index = 0
    for episode in episodes:
        number = int(open_bin[LAST_EPISODE]) + 1
        while bin_ends[index] < number:
            index += 1
        if index == 0 or bin_ends[index - 1] == number - 1:
            for column in range(len(open_bin)):
                open_bin[column] = 0.0
        route, error, goal = episode["route"], float(episode["error"]), episode["ending"] == goal_ending
        for column, value, earlier, known_now in (
            (_STEPS, float(episode["steps"]), open_bin[EPISODES], True),
            (_REWARD, float(episode["reward"]), open_bin[EPISODES], True),
            (_ROUTE, float(route), open_bin[_ROUTES], route > 0),
            (_ERROR, error, open_bin[_ERRORS], error >= 0),
        ):
            if known_now:
                open_bin[column] = min(open_bin[column], value) if earlier else value
                open_bin[column + 1] += value
                open_bin[column + 2] = max(open_bin[column + 2], value) if earlier else value
        open_bin[LAST_EPISODE], open_bin[END_STEP] = number, episode["end_step"]
        open_bin[END_TIME] = episode["end_step"] + time_ahead
        open_bin[EPISODES] += 1
        open_bin[_ROUTES] += route > 0
        open_bin[_ERRORS] += error >= 0
        open_bin[_GOALS] += goal
        open_bin[_CUT_OFF] += episode["ending"] == cut_ending
        open_bin[_BRANCHES] += episode["branch"]
        earned += episode["reward"]
        open_bin[_TOTAL] = earned
        if number > known:
            for column in range(len(open_bin)):
                bins[index, column] = open_bin[column]
            for mark, happened in enumerate((goal, route > 0, route == shortest)):
                if happened and marks[mark, 0] == 0:
                    marks[mark, 0], marks[mark, 1], marks[mark, 2] = number, open_bin[END_STEP], open_bin[END_TIME]
