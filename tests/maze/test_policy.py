import math

import gymnasium
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exact import Exact
from fabl.maze import policy
from fabl.maze.bundled import load_maze
from fabl.maze.model import Maze, Rules
from fabl.maze.policy import evaluate, greedy_policy, policy_of
from fabl.maze.table import table_of
from maze.mazes import maze_of, mazes

RULES = st.builds(
    Rules,
    slip=st.sampled_from([0, 0.2, 2 / 3, 1]),
    step_reward=st.sampled_from([0, -1]),
    hole_reward=st.sampled_from([0, -5]),
    bump=st.booleans(),
)


def score_of(maze, q, gamma, work_limit=10**8):
    table = table_of(maze)
    return evaluate(table, greedy_policy(np.where(table.legal_moves(), q, -np.inf)), gamma, work_limit)


@settings(max_examples=300)
@given(mazes(ends=True), RULES, st.sampled_from([0, 0.5, 0.99, 1]), st.sampled_from([1, 2, 1000]), st.integers(0, 99))
def test_any_policy_scores_as_a_dense_solve_says(maze, rules, gamma, levels, seed):
    maze = maze.model_copy(update={"rules": rules})
    # With few levels, many moves tie.
    q = np.random.default_rng(seed).integers(levels, size=(maze.size, 4)).astype(float)
    assert score_of(maze, q, gamma)[:2] == pytest.approx(Exact(maze).score(q, gamma), rel=1e-7, abs=1e-10)


@given(mazes(ends=True), RULES, st.sampled_from([0.5, 0.99, 1]), st.integers(0, 99))
def test_unequal_chances_score_as_a_dense_solve_says(maze, rules, gamma, seed):
    maze = maze.model_copy(update={"rules": rules})
    exact = Exact(maze)
    chances = exact.softmax(np.random.default_rng(seed).normal(size=(maze.size, 4)))
    score = evaluate(table_of(maze), policy_of(chances > 0), gamma, 10**8, chances)
    assert score[:2] == pytest.approx(exact.score_of(chances, gamma), rel=1e-6, abs=1e-10)


@pytest.mark.parametrize("size", ["4x4", "8x8"])
def test_a_lakes_scores_are_those_of_gymnasiums_table(size):
    lake, maze = gymnasium.make("FrozenLake-v1", map_name=size).unwrapped, load_maze(f"frozen-lake-{size}")
    q = Exact(maze).best_q(0.99)
    moves, rewards = np.zeros((maze.size, maze.size)), np.zeros(maze.size)
    for (cell, move), share in np.ndenumerate(Exact(maze).greedy(q)):
        # Its actions are left, down, right and up.
        for chance, to, reward, ends in lake.P[cell][3 - move]:
            rewards[cell] += share * chance * reward
            moves[cell, to] += share * chance * (not ends)
    expected = [np.linalg.solve(np.eye(maze.size) - gamma * moves, rewards)[0] for gamma in (1, 0.99)]
    assert score_of(maze, q, 0.99)[:2] == pytest.approx(expected)
    assert expected[0] == pytest.approx({"4x4": 14 / 17, "8x8": 0.893841}[size])


def test_a_random_walk_down_a_corridor_takes_the_square_of_its_length():
    score = score_of(maze_of("S" + "." * 499 + "G", rules=Rules(step_reward=-1, goal_reward=-1)), 0.0, 1)
    assert score[:3] == pytest.approx((1, -(500**2), 500**2))


@pytest.mark.parametrize(("step", "gamma", "value"), [(-1, 1, -math.inf), (-1, 0.5, -2), (0, 1, 0), (1, 1, math.inf)])
def test_a_policy_that_never_ends(step, gamma, value):
    q = np.array([[0, 1, 0, 0], [0, 0, 0, 1], [0, 0, 0, 0]], float)
    assert score_of(maze_of("S.G", rules=Rules(step_reward=step)), q, gamma)[:3] == (0, value, math.inf)


def test_in_the_largest_maze_a_narrow_policy_is_scored_and_a_roaming_one_is_not_known():
    maze = Maze(grid=("S" + "." * 511, *["." * 512] * 510, "." * 511 + "G"), rules=Rules(step_reward=-1))
    q = np.zeros((512, 512, 4))
    assert score_of(maze, q.reshape(-1, 4), 1) is None
    q[0, :-1, 1] = q[:, -1, 2] = 1
    assert score_of(maze, q.reshape(-1, 4), 1, work_limit=10**6)[:3] == (1, -1020, 1022)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", ["cliff", "frozen-lake-8x8"])
def test_uncompiled_it_gives_the_same_bits(name, monkeypatch):
    maze = load_maze(name)
    tables = np.random.default_rng(1).integers(3, size=(5, maze.size, 4)).astype(float)
    compiled = [score_of(maze, q, 0.9)[:3] for q in tables]
    for kernel in ("_mark_best", "_search", "_eliminate"):
        monkeypatch.setattr(policy, kernel, getattr(policy, kernel).function)
    assert [score_of(maze, q, 0.9)[:3] for q in tables] == compiled
