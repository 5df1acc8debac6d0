"""Random mazes in every form: each is read rightly or refused, and a refused one is read once its grid is given."""

import numpy as np
import pytest

from fabl.maze.drawing import inner_walls
from fabl.maze.formats import Choices, GridNeededError, read_maze
from maze.pictures.drawings import drawing


def within_walls(grid):
    cells = np.array([list(row) for row in grid])
    rows, cols = np.nonzero(cells != "#")
    return cells[rows.min() : rows.max() + 1, cols.min() : cols.max() + 1].tolist()


def is_the_maze(reading, drawn):
    grid = reading.maze.grid
    if "gaps" in drawn.kinds:
        grid = tuple(row.replace("S", ".").replace("G", ".") for row in grid)
    if "black margin" in drawn.kinds and drawn.kinds[0] in ("no border", "ruled blocks"):
        # A black margin round a maze with no border looks just like a border.
        return within_walls(grid) == within_walls(drawn.grid) and not reading.maze.thin
    right, below = (np.argwhere(walls).tolist() for walls in inner_walls(reading.maze))
    walls = {((y, x), (y, x + 1)) for y, x in right} | {((y, x), (y + 1, x)) for y, x in below}
    return (grid, walls) == (drawn.grid, drawn.walls)


def outcome(drawn):
    try:
        return "read" if is_the_maze(read_maze(drawn.data), drawn) else "misread"
    except GridNeededError:
        grid = Choices(crop=drawn.crop, rows=len(drawn.grid), cols=len(drawn.grid[0]))
        return "read with help" if is_the_maze(read_maze(drawn.data, choices=grid), drawn) else "misread with help"


@pytest.mark.parametrize("first", [0, 40])
def test_no_drawing_is_read_as_another_maze(first):
    outcomes = {seed: outcome(drawing(seed)) for seed in range(first, first + 40)}
    assert [seed for seed, result in outcomes.items() if "misread" in result] == []
    assert list(outcomes.values()).count("read") >= 30
