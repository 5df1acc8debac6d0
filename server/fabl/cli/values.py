"""State values as the commands report them: laid out like the maze, in JSON and in text."""

import math

import numpy as np
from numpy.typing import NDArray

from fabl.cli.output import console
from fabl.maze.model import Maze
from fabl.race.numbers import formatter_for


def value_lists(grid: NDArray[np.float64]) -> list[list[float | None]]:
    """JSON has no infinite number, so that is None too."""
    return [[value if math.isfinite(value) else None for value in row] for row in grid.tolist()]


def print_values(title: str, maze: Maze, grid: NDArray[np.float64]) -> None:
    """A cell that has no value shows its symbol."""
    write = formatter_for([])
    rows = [
        [symbol if math.isnan(value) else write(value) for symbol, value in zip(symbols, values, strict=True)]
        for symbols, values in zip(maze.grid, grid.tolist(), strict=True)
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(text.rjust(width) for text, width in zip(row, widths, strict=True)) for row in rows]
    if console.is_terminal and len(lines[0]) > console.width:
        console.print("\nThe table of values is wider than this window. Send the output to a file, or add --json.")
    else:
        console.print(f"\n{title}", *lines, sep="\n", soft_wrap=True)
