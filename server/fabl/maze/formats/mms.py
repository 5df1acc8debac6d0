"""The mms simulator's `.num` files: a line `X Y N E S W` for each cell, with Y counted from the bottom."""

import re

import numpy as np

from fabl.errors import InputError
from fabl.maze.drawing import thin_rows
from fabl.maze.formats.ends import as_micromouse
from fabl.maze.formats.reading import Reading, too_large
from fabl.maze.model import MAX_SIDE, OPEN, Maze, check_size

_CELL = re.compile(r"\s*(\d{1,9})[\s,;]+(\d{1,9})" + r"[\s,;]+([01])" * 4 + r"[\s,;]*")


def recognises(lines: list[str], filename: str) -> bool:
    """A 0/1 grid that is six wide looks alike, but its rows do not begin with all different pairs."""
    places = [cell.group(1, 2) for line in lines[:40] if (cell := _CELL.fullmatch(line))]
    counted = len(set(places)) == len(places) > 4 and any(int(x) > 1 or int(y) > 1 for x, y in places)
    # A table with numbered rows repeats no number, and one with other symbols has lines that do not fit.
    rows = sum(line.lstrip()[:1].isdigit() and len(line) > 10 for line in lines[:40])
    counted = counted and len({x for x, _ in places}) < len(places) >= 0.8 * rows
    return counted or (bool(places) and filename.lower().endswith(".num"))


def heading(lines: list[str]) -> int:
    """How many lines stand above the first cell."""
    return next(at for at, line in enumerate(lines) if _CELL.fullmatch(line))


def read(lines: list[str]) -> Reading:
    if len(lines) - lines.count("") > MAX_SIDE**2 + 40:
        raise too_large(f"more than {MAX_SIDE**2:,} cells")
    found = []
    for number, line in enumerate(lines, start=1):
        if cell := _CELL.fullmatch(line):
            found.append(tuple(map(int, cell.groups())))
        elif found and line.strip(" \t,;"):
            raise InputError(f"Line {number} should be X Y N E S W, with 0 or 1 for each of the four walls.")
    table = np.array(found)
    x, y = table[:, 0], table[:, 1]
    rows, cols = int(y.max()) + 1, int(x.max()) + 1
    check_size(rows, cols)
    times = np.bincount(y * cols + x, minlength=rows * cols)
    if (times != 1).any():
        odd = int((times != 1).argmax())
        raise InputError(f"The cell at X {odd % cols}, Y {odd // cols} is listed {times[odd]} times, not once.")

    walls = np.zeros((4, rows, cols), np.bool_)
    walls[:, rows - 1 - y, x] = table[:, 2:].T
    north, east, south, west = walls
    one_sided = (east[:, :-1] != west[:, 1:]).any() or (south[:-1] != north[1:]).any()
    thin = thin_rows(east | np.roll(west, -1, axis=1), south | np.roll(north, -1, axis=0))
    notes = ["Some walls are listed by only one of their two cells. They count as walls."] if one_sided else []
    return as_micromouse(Reading(maze=Maze(grid=(OPEN * cols,) * rows, thin=thin), format="mms .num", notes=notes))
