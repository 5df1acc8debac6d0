"""Sets a pane against the exact solution."""

from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

from fabl.lab.picture import FINAL_IS_FRESH, POLICY_IS_WRONG
from fabl.learning.agent import Agent
from fabl.learning.defaults import resolve
from fabl.learning.learners import LEARNERS
from fabl.learning.route import greedy_route
from fabl.maze.model import START, Maze
from fabl.maze.paths import NOWHERE, distances, shortest_path
from fabl.maze.solve import solve
from fabl.maze.table import Table

# A page may not hold a thread for long. This is about half a second.
_WORK_LIMIT = 300_000_000


class Verdict(TypedDict):
    gamma: float
    solved: bool
    """False if the optimal values diverge or were not found in time; then nothing else here is to be trusted."""
    arrows: int
    wrong_arrows: int
    final_actions: int
    right_final_actions: int
    error: float | None
    """The root mean square of Q − Q*, for the learners that aim at Q*."""


def rewards_only_the_goal(maze: Maze) -> bool:
    """Whether the best route is simply a shortest one."""
    rules = maze.rules
    costs = rules.step_reward or (rules.hole_reward and maze.where("H").any()) or maze.where("C").any()
    return not (costs or maze.rewards or rules.slip) and rules.goal_reward > 0


def gamma_for(agent: Agent, maze: Maze) -> float:
    """A learner that has no γ is judged by Q-learning's default."""
    settings = agent.settings if "gamma" in agent.settings else resolve(LEARNERS["q-learning"], maze, {})
    return float(settings["gamma"])


class Truth:
    def __init__(self, maze: Maze, table: Table, gamma: float) -> None:
        self.gamma, self.solution = gamma, solve(table, gamma, _WORK_LIMIT)
        in_reach = distances(maze, maze.where(START)) != NOWHERE
        self._counted = np.isfinite(self.solution.q) & in_reach[:, None]
        if rewards_only_the_goal(maze):
            self.route = np.array(shortest_path(maze) or [], np.uint32)
        else:
            route = greedy_route(table, self.solution.q, np.inf, int(table.starts[0]))
            self.route = route.states[: 0 if route.fault or not self.solution.converged else None]

    def judge(self, agent: Agent, arrows: NDArray[np.uint8]) -> Verdict:
        """Also marks the wrong ones among `arrows`."""
        optimal = self.solution.optimal
        pointing = np.flatnonzero(arrows & 7)
        wrong = pointing[~optimal[pointing, (arrows[pointing] & 7) - 1]]
        if self.solution.converged:
            arrows[wrong] |= POLICY_IS_WRONG
        fresh = np.flatnonzero(arrows & FINAL_IS_FRESH)
        error = None
        if agent.learner.values == "return" and not agent.learner.on_policy and self._counted.any():
            gaps = agent.memory.q[self._counted] - self.solution.q[self._counted]
            error = float(np.sqrt(np.mean(np.clip(gaps, -1e100, 1e100) ** 2)))
        return {
            "gamma": self.gamma,
            "solved": self.solution.converged,
            "arrows": len(pointing),
            "wrong_arrows": len(wrong),
            "final_actions": len(fresh),
            "right_final_actions": int(optimal[fresh, agent.memory.final[fresh]].sum()),
            "error": error,
        }
