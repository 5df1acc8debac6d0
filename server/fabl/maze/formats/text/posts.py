"""Mazes drawn with posts and thin walls, such as `+---+` and `o---o`. Micromouse files are of this kind."""

import re
from math import gcd

import numpy as np
from numpy.typing import NDArray

from fabl.errors import InputError
from fabl.maze.drawing import thin_rows
from fabl.maze.formats import ends
from fabl.maze.formats.reading import Cells, Legend, Reading, count_symbols, translate
from fabl.maze.formats.symbols import remarks, usual_meanings
from fabl.maze.model import MAX_SIDE, Maze, check_size

_CORNERS = "┌┐└┘├┤┬┴┼╴╵╶╷╭╮╰╯┏┓┗┛┣┫┳┻╋╸╹╺╻╔╗╚╝╠╣╦╩╬"
BOX = str.maketrans(dict.fromkeys(_CORNERS, "+") | dict.fromkeys("─━═", "-") | dict.fromkeys("│┃║", "|"))
_WALL_LINE = re.compile(r"\s*([+o.])(?:[-\w ]{1,9}\1)+")
_POSTS = "+o."


def recognises(lines: list[str]) -> bool:
    head = _tidy(lines[:40])
    return any("|" in line for line in head) and any("-" in line and _WALL_LINE.match(line[:200]) for line in head)


def read(lines: list[str], given: Legend) -> Reading:
    return with_ends(*read_as_drawn(lines, given))


def extent(lines: list[str]) -> range:
    """The lines from the top wall to the bottom wall."""
    tidy = _tidy(lines)
    drawn = [at for at, line in enumerate(tidy) if "|" in line or _WALL_LINE.match(line[:200])]
    return range(drawn[0], drawn[-1] + 1)


def with_ends(reading: Reading, open_sides: list[list[bool]]) -> Reading:
    if any(map(any, open_sides)):
        return ends.at_gaps(reading, open_sides)
    maze = reading.maze
    return ends.as_micromouse(reading) if maze.rows == maze.cols >= 4 and maze.rows % 2 == 0 else reading


def read_as_drawn(lines: list[str], given: Legend) -> tuple[Reading, list[list[bool]]]:
    """The maze with only the ends that are marked, and where its border is open."""
    walls, bands = _bands(_tidy(lines))
    width = max(map(len, walls))
    pitch = gcd(*(at for at, symbol in enumerate(walls[0]) if symbol == walls[0][0]), width - 1)
    if pitch < 2 or len(walls) < 2:
        raise InputError("The posts of this maze are not evenly spaced, or its lines are not equally long.")
    cols = (width - 1) // pitch
    check_size(len(bands), cols)
    if any(len(line) > width for band in bands for line in band):
        raise InputError("A row of this maze is longer than the walls above and below it.")

    bands = [[line.ljust(width) for line in band or [""]] for band in bands]
    spans = [slice(at + 1, at + pitch) for at in range(0, width - 1, pitch)]
    sides = [band[0][::pitch] for band in bands]
    cells = [["".join([line[span] for line in band]).strip() for span in spans] for band in bands]
    floors = [[line[span] for span in spans] for line in walls]
    _check_alignment(walls, sides, cells, pitch)

    upright = np.array([[symbol == "|" for symbol in side] for side in sides])
    flat = np.array([["-" in piece for piece in floor] for floor in floors])
    border = [floors[0], [side[0] for side in sides], floors[-1], [side[-1] for side in sides]]
    for places, pieces in zip(ends.rim(len(cells), cols), border, strict=True):
        for cell, piece in zip(places, pieces, strict=True):
            # A letter in a gap of the border marks the cell inside it.
            if piece.strip().isalpha():
                cells[cell // cols][cell % cols] = piece.strip()
    return between_walls(cells, upright, flat, given)


def between_walls(
    cells: Cells, upright: NDArray[np.bool_], flat: NDArray[np.bool_], given: Legend
) -> tuple[Reading, list[list[bool]]]:
    """As `read_as_drawn`. `upright` and `flat` have the walls of the border too."""
    grid, legend = translate(cells, usual_meanings(count_symbols(cells), given), given)
    maze = Maze(grid=grid, thin=thin_rows(upright[:, 1:], flat[1:]))
    open_sides = [(~side).tolist() for side in (flat[0], upright[:, 0], flat[-1], upright[:, -1])]
    return Reading(maze=maze, format="+--+ text", legend=legend, notes=remarks(legend, given)), open_sides


def _tidy(lines: list[str]) -> list[str]:
    return _with_all_posts([line.translate(BOX).rstrip(" \t,;") for line in lines])


def _with_all_posts(lines: list[str]) -> list[str]:
    """Box-drawing text shows no post where a wall runs straight on. This puts them in."""
    drawn = [at for at, line in enumerate(lines) if line.lstrip()[:1] in ("+", "|") or "|" in line]
    walls, rows = ([lines[at] for at in drawn[first::2]] for first in (0, 1))
    if not any("|" in line for line in walls) or any("-" in line or "+" in line for line in rows):
        return lines
    indent, width = walls[0].find("+"), max(map(len, walls))
    pitch = gcd(*(found.start() - indent for at in drawn[:100] for found in re.finditer(r"[+|]", lines[at][:2000])))
    if indent < 0 or pitch < 2 or (width - indent) // pitch > MAX_SIDE + 1:
        return lines
    lines = list(lines)
    for at in drawn[::2]:
        line = list(lines[at].ljust(width))
        line[indent::pitch] = "+" * len(line[indent::pitch])
        lines[at] = "".join(line)
    return lines


def _bands(lines: list[str]) -> tuple[list[str], list[list[str]]]:
    """The lines with posts, and the lines between each two of them."""
    first = next(at for at, line in enumerate(lines) if "-" in line and _WALL_LINE.match(line[:200]))
    indent = len(lines[first]) - len(lines[first].lstrip())
    walls, bands = list[str](), list[list[str]]()
    for line in (line[indent:] for line in lines[first:] if line):
        if not walls or (line[:1] == walls[0][0] and set(line[1:2]) <= set("- SGEF")):
            walls.append(line)
            bands.append([])
        else:
            bands[-1].append(line)
    if any("|" in line for line in bands.pop()):
        raise InputError("The maze ends without its bottom wall. Is the file cut short?")
    return walls, bands


def _check_alignment(walls: list[str], sides: list[str], cells: Cells, pitch: int) -> None:
    for number, (side, row) in enumerate(zip(sides, cells, strict=True), start=1):
        posts = set(walls[number][::pitch])
        if "|" in "".join(row) or set(side[1:-1]) - set("| :*.") or posts - set(_POSTS + "-| "):
            raise InputError(f"The walls in row {number} of the maze do not line up with its posts.")
