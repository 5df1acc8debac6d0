"""Runs trials in one maze, and keeps what experiments measure of each."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from fabl.errors import InputError
from fabl.experiments.plans import Plan
from fabl.experiments.statistics import finite
from fabl.learning.agent import Agent, Episodes, joined, new_agent
from fabl.learning.learner import Learner
from fabl.learning.prediction.predictor import Predictor
from fabl.maze.model import Maze
from fabl.maze.paths import NOWHERE, Paths
from fabl.maze.solve import TIE
from fabl.maze.table import CUT_OFF, REACHED_GOAL, table_of
from fabl.race.judge import Judge
from fabl.race.running import run_episodes
from fabl.race.trials import why_no_error
from fabl.runtime.job import Job
from fabl.settings import Settings


@dataclass(frozen=True)
class TrialResult:
    """One trial. What it never achieved is infinite."""

    seed: int
    episodes: int
    steps: int
    updates: int
    goals: int
    cut_off: int
    """Episodes that reached the step limit."""
    stopped: bool
    """Whether it used up the budget of steps before its last episode."""
    settled: bool
    """Whether it ended early with nothing left to learn, as only a planner that does not walk can."""
    episodes_to_route: float
    steps_to_route: float
    final_route: float
    mean_return: float
    """Undiscounted, over all its episodes. A stopped trial has none, nor has a planner that does not walk."""
    success: float
    policy_return: float
    """These two are the last policy's, and NaN where the judge gives no score. A task with no end has no success."""
    final_error: float
    mean_error: float
    """Over all its episodes; a stopped trial has none. Both errors are NaN unless the learner predicts."""

    def plain(self) -> dict[str, object]:
        unused = ("final_error", "mean_error") * math.isnan(self.final_error)
        return {name: finite(value) for name, value in vars(self).items() if name not in unused}


class Testbed:
    """What all trials in one maze share."""

    def __init__(self, maze: Maze) -> None:
        self.maze, self.table = maze, table_of(maze)
        self._distance = Paths(self.table).goal_distances()
        self.judge = Judge(maze, self.table)
        steps = int(self._distance[self.table.starts[0]])
        self.shortest = None if steps == NOWHERE else steps

    def hit_rate(self, agent: Agent) -> float:
        """The share of the cells visited so far whose final action lies on a shortest path to a goal."""
        visited: NDArray[np.intp] = np.flatnonzero(agent.log.visits)
        onward = self.table.target[visited, agent.log.final_action[visited], 0]
        return float(np.mean(self._distance[onward] == self._distance[visited] - 1))


def run_trial(
    plan: Plan,
    testbed: Testbed,
    learner: Learner,
    settings: Settings,
    seed: int,
    job: Job,
    after_first: Callable[[Agent], object] | None = None,
) -> tuple[TrialResult, Episodes]:
    """`settings` are complete. `after_first` sees the agent when its first episode ends, or the budget does."""
    agent = new_agent(testbed.table, learner, settings, seed)
    if learner.predicts and agent.error is None:
        raise InputError(why_no_error(float(settings["gamma"])))
    run_until = partial(run_episodes, agent, steps=plan.budget, until_settled=True, job=job)
    if after_first:
        first = run_until(1)
        after_first(agent)
        episodes = joined([first, run_until(plan.episodes)])
    else:
        episodes = run_until(plan.episodes)

    routed = np.flatnonzero(episodes["route"] > 0)
    stopped = len(episodes) < plan.episodes and not agent.settled
    # If it was stopped during an episode, it has learnt more than its last record says.
    route = agent.route().steps or 0 if stopped else int(episodes["route"][-1])
    score = testbed.judge.score(agent)
    final_error, mean_error = _errors(agent, episodes, plan.episodes, stopped)
    outcome = TrialResult(
        seed=seed,
        episodes=len(episodes),
        steps=agent.steps,
        updates=agent.updates,
        goals=int(np.count_nonzero(episodes["ending"] == REACHED_GOAL)),
        cut_off=int(np.count_nonzero(episodes["ending"] == CUT_OFF)),
        stopped=stopped,
        settled=agent.settled,
        episodes_to_route=int(routed[0]) + 1 if len(routed) else math.inf,
        steps_to_route=int(episodes["end_step"][routed[0]]) if len(routed) else math.inf,
        final_route=route if route > 0 else math.inf,
        mean_return=float(episodes["reward"].sum()) / len(episodes) if learner.walks and not stopped else -math.inf,
        success=_rounded(score.success) if score and not testbed.judge.endless else math.nan,
        policy_return=_rounded(score.value) if score else math.nan,
        final_error=final_error,
        mean_error=mean_error,
    )
    return outcome, episodes


def _errors(agent: Agent, episodes: Episodes, planned: int, stopped: bool) -> tuple[float, float]:
    """The last one, and the mean. A planner that has settled keeps its last error for the sweeps that are left."""
    if not isinstance(agent, Predictor) or (last := agent.error) is None:
        return math.nan, math.nan
    mean = math.inf if stopped else (math.fsum(episodes["error"].tolist()) + last * (planned - len(episodes))) / planned
    # Or rounding would choose a winner among learners that have the exact values.
    exact = last < TIE * np.nanmax(np.abs(agent.exact_values()))
    return 0.0 if exact else _rounded(last), _rounded(mean)


def _rounded(value: float) -> float:
    """So that policies which are equally good tie, whatever the order of their sums."""
    return float(f"{value:.11g}")
