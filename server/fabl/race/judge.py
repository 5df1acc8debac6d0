"""How learners are judged in one maze. Races, lessons, experiments and commands all ask here."""

import math
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from fabl.learning.agent import Agent
from fabl.learning.catalogue import LEARNERS
from fabl.learning.defaults import resolve
from fabl.maze.model import CLIFF, HOLE, Maze
from fabl.maze.policy import FULL_WORK, Score, evaluate, greedy_policy, policy_of
from fabl.maze.solve import PAGE_WORK, TIE, Solution, solve
from fabl.maze.table import GOES_ON, Table

_GAMMA_OF_ENDLESS_REWARDS = 0.99
# A rarer move would hardly ever be seen in the longest race, so a policy that needs one to get on counts as stuck.
_LEAST_CHANCE = 1e-9


def has_other_rewards(maze: Maze) -> bool:
    """Whether anything but a goal pays or costs."""
    rules = maze.rules
    costly = (CLIFF, HOLE) if rules.hole_reward else (CLIFF,)
    painted = maze.rewards or maze.noise or any(reward for _, (_, reward) in maze.portals)
    return bool(rules.step_reward or rules.bump_reward or painted or maze.where(*costly).any())


def rewards_only_the_goal(maze: Maze) -> bool:
    """Whether the best route is simply a shortest one."""
    rules = maze.rules
    return not (has_other_rewards(maze) or rules.slip or rules.endless) and rules.goal_reward > 0


def about_equal(value: float, other: float) -> bool:
    """Whether two returns differ by no more than rounding."""
    return math.isclose(value, other, rel_tol=TIE)


class Judge:
    def __init__(self, maze: Maze, table: Table) -> None:
        self.maze, self._table = maze, table
        self.by_route = rewards_only_the_goal(maze)
        """Elsewhere a route says too little, and learners are judged by their policy's return."""
        self.slips = maze.rules.slip > 0
        self.endless = maze.rules.endless
        self.shows_routes = maze.rules.slip < 0.5 and not self.endless
        """A route is traced without slipping, so it says nothing unless most moves go as they were meant."""

        @lru_cache(8)
        def score(policy: bytes, gamma: float, work_limit: int, weights: bytes = b"") -> Score | None:
            rows = np.frombuffer(weights).reshape(-1, table.target.shape[1]).copy()
            found = evaluate(table, np.frombuffer(policy, np.uint8).copy(), gamma, work_limit, rows)
            return found and found._replace(value=_without_rounding_error(found.value, gamma, maze))

        @lru_cache(5)
        def solution(gamma: float) -> Solution:
            return solve(table, gamma, PAGE_WORK)

        self._score, self.solution = score, solution

    @cached_property
    def gamma(self) -> float:
        """The one discount at which all are judged, whatever their own. It is 1 where each step costs already."""
        maze, table = self.maze, self._table
        stated = any("gamma" in maze.settings.get(name, {}) for name in ("all", "q-learning"))
        gamma = float(resolve(LEARNERS["q-learning"], maze, {})["gamma"])
        if maze.rules.step_reward < 0 and not stated:
            gamma = 1.0
        if gamma == 1 and (self.endless or ((table.reward > 0) & (table.ending == GOES_ON))[table.legal != 0].any()):
            return _GAMMA_OF_ENDLESS_REWARDS
        return gamma

    @property
    def best(self) -> float | None:
        """The highest return that any policy has, unless that was not found."""
        return self.best_at(self.gamma)

    def best_at(self, gamma: float) -> float | None:
        solution = self.solution(gamma)
        return _without_rounding_error(solution.start_value, gamma, self.maze) if solution.converged else None

    def score(self, agent: Agent, work_limit: int = FULL_WORK) -> Score | None:
        """Of its policy, which is greedy unless it learns chances.

        None where routes decide, if it only predicts, or if it roams over too many cells.
        """
        if self.by_route or agent.learner.predicts:
            return None
        if not agent.learner.rule.has_preferences:
            return self.greedy_score(agent, work_limit)
        # Its chances take long to work out in a huge maze, and it roams as far as a random walk does.
        if not self._score(self._table.legal.astype(np.uint8).tobytes(), self.gamma, work_limit):
            return None
        chances = agent.chances()
        assert chances is not None
        return self._score(policy_of(chances >= _LEAST_CHANCE).tobytes(), self.gamma, work_limit, chances.tobytes())

    def greedy_score(self, agent: Agent, work_limit: int = FULL_WORK) -> Score | None:
        return self._score(greedy_policy(agent.policy()).tobytes(), self.gamma, work_limit)

    def rescore(self, score: Score, gamma: float) -> Score | None:
        """The same policy under another discount."""
        return self._score(score.policy.tobytes(), gamma, FULL_WORK, score.weights.tobytes())

    def is_optimal(self, score: Score, gamma: float | None = None) -> bool:
        best = self.best_at(self.gamma if gamma is None else gamma)
        return best is not None and about_equal(score.value, best)

    def mistakes(self, score: Score) -> NDArray[np.int32]:
        """The cells on the policy's way where it can take a move that is not optimal."""
        optimal = policy_of(self.solution(self.gamma).optimal[score.states])
        wrong: NDArray[np.bool_] = score.policy[score.states] & ~optimal != 0
        return score.states[wrong]


def _without_rounding_error(value: float, gamma: float, maze: Maze) -> float:
    """Ten steps at 0.1 and a goal of 1 come to 0, and not to 1e-16."""
    return 0.0 if gamma == 1 and abs(value) < TIE * abs(maze.rules.step_reward) else value
