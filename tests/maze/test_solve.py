import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fabl.errors import InputError
from fabl.maze.bundled import load_maze
from fabl.maze.generators import Blueprint, generate
from fabl.maze.model import Rules
from fabl.maze.paths import shortest_steps
from fabl.maze.solve import solve
from fabl.maze.table import table_of
from maze.mazes import maze_of, mazes


@pytest.mark.parametrize(
    ("name", "gamma", "value"),
    [("frozen-lake-4x4", 0.99, 0.542026), ("frozen-lake-8x8", 0.99, 0.41464), ("cliff", 1, -13)],
)
def test_known_start_values(name, gamma, value):
    assert solve(table_of(load_maze(name)), gamma).start_value == pytest.approx(value, abs=5e-7)


@settings(max_examples=100)
@given(mazes(ends=True), st.sampled_from([-1, 0, 0.5]), st.sampled_from([0, 0.3]), st.booleans(), st.integers(-3, 3))
def test_agrees_with_the_textbook_sweep(maze, step, slip, bump, painted):
    rules = Rules(step_reward=step, hole_reward=-2, slip=slip, bump=bump)
    table = table_of(maze.model_copy(update={"rules": rules, "rewards": ((0, painted),)}))
    values = np.zeros(maze.size)
    for _ in range(150):
        q = (table.chance * (table.reward + 0.8 * values[table.target] * (table.ending == 0))).sum(axis=2)
        q[~table.legal_moves()] = -np.inf
        values = np.where(table.legal, q.max(axis=1), 0)
    solution = solve(table, 0.8)
    assert solution.converged
    np.testing.assert_allclose(solution.q, q, atol=1e-9)
    np.testing.assert_allclose(solution.values, values, atol=1e-9)


def test_tiny_values_are_right_and_decide_the_policy():
    solution = solve(table_of(maze_of(".S" + "." * 200 + "G")), 0.1)
    assert solution.start_value == pytest.approx(1e-200, rel=1e-12, abs=0)
    assert solution.optimal[1].tolist() == [False, True, False, False]


def test_equal_moves_are_all_optimal():
    assert solve(table_of(maze_of("S./.G")), 0.9).optimal[0].tolist() == [False, True, True, False]


@pytest.mark.parametrize(
    ("rows", "rules", "value"),
    [
        ("S..G", {}, 1),
        ("S.#G", {}, 0),
        ("S.G", {"goal_reward": -1}, 0),
        ("S.G#..", {"step_reward": -1}, 0),
        ("SG", {"step_reward": -1, "slip": 0.5}, 0),
        ("S.#G", {"step_reward": -1}, None),
        ("S..G", {"step_reward": 1}, None),
    ],
)
def test_it_ends_without_a_discount_and_says_if_values_diverge(rows, rules, value):
    solution = solve(table_of(maze_of(rows, rules=rules)), 1)
    assert solution.converged == (value is not None)
    assert value is None or solution.start_value == pytest.approx(value, abs=1e-9)


def test_the_largest_maze_takes_a_few_sweeps():
    maze = generate(Blueprint(rows=512, cols=512, thin=True)).model_copy(update={"rules": Rules(step_reward=-1)})
    solution = solve(table_of(maze), 1, work_limit=20 * maze.size)
    assert (solution.converged, solution.start_value) == (True, 2 - shortest_steps(maze))


@pytest.mark.parametrize("gamma", [-0.1, 1.1, float("nan")])
def test_a_discount_out_of_range_is_refused(gamma):
    with pytest.raises(InputError, match="from 0 to 1"):
        solve(table_of(maze_of("SG")), gamma)
