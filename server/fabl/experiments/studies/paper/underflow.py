"""Whether Monte Carlo lacks a route after its first episode only because γⁿ gets too small to store."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fabl.experiments.runner import Testbed
from fabl.learning import trajectory
from fabl.learning.agent import Agent, new_agent
from fabl.learning.episodic.monte_carlo import LEARNER
from fabl.learning.route import greedy_route
from fabl.race.running import run_episodes
from fabl.runtime.job import Job
from fabl.settings import Settings


class Underflow(NamedTuple):
    """Of Monte Carlo's first `walks`, how many give it a route."""

    gamma: float
    walks: int
    routes: int
    routes_without_underflow: int

    @property
    def is_the_only_cause(self) -> bool:
        return self.routes < self.routes_without_underflow == self.walks


def underflow_in(testbed: Testbed, settings: Settings, seeds: range, job: Job) -> Underflow:
    """The maze's only reward is 1, at its goal."""

    def has_route(seed: int) -> tuple[bool, bool]:
        agent = new_agent(testbed.table, LEARNER, settings, seed)
        run_episodes(agent, 1, job=job)
        exact = greedy_route(testbed.table, log_values(agent), -math.inf, int(testbed.table.starts[0]))
        return not agent.route().fault, agent.goals > 0 and not exact.fault

    stored, exact = map(sum, zip(*job.map(has_route, seeds), strict=True))
    return Underflow(float(settings["gamma"]), len(seeds), stored, exact)


def log_values(agent: Agent) -> NDArray[np.float64]:
    """log Q, which cannot underflow, for an agent that has just ended its first episode at the goal.

    A visit n steps from the end adds α γⁿ. Each earlier visit is learnt after it, and multiplies that by 1 − α.
    """
    alpha, gamma = float(agent.settings["alpha"]), float(agent.settings["gamma"])
    moves = np.ravel_multi_index(trajectory.states_and_actions(agent.log, agent.steps), agent.values().shape)
    # NumPy sorts small integers several times faster.
    times = np.argsort(moves.astype(np.min_scalar_type(moves.max())), kind="stable")
    taken = np.flatnonzero(visits := np.bincount(moves))
    first = (visits.cumsum() - visits)[taken]
    earlier_visits = np.arange(agent.steps) - np.repeat(first, visits[taken])
    terms = math.log(alpha) + (agent.steps - 1 - times) * math.log(gamma) + earlier_visits * math.log1p(-alpha)
    values = np.full(agent.values().shape, -math.inf)
    values.flat[taken] = np.logaddexp.reduceat(terms, first)
    return values
