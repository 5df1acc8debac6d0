"""Value iteration and policy iteration."""

import numpy as np
import pytest

from fabl.maze.bundled import bundled_mazes
from fabl.maze.solve import solve
from learning.worlds import SWEEPERS, agent_in, edit, learnt, maze_of, walk

pytestmark = pytest.mark.parametrize("name", SWEEPERS)


def settle(agent):
    for _ in range(1000):
        agent.run(episodes=20)
        if agent.settled:
            return agent
    raise AssertionError("It never settles.")


def assert_optimal(agent):
    np.testing.assert_allclose(settle(agent).values(), solve(agent.table, agent.settings["gamma"]).q, rtol=1e-8)


def test_a_step_is_a_cell_and_an_episode_is_a_sweep(name):
    agent = agent_in("S#./..G", name)
    states = [(agent.run(1), agent.progress.state)[1] for _ in range(5)]
    assert states == [0, 2, 3, 4, 0]
    assert agent.run(7)[["steps", "end_step", "route"]].tolist() == [(4, 8, -1), (4, 12, 3)]


def test_given_moves_count_only_as_steps(name):
    led, free = agent_in("dyna", name), agent_in("dyna", name)
    walk(led, "U" * 500), free.run(500)
    assert learnt(led) == learnt(free) != {}


@pytest.mark.parametrize("world", bundled_mazes())
def test_it_settles_on_the_optimal_values(name, world):
    assert_optimal(agent_in(world, name))


@pytest.mark.parametrize(("world", "value"), [("frozen-lake-4x4", 0.542026), ("frozen-lake-8x8", 0.414640)])
def test_the_value_of_the_start_on_the_lakes(name, world, value):
    assert settle(agent_in(world, name)).values()[0].max() == pytest.approx(value, abs=5e-7)


def test_it_is_settled_from_the_first_sweep_that_changes_nothing(name):
    agent = settle(agent_in("S..G", name))
    again = agent_in("S..G", name)
    again.run(agent.settled_at - 3)
    before = learnt(again)
    again.run(2)
    assert not again.settled
    again.run(1)
    assert again.settled
    assert learnt(again) == before


@pytest.mark.parametrize("world", ["S..G", "S#G", "cliff", "frozen-lake-4x4", "frozen-lake-8x8", "two-ways"])
def test_it_ends_at_gamma_1(name, world):
    assert_optimal(agent_in(world, name, gamma=1))


@pytest.mark.parametrize("step_reward", [-1, 1])
def test_it_gives_up_on_values_that_drift_for_ever(name, step_reward):
    agent = settle(agent_in(maze_of("S.G#..", step_reward=step_reward), name, gamma=1))
    assert agent.values()[5].max() * step_reward > 100


@pytest.mark.parametrize("gamma", [0.9, 1])
@pytest.mark.parametrize("step_reward", [0, -1])
def test_it_goes_on_after_an_edit_or_a_new_discount(name, gamma, step_reward):
    agent = settle(agent_in(maze_of("S..G/.##./....", step_reward=step_reward), name, gamma=gamma))
    for world in ("S.#G/.##./....", "S.HG/.#H./..H.", "G..S/..../...."):
        agent.run(3)
        edit(agent, world, step_reward=step_reward)
        assert not agent.settled
        assert_optimal(agent)
    agent.configure({**agent.settings, "gamma": 0.5})
    assert_optimal(agent)
