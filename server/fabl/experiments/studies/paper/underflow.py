"""Monte Carlo's first episode, learnt again in logarithms, where no return is too small to store."""

import math

import numpy as np
from numpy.typing import NDArray

from fabl.learning import trajectory
from fabl.learning.agent import Agent
from fabl.learning.route import greedy_route


def route_without_underflow(agent: Agent) -> float:
    """The greedy route's length, or infinity. `agent` has just ended its first episode, and its only reward was 1."""
    route = greedy_route(agent.table, log_values(agent), -math.inf, int(agent.table.starts[0]))
    return route.steps or math.inf


def log_values(agent: Agent) -> NDArray[np.float64]:
    """log Q. A visit adds α γⁿ, n steps from the end. Each earlier visit, learnt later, multiplies that by 1 − α."""
    alpha, gamma = float(agent.settings["alpha"]), float(agent.settings["gamma"])
    moves = np.ravel_multi_index(trajectory.states_and_actions(agent.log, agent.steps), agent.values().shape)
    times = np.argsort(moves, kind="stable")
    taken, first, visits = np.unique(moves[times], return_index=True, return_counts=True)
    earlier_visits = np.arange(agent.steps) - np.repeat(first, visits)
    terms = math.log(alpha) + (agent.steps - 1 - times) * math.log(gamma) + earlier_visits * math.log1p(-alpha)
    values = np.full(agent.values().shape, -math.inf)
    values.flat[taken] = np.logaddexp.reduceat(terms, first)
    return values
