"""Compares a pane with the exact solution."""

from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

from fabl.lab.views.picture import FINAL_IS_FRESH, POLICY_IS_WRONG
from fabl.learning.agent import Agent
from fabl.learning.prediction.predictor import Predictor
from fabl.learning.route import greedy_route
from fabl.maze.features import entrances
from fabl.maze.paths import Paths
from fabl.maze.table import Table
from fabl.race.judge import Judge


class Accuracy(TypedDict):
    gamma: float
    solved: bool
    """False if the optimal values diverge or were not found in time; then nothing else here is to be trusted."""
    arrows: int
    wrong_arrows: int
    final_actions: int
    right_final_actions: int
    error: float | None
    """The root mean square of Q − Q*, for the learners that aim at Q*."""


class LargestError(TypedDict):
    cell: int
    error: float


def largest_error(agent: Predictor) -> LargestError | None:
    """None if the exact values are not known, or if it has them."""
    gaps = np.nan_to_num(np.abs(agent.state.v - agent.exact_values()))
    cell = int(gaps.argmax())
    return {"cell": cell, "error": gaps.item(cell)} if agent.error and not agent.settled else None


class Truth:
    def __init__(self, judge: Judge, table: Table, gamma: float) -> None:
        self.gamma, self.solution = gamma, judge.solution(gamma)
        paths = Paths(table)
        # No arrow is drawn there.
        self._portals = entrances(judge.maze)
        self._counted = np.isfinite(self.solution.q) & paths.in_reach[:, None]
        if judge.by_route:
            self.route = np.array(paths.shortest() or [], np.uint32)
        else:
            route = greedy_route(table, self.solution.q, np.inf, int(table.starts[0]))
            meaningful = judge.shows_routes and self.solution.converged and not route.fault
            self.route = route.states if meaningful else route.states[:0]

    def judge(self, agent: Agent, arrows: NDArray[np.uint8]) -> Accuracy:
        """Also marks the wrong ones among `arrows`."""
        optimal = self.solution.optimal
        arrows[self._portals] = 0
        pointing = np.flatnonzero(arrows & 7)
        wrong = pointing[~optimal[pointing, (arrows[pointing] & 7) - 1]]
        if self.solution.converged:
            arrows[wrong] |= POLICY_IS_WRONG
        fresh = np.flatnonzero(arrows & FINAL_IS_FRESH)
        error = None
        if agent.learner.values == "return" and not agent.learner.on_policy and self._counted.any():
            gaps = agent.values()[self._counted] - self.solution.q[self._counted]
            error = float(np.sqrt(np.mean(np.clip(gaps, -1e100, 1e100) ** 2)))
        return {
            "gamma": self.gamma,
            "solved": self.solution.converged,
            "arrows": len(pointing),
            "wrong_arrows": len(wrong),
            "final_actions": len(fresh),
            "right_final_actions": int(optimal[fresh, agent.log.final_action[fresh]].sum()),
            "error": error,
        }
