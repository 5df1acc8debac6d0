"""Wind, portals, noise and tasks with no end, and the exact values of given policies in them."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from exact import HEADINGS, Exact
from fabl.errors import InputError, explain
from fabl.maze.bundled import load_maze
from fabl.maze.model import Rules
from fabl.maze.paths import shortest_steps
from fabl.maze.prediction import POLICY_NAMES, prediction_of
from fabl.maze.table import GOES_ON, table_of
from learning.worlds import agent_in, walk
from maze.mazes import book_mazes, maze_of


def test_the_windy_gridworld_moves_as_the_book_says():
    table, wind = table_of(load_maze("windy")), [0, 0, 0, 1, 1, 1, 2, 2, 1, 0]
    for state, action in np.argwhere(table.legal_moves()):
        (row, col), (down, across) = divmod(state, 10), HEADINGS[action]
        landing = np.clip(row + down - wind[col], 0, 6) * 10 + np.clip(col + across, 0, 9)
        move = state, action, 0
        assert (table.target[move], table.reward[move], table.ending[move] != GOES_ON) == (landing, -1, landing == 37)


@settings(max_examples=200)
@given(book_mazes())
def test_any_table_has_the_moves_that_the_strings_give(maze):
    table, exact = table_of(maze), Exact(maze)
    legal, onward = table.legal_moves(), np.zeros_like(exact.onward)
    np.add.at(onward, (*np.indices(table.target.shape)[:2], table.target), table.chance * (table.ending == GOES_ON))
    assert legal.tolist() == exact.legal.tolist()
    np.testing.assert_allclose(onward[legal], exact.onward[legal], atol=1e-12)
    np.testing.assert_allclose((table.reward * table.chance).sum(axis=2)[legal], exact.reward[legal], atol=1e-12)
    assert shortest_steps(maze) == exact.shortest()


@settings(max_examples=200)
@given(book_mazes(), st.sampled_from(POLICY_NAMES), st.sampled_from([0, 0.5, 0.9]))
def test_a_given_policys_values_are_those_of_a_dense_solve(maze, policy, gamma):
    values = prediction_of(table_of(maze), policy, gamma).values
    np.testing.assert_allclose(values, Exact(maze).values(policy, gamma), rtol=1e-7, atol=1e-7)


def test_without_a_discount_only_the_cells_that_never_end_are_infinite():
    table = table_of(maze_of("S.G#..", rules=Rules(step_reward=-1, goal_reward=-1)))
    assert prediction_of(table, "random", 1).values.tolist() == [-4, -3, 0, 0, -np.inf, -np.inf]


def test_values_above_the_limit_of_work_are_not_known():
    assert prediction_of(table_of(load_maze("open-room")), "random", 0.9, work_limit=1000).values is None


def test_noise_is_bell_shaped_about_the_usual_reward():
    agent = agent_in(maze_of("SG", rewards=((1, -0.5),), noise=((1, 2),)), "q-learning")
    rewards = agent.run(episodes=40_000)["reward"]
    assert (rewards.mean(), rewards.std()) == pytest.approx((-0.5, 2), abs=0.03)
    assert stats.kstest(rewards, "norm", (-0.5, 2)).statistic < 0.01
    assert abs(np.corrcoef(rewards[1:], rewards[:-1])[0, 1]) < 0.02


def test_only_entering_a_noisy_cell_is_noisy():
    agent = agent_in(maze_of("SG", noise=((0, 5),), rules=Rules(bump=True)), "q-learning")
    assert walk(agent, "ULR")["reward"].tolist() == [1]


def test_in_a_task_with_no_end_a_goal_pays_and_leads_to_the_start():
    agent = agent_in(maze_of("HSG", rules=Rules(endless=True, hole_reward=-3)), "q-learning", max_steps=4)
    assert walk(agent, "RRLR")[["steps", "reward"]].tolist() == [(4, 0)]
    assert table_of(maze_of("S.", rules=Rules(endless=True))).legal.tolist() == [2, 8]


@pytest.mark.parametrize(
    ("layer", "message"),
    [
        ({"wind": [(0, "UR")]}, 'A wind is one letter, 1 to 9 times, such as "UU"'),
        ({"wind": [(2, "U")]}, "A wind lies outside the maze."),
        ({"portals": [(0, (2, 0))]}, "A portal leads outside the maze."),
        ({"policy": [(0, "")]}, "A painted arrow needs at least one move"),
        ({"noise": [(0, 0)]}, "must be a number above 0"),
    ],
)
def test_a_bad_layer_is_refused(layer, message):
    with pytest.raises((InputError, ValueError)) as refusal:
        maze_of("SG", **layer)
    assert message in explain(refusal.value)


def test_a_maze_that_uses_nothing_new_is_written_as_the_first_release_wrote_it():
    written = load_maze("cliff").model_dump()
    assert list(written) == ["grid", "thin", "rewards", "rules", "name", "note", "settings"]
    assert list(written["rules"]) == ["step_reward", "goal_reward", "hole_reward", "cliff_reward", "slip", "bump"]
