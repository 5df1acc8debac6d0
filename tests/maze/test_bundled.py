from collections import Counter

import gymnasium
import numpy as np
import pytest

from fabl.errors import InputError
from fabl.maze.analysis import analyse
from fabl.maze.bundled import bundled_mazes, load_maze
from fabl.maze.table import table_of


@pytest.mark.parametrize("name", bundled_mazes())
def test_a_bundled_maze_has_a_name_a_note_and_a_path(name):
    maze = load_maze(name)
    assert maze.name
    assert maze.note.endswith((".", "?"))
    assert analyse(maze).path or maze.rules.endless


@pytest.mark.parametrize(
    ("name", "steps", "routes"),
    [
        ("paper-single", 80, "one"),
        ("paper-multi", 48, "several"),
        ("dyna", 14, "several"),
        ("one-route", 38, "one"),
        ("windy", 15, "several"),
    ],
)
def test_a_maze_is_what_its_note_says(name, steps, routes):
    found = analyse(load_maze(name))
    assert (found.shortest_steps, found.routes) == (steps, routes)


@pytest.mark.parametrize(
    ("name", "theirs", "actions"),
    [
        ("cliff", "CliffWalking-v1", (0, 1, 2, 3)),
        ("frozen-lake-4x4", "FrozenLake-v1", (3, 2, 1, 0)),
        ("frozen-lake-8x8", "FrozenLake8x8-v1", (3, 2, 1, 0)),
    ],
)
def test_transitions_equal_gymnasiums(name, theirs, actions):
    maze, world = load_maze(name), gymnasium.make(theirs).unwrapped
    table = table_of(maze)
    assert table.starts.tolist() == np.flatnonzero(world.initial_state_distrib).tolist()
    assert (table.legal == 15).tolist() == maze.where(".", "S").tolist()
    for state, action in np.argwhere(table.legal_moves()):
        ours, expected = Counter(), Counter()
        columns = (table.chance, table.target, table.reward, table.ending > 0)
        for chance, *outcome in zip(*(column[state, action].tolist() for column in columns), strict=True):
            ours[tuple(outcome)] += chance
        for chance, *outcome in world.P[state][actions[action]]:
            expected[tuple(outcome)] += chance
        assert ours == pytest.approx(expected)


def test_an_unknown_name_is_refused():
    with pytest.raises(InputError, match="no file or bundled maze called nowhere"):
        load_maze("nowhere")
