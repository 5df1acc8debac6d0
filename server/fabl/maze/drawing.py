"""Thin walls between cells: as arrays, and drawn with posts as in micromouse files."""

import numpy as np
from numpy.typing import NDArray

from fabl.maze import features
from fabl.maze.model import OPEN, THIN_BELOW, THIN_RIGHT, Maze


def rows_of(codes: NDArray[np.uint8]) -> tuple[str, ...]:
    """A 2-D array of ASCII codes as one string a row."""
    return tuple(row.tobytes().decode("ascii") for row in codes)


def thin_rows(right: NDArray[np.bool_], below: NDArray[np.bool_]) -> tuple[str, ...]:
    """`Maze.thin` for these walls. Those on the outer edge are left out, since the edge is a wall anyway."""
    digits = (right * THIN_RIGHT + below * THIN_BELOW).astype(np.uint8)
    digits[:, -1] &= THIN_BELOW
    digits[-1] &= THIN_RIGHT
    return rows_of(digits + np.uint8(ord("0"))) if digits.any() else ()


def inner_walls(maze: Maze) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """[row, col]: whether a thin wall parts the cell from one to its right, and from one below."""
    digits = maze.thin_walls().reshape(maze.rows, maze.cols)
    right, below = digits & THIN_RIGHT > 0, digits & THIN_BELOW > 0
    right[:, -1] = below[-1] = False
    return right, below


def has_thin_walls(maze: Maze) -> bool:
    return any(walls.any() for walls in inner_walls(maze))


def draw(maze: Maze) -> list[str]:
    """The maze as lines of text: a character a cell, or `+---+` if it has thin walls."""
    if not has_thin_walls(maze):
        return list(maze.grid)
    right, below = inner_walls(maze)
    right[:, -1] = below[-1] = True
    lines = ["+" + "---+" * maze.cols]
    for cells, sides, floors in zip(maze.grid, right.tolist(), below.tolist(), strict=True):
        marks = zip(cells.replace(OPEN, " "), sides, strict=True)
        lines.append("|" + "".join(f" {cell} |" if wall else f" {cell}  " for cell, wall in marks))
        lines.append("+" + "".join("---+" if wall else "   +" for wall in floors))
    return lines


def draw_policy(maze: Maze, optimal: NDArray[np.bool_]) -> list[str]:
    """As `draw`, with an arrow in each open cell for the first of its optimal moves. Words say the rest."""
    arrows = np.array(list("↑→↓←"))[optimal.argmax(axis=1)]
    arrows[features.entrances(maze)] = "O"
    cells = np.where(maze.where(OPEN), arrows, list("".join(maze.grid))).reshape(maze.rows, maze.cols)
    lines = draw(maze.model_copy(update={"grid": tuple("".join(row) for row in cells)}))
    notes = ["O is a portal, where every move does the same."] * bool((cells == "O").any()) + features.sentences(maze)
    return [*lines, "", *notes] if notes else lines
