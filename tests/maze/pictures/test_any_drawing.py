"""Random mazes in every form: each is read rightly or refused, and a refused one is read once its grid is given."""

import os
import random

import numpy as np
import pytest
from PIL.ImageColor import getrgb

from fabl.maze.drawing import inner_walls
from fabl.maze.formats import Choices, GridNeededError, LegendError, read_maze
from maze.pictures.drawings import drawing

EXAMPLES = int(os.environ.get("PICTURE_EXAMPLES", "50"))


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


def answered(drawn, **grid):
    """Asked about colours, such as that of a route in narrow cells, the user says which of them is the walls'."""

    def meaning(name):
        return "wall" if np.abs(np.subtract(getrgb(name), getrgb(drawn.ink))).max() < 64 else "open"

    try:
        return read_maze(drawn.data, choices=Choices(**grid))
    except LegendError as error:
        legend = ",".join(f"{meaning(name)}={name}" for name in error.symbols)
        return read_maze(drawn.data, choices=Choices(**grid, legend=legend))


def outcome(drawn):
    try:
        return "read" if is_the_maze(answered(drawn), drawn) else "misread"
    except GridNeededError:
        reading = answered(drawn, crop=drawn.crop, rows=len(drawn.grid), cols=len(drawn.grid[0]))
        return "read with help" if is_the_maze(reading, drawn) else "misread with help"


def test_no_drawing_is_read_as_another_maze():
    outcomes = {seed: outcome(drawing(seed)) for seed in range(EXAMPLES)}
    assert [seed for seed, result in outcomes.items() if "misread" in result] == []
    assert list(outcomes.values()).count("read") >= 0.8 * EXAMPLES


def loosened(drawn, seed):
    """A crop by a hurried finger: each side is up to 0.7 of a cell further out."""
    chance, (left, top, right, bottom) = random.Random(seed), drawn.crop
    width, height = (right - left) / len(drawn.grid[0]), (bottom - top) / len(drawn.grid)
    cells = zip(drawn.crop, (-width, -height, width, height), strict=True)
    return tuple(round(side + cell * chance.uniform(0, 0.7)) for side, cell in cells)


def test_a_loose_crop_with_its_counts_gives_the_maze():
    def is_read(seed):
        drawn = drawing(seed)
        grid = {"crop": loosened(drawn, seed), "rows": len(drawn.grid), "cols": len(drawn.grid[0])}
        return drawn.kinds[0] == "pixels" or is_the_maze(answered(drawn, **grid), drawn)

    misleading_surrounds = [118, 142, 181, 2040, 2647]
    assert [seed for seed in [*range(EXAMPLES // 4), *misleading_surrounds] if not is_read(seed)] == []


HARD = {
    "thick walls that nearly fit blocks": 3160,
    "a piece of blocks beside a margin": 3193,
    "a margin between thin walls and a frame": 5085,
    "a piece of an open room": 5222,
    "a margin that fits between a frame": 20944,
    "a piece that is nearly walled in": 6288,
    "a piece of thick walls": 8577,
    "a route through narrow corridors": 3082,
    "a route that looks like the side of a wall": 8602,
    "grid lines of unclear strength": 3241,
    "grid lines that JPEG turns grey": 7346,
    "dots that reach the rim": 3565,
    "a small dot with a dull rim": 6222,
    "dots on a floor of a third colour": 7068,
    "a fine wall beside a dark start": 20082,
    "a fine wall beside a goal that JPEG blurs": 20162,
    "a wall that JPEG merges with the start": 7842,
    "a route that suggests three times the rows": 20354,
    "a route that suggests twice the rows and columns": 20700,
    "a route that suggests twice the columns": 31097,
    "a route on which the given grid could lie": 41407,
    "a route that ends at a large dot": 41317,
    "half of the columns, twice as fine": 40574,
    "square cells that nearly fit a stretched picture": 40726,
    "a route in nearly the colour of the blocks": 60750,
    "uneven grid lines over the blocks": 61204,
    "a window's frame that fits the walls' grid": 70494,
    "a black margin that fits the grid of thin walls": 71373,
    "blocks that grid lines make broader": 8017,
    "a route that crosses a line between small blocks": 80011,
    "a caption that looks like thin walls in a margin": 81462,
    "a piece of thick walls that JPEG has flawed": 90894,
    "seven pixels that nearly fit five cells": 91548,
    "faint grid lines between dark blocks": 92334,
    "thin walls that all run one way": 102019,
    "thick walls that fit twice the rows": 102044,
    "grid lines between dark blocks, some lost to JPEG": 111690,
}


@pytest.mark.parametrize("seed", HARD.values(), ids=HARD)
def test_a_hard_drawing_is_not_read_as_another_maze(seed):
    assert outcome(drawing(seed)) in ("read", "read with help")
