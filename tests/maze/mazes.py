"""Mazes for tests: written on one line, or drawn at random."""

import numpy as np
from hypothesis import strategies as st

from fabl.maze.drawing import thin_rows
from fabl.maze.model import Maze, Rules


def maze_of(rows, **more):
    return Maze(grid=tuple(rows.split("/")), **more)


@st.composite
def mazes(draw, side=6, symbols="....#GHC", thin=True, ends=False):
    rows, cols = draw(st.integers(1, side)), draw(st.integers(2 if ends else 1, side))
    chance = np.random.default_rng(draw(st.integers(0, 2**32)))
    cells = chance.choice(list(symbols), rows * cols)
    if ends:
        cells[chance.choice(cells.size, 2, replace=False)] = "S", "G"
    elif draw(st.booleans()):
        cells[chance.integers(cells.size)] = "S"
    walls = thin_rows(*(chance.random((2, rows, cols)) < 0.25)) if thin and draw(st.booleans()) else ()
    return Maze(grid=tuple(map("".join, cells.reshape(rows, cols))), thin=walls)


@st.composite
def book_mazes(draw):
    """With wind, portals, painted rewards and arrows, and any rules."""
    maze = draw(mazes(ends=True))
    cell, reward = st.integers(0, maze.size - 1), st.sampled_from([0.0, -2.0, 3.0])
    values = {
        "rewards": reward,
        "wind": st.builds(str.__mul__, st.sampled_from("URDL"), st.integers(1, 3)),
        "portals": st.tuples(cell, reward),
        "policy": st.text("URDL", min_size=1, max_size=3),
    }
    layers = {layer: draw(st.lists(st.tuples(cell, value), max_size=6)) for layer, value in values.items()}
    rules = st.builds(
        Rules,
        slip=st.sampled_from([0, 0.3]),
        step_reward=reward,
        bump=st.booleans(),
        bump_reward=st.none() | reward,
        endless=st.booleans(),
    )
    return Maze(grid=maze.grid, thin=maze.thin, rules=draw(rules), **layers)


def steps_from(maze, cell):
    """The cells that one step can enter, worked out from the strings alone."""
    row, col = divmod(cell, maze.cols)
    for r, c in ((row - 1, col), (row, col + 1), (row + 1, col), (row, col - 1)):
        if 0 <= r < maze.rows and 0 <= c < maze.cols and maze.grid[r][c] != "#":
            digit = maze.thin[min(r, row)][min(c, col)] if maze.thin else "0"
            if digit not in ("13" if r == row else "23"):
                yield r * maze.cols + c
