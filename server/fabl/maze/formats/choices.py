"""What the user says about a file, where the file alone is not enough."""

import re

from pydantic import Field, ValidationInfo, field_validator

from fabl.errors import InputError, Model
from fabl.maze.model import CLIFF, GOAL, HOLE, MAX_SIDE, OPEN, START, WALL, Maze
from fabl.wording import Name, shown

Place = tuple[int, int]
"""A row and a column, counted from 1."""
Box = tuple[int, int, int, int]
"""Left, top, right and bottom, in the pixels of an upright picture. The last two lie just outside the box."""

MAX_GOALS = 64
_NAMES = {"start": Name("start", "Start"), "goals": Name("goals", "Goal"), "crop": Name("crop", "Crop")}
_NO_PLACE = {WALL: "a wall", HOLE: "a hole", CLIFF: "a cliff"}


class Choices(Model):
    """A place or a box may also be text, as it is typed: "2,3"."""

    legend: str | None = None
    scenario: int = 1
    """Which one to read, in a file with several scenarios, mazes or sheets."""
    keep: tuple[str, ...] = Field(default=(), max_length=64)
    """The ids of parts to put back; see `Part`."""
    start: Place | None = None
    goals: tuple[Place, ...] = Field(default=(), max_length=MAX_GOALS)
    crop: Box | None = None
    rows: int | None = Field(default=None, ge=1, le=MAX_SIDE)
    cols: int | None = Field(default=None, ge=1, le=MAX_SIDE, title="Columns")

    @field_validator("start", "goals", "crop", mode="before")
    @classmethod
    def _from_text(cls, given: object, info: ValidationInfo) -> object:
        name = _NAMES[str(info.field_name)]
        if name.name == "crop":
            return _numbers(given, name, "the left, top, right and bottom in pixels", "10,10,250,190")
        if name.name == "goals" and isinstance(given, list | tuple):
            return [_numbers(place, name, "a row and a column", "2,3") for place in given]
        return _numbers(given, name, "a row and a column", "2,3")


def with_ends(maze: Maze, start: Place | None, goals: tuple[Place, ...]) -> Maze:
    """The maze with this start in place of its own, and these goals in place of its own."""
    if start in goals:
        raise InputError(_NAMES["start"], " and ", _NAMES["goals"], " cannot be the same cell.")
    cells = "".join(maze.grid)
    cells = cells.replace(START, OPEN) if start else cells
    marked = list(cells.replace(GOAL, OPEN) if goals else cells)
    ends = [(start, START, _NAMES["start"])] if start else []
    for (row, col), symbol, name in ends + [(goal, GOAL, _NAMES["goals"]) for goal in goals]:
        if not (1 <= row <= maze.rows and 1 <= col <= maze.cols):
            size = f"{maze.rows} × {maze.cols} cells"
            raise InputError(name, f" {row},{col} is outside the maze, which has {size}. Count from 1, the row first.")
        cell = (row - 1) * maze.cols + col - 1
        if (found := marked[cell]) in _NO_PLACE:
            raise InputError(name, f" {row},{col} is on {_NO_PLACE[found]}. Count from 1, the row first.")
        if found not in (OPEN, symbol) and marked.count(found) == 1:
            other = "start" if found == START else "goal"
            raise InputError(name, f" {row},{col} is on the maze's {other}. Give another {other} too.")
        marked[cell] = symbol
    grid = tuple("".join(marked[at : at + maze.cols]) for at in range(0, maze.size, maze.cols))
    return Maze(**{**dict(maze), "grid": grid})


def _numbers(given: object, name: Name, meaning: str, example: str) -> object:
    if not isinstance(given, str):
        return given
    words = given.strip("()[] ").split(",")
    if len(words) != len(example.split(",")) or not all(re.fullmatch(r" *-?[0-9]{1,9} *", word) for word in words):
        raise InputError(name, f" must be {meaning}, such as {example}, but it is {shown(given)}.")
    return tuple(map(int, words))
