"""Thin walls drawn with one line of text for each row: with `_` and `|`, or with box-drawing characters alone."""

import re
from math import gcd

import numpy as np

from fabl.errors import InputError
from fabl.maze.formats.reading import Legend, Reading
from fabl.maze.formats.text import posts
from fabl.maze.model import check_size

_UP = set("│└┘├┤┴┼╵╰╯┃┗┛┣┫┻╋╹║╚╝╠╣╩╬")
_DOWN = set("│┌┐├┤┬┼╷╭╮┃┏┓┣┫┳╋╻║╔╗╠╣╦╬")
_LEFT = set("─┐┘┤┬┴┼╴╮╯━┓┛┫┳┻╋╸═╗╝╣╦╩╬")
_RIGHT = set("─┌└├┬┴┼╶╭╰━┏┗┣┳┻╋╺═╔╚╠╦╩╬")
_FLAT = set("─━═ ")


def read(lines: list[str], given: Legend) -> Reading | None:
    """None if the lines are drawn in another way."""
    indent, width = min(len(line) - len(line.lstrip()) for line in lines), max(len(line.rstrip()) for line in lines)
    symbols = set("".join(lines))
    has_underscores = set(lines[0]) <= set("_ .") and "_" in lines[0] and "|" in symbols and "|" not in given
    has_boxes = symbols <= _UP | _DOWN | _LEFT | _RIGHT | _FLAT and not set("".join(lines[1::2])) <= set("│┃║ ")
    if len(lines) < 2 or not (has_underscores or has_boxes):
        return None
    box = [line[indent:width].ljust(width - indent) for line in lines]
    return _underscores(box, given) if has_underscores else _boxes(box, given)


def _pitch(box: list[str], places: list[int]) -> int:
    pitch = gcd(*places, len(box[0]) - 1)
    check_size(len(box) - 1, (len(box[0]) - 1) // max(pitch, 1))
    return pitch


def _underscores(box: list[str], given: Legend) -> Reading:
    pitch = _pitch(box, [found.start() for line in box for found in re.finditer(r"\|", line)])
    # With no wall between two columns, the bars are further apart than the cells.
    fitting = [less for less in range(2, 7) if pitch % less == 0 and _has_even_floors(box, less)]
    joining = [less for less in fitting if _joins_walls(box, less)]
    if not (pitch := max(joining or fitting, default=0)):
        raise InputError("The walls of this maze are not evenly spaced. Is a space missing in one of its lines?")
    check_size(len(box) - 1, len(box[0]) // pitch)
    pieces = [[line[at + 1 : at + pitch] for at in range(0, len(line) - 1, pitch)] for line in box]
    upright = np.array([[symbol == "|" for symbol in line[::pitch]] for line in box[1:]])
    flat = np.array([["_" in piece for piece in row] for row in pieces])
    cells = [[piece.strip("_ ") for piece in row] for row in pieces[1:]]
    hidden = np.array([[len(cell) == pitch - 1 for cell in row] for row in cells])
    flat[-1] |= hidden[-1]
    reading = posts.with_ends(*posts.between_walls(cells, upright, flat, given))
    notes = ["A letter hides whether there is a wall below it. None is read there."] if hidden[:-1].any() else []
    return reading.model_copy(update={"format": "_| text"}).noting(*notes)


def _has_even_floors(box: list[str], pitch: int) -> bool:
    pieces = {line[at + 1 : at + pitch] for line in box for at in range(0, len(line) - 1, pitch)}
    posts_are_bare = all(set(line[::pitch]) <= set("|_ .") for line in box)
    return posts_are_bare and not any(set(piece) == {"_", " "} for piece in pieces)


def _joins_walls(box: list[str], pitch: int) -> bool:
    """Whether each underscore between two cells has a wall on both sides, as it usually does."""
    inner = range(pitch, len(box[0]) - 1, pitch)
    return all(line[at - 1 : at + 2] == "___" for line in box for at in inner if line[at] == "_")


def _boxes(box: list[str], given: Legend) -> Reading:
    pitch = _pitch(box, [at for line in box for at, symbol in enumerate(line) if symbol not in _FLAT])
    corners = [line[::pitch] for line in box]
    up, down, left, right = (
        np.array([[symbol in arm for symbol in line] for line in corners]) for arm in (_UP, _DOWN, _LEFT, _RIGHT)
    )
    if (broken := (down[:-1] != up[1:]).any(axis=1) | (right[1:, :-1] != left[1:, 1:]).any(axis=1)).any():
        raise InputError(f"The walls in row {broken.argmax() + 1} of the maze do not join up.")
    cells = [[""] * (len(corners[0]) - 1) for _ in box[1:]]
    reading = posts.with_ends(*posts.between_walls(cells, down[:-1], right[:, :-1], given))
    return reading.model_copy(update={"format": "box-drawing text"})
