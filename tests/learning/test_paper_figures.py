"""The paper's experiment on 200 trials, against the figures of an earlier, separate implementation."""

from functools import cache

import numpy as np
import pytest

from fabl.maze.paths import Paths
from fabl.maze.table import path_table
from learning.worlds import agents_in, maze_of

TRIALS = 200


@cache
def experiment(world, name):
    runs = [agent.run(episodes=1000) for agent in agents_in(world, name, TRIALS)]
    return np.stack([run["route"] for run in runs]), np.stack([run["steps"] for run in runs])


def assert_agrees(values, mean, deviation):
    """Within three standard errors of a difference between two means of 200, and the reference's rounding."""
    assert np.mean(values) == pytest.approx(mean, abs=0.05 + 3 * deviation * np.sqrt(2 / TRIALS))


@pytest.mark.parametrize(
    ("name", "mean", "deviation"), [("fabl", 1, 0), ("monte-carlo", 2.8, 0.7), ("q-learning", 79.8, 0.5)]
)
def test_episodes_to_the_single_route(name, mean, deviation):
    routes = experiment("paper-single", name)[0]
    assert_agrees((routes > 0).argmax(axis=1) + 1, mean, deviation)
    assert set(routes[:, -1]) == {80}


def test_fabl_always_has_a_route_after_one_episode():
    assert set(experiment("paper-single", "fabl")[0][:, 0]) == {80}


@pytest.mark.parametrize(
    ("name", "mean", "deviation"), [("q-learning", 50.1, 4.5), ("monte-carlo", 64.7, 12.1), ("fabl", 72.0, 15.5)]
)
def test_the_final_route_among_many(name, mean, deviation):
    final = experiment("paper-multi", name)[0][:, -1]
    assert final.min() >= 48
    assert_agrees(final, mean, deviation)


@pytest.mark.parametrize(("world", "exact"), [("paper-single", 25_248), ("paper-multi", 8788.05)])
def test_the_first_episode_is_as_long_as_a_random_walk(world, exact):
    first = experiment(world, "fabl")[1][:, 0]
    assert first.mean() == pytest.approx(exact, abs=3 * first.std() / np.sqrt(TRIALS))


@pytest.mark.parametrize(("world", "share", "error"), [("paper-single", 1, 0), ("paper-multi", 0.75, 0.02)])
def test_the_share_of_first_final_actions_that_lead_closer(world, share, error):
    distance, shares = Paths(path_table(maze_of(world))).goal_distances(), []
    for agent in agents_in(world, "fabl", TRIALS):
        agent.run(episodes=1)
        visited = np.flatnonzero(agent.log.visits)
        onward = agent.table.target[visited, agent.log.final_action[visited], 0]
        shares.append(np.mean(distance[onward] < distance[visited]))
    assert np.mean(shares) == pytest.approx(share, abs=error)
