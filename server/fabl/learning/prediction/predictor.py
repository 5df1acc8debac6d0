"""What the learners that predict share: the policy that they are given, and their error against its exact values.

The exact values are only for measuring. No rule reads them.
"""

import math
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from fabl.learning.agent import EVERY_STATE, Agent, States
from fabl.learning.log import NO_ERROR
from fabl.learning.route import Route
from fabl.learning.settings import GAMMA, INITIAL_VALUE
from fabl.learning.state import FloatPerState, Int
from fabl.learning.values import ILLEGAL
from fabl.maze.model import Maze
from fabl.maze.prediction import POLICY_NAMES, PolicyName, prediction_of
from fabl.maze.table import Table
from fabl.runtime.compiling import jitable
from fabl.settings import Setting, Settings


class Exact(NamedTuple):
    values: FloatPerState
    """NaN where the agent never stands, and everywhere if they were not found."""
    states: Int
    """How many the error is taken over; 0 if one of them has no finite exact value."""


@jitable
def rms_error(agent: Any) -> float:
    """√ mean (V(s) − v_π(s))², over the states that are not terminal."""
    exact, total = agent.exact, 0.0
    if not exact.states[0]:
        return NO_ERROR
    for state in range(len(agent.v)):
        if not math.isnan(exact.values[state]):
            gap = agent.v[state] - exact.values[state]
            total += gap * gap
    return math.sqrt(total / exact.states[0])


class Predictor(Agent):
    """Its state has the fields `v`, `exact`, and `pi`, which holds π(action | state).

    The actions that a given policy takes have equal chances. So to follow π is to be greedy in it, with random ties.
    """

    def chances(self, states: States = EVERY_STATE) -> NDArray[np.float64]:
        return np.maximum(self.policy()[states], 0.0)

    def exact_values(self) -> NDArray[np.float64]:
        """[state], as in `Exact`. At γ 1 a value is infinite where rewards go on for ever."""
        values: NDArray[np.float64] = self.state.exact.values
        return values

    @property
    def error(self) -> float | None:
        if not self.state.exact.states[0]:
            return None
        gaps = (self.state.v - self.exact_values())[self.table.legal != 0]
        # Summed in order, so that it is the last episode's error to the last bit.
        return math.sqrt((gaps * gaps).cumsum()[-1] / len(gaps))

    def route(self, start: int | None = None) -> Route:
        return Route(self.table.starts[:1] if start is None else np.array([start], np.uint32), "unlearnt")

    def configure(self, settings: Settings) -> None:
        other_task = task_of(settings) != task_of(self.settings)
        super().configure(settings)
        if other_task:
            self._lay_walls()

    def _lay_walls(self) -> None:
        legal, exact = self.table.legal_moves(), self.state.exact
        stands = legal.any(axis=1)
        taken, values = prediction_of(self.table, *task_of(self.settings))
        self.state.pi[:] = np.where(legal, taken / np.maximum(taken.sum(axis=1, keepdims=True), 1), ILLEGAL)
        exact.values[:] = np.nan if values is None else np.where(stands, values, np.nan)
        exact.states[0] = stands.sum() * np.isfinite(exact.values[stands]).all()

    def _world(self, scripted: bool) -> Table:
        if scripted or self._shared_limit is not None or not self.settings.get(START_ANYWHERE.name):
            return self.table
        starts = np.flatnonzero(self.table.legal).astype(np.uint32)
        return self.table._replace(starts=starts, start_chance=np.full(len(starts), 1 / len(starts)))


def task_of(settings: Settings) -> tuple[PolicyName, float]:
    """Only the errors of learners with the same task can be compared."""
    return cast(PolicyName, settings[POLICY.name]), float(settings[GAMMA.name])


def may_miss_cells(settings: Settings) -> bool:
    """Whether its walks may never enter some of the cells that count in its error."""
    return settings[POLICY.name] != "random" and settings.get(START_ANYWHERE.name) is False


def painted_if_any(maze: Maze, _settings: Settings, _distance: int) -> Settings:
    return {POLICY.name: "painted"} if maze.policy else {}


POLICY = Setting(
    "policy",
    "Policy to predict",
    "It learns this policy's values, and never improves it. A cell with no painted arrow has the random policy.",
    "random",
    kind="choice",
    choices=POLICY_NAMES,
)
START_ANYWHERE = Setting(
    "start_anywhere",
    "Start anywhere",
    "Each episode begins in a random cell, so that it also learns the cells to which its policy never leads.",
    False,
    kind="switch",
)
STARTING_V = INITIAL_VALUE.but(0.0, help="Every V begins here.")
