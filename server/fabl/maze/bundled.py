"""The mazes that come with the package, and the one way to load a maze by name or path."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from fabl.data import MAZES
from fabl.errors import InputError
from fabl.maze.formats import MAX_FILE_BYTES, Choices, GridNeededError, Reading, read_maze
from fabl.maze.formats.choices import Box, Place
from fabl.maze.model import Maze
from fabl.wording import suggestion

_MENU = (
    *("loops", "corridor", "open-room", "one-route", "two-ways", "holes", "micromouse"),
    *("paper-single", "paper-multi", "cliff", "dyna", "four-rooms", "frozen-lake-4x4", "frozen-lake-8x8"),
    *("gridworld-5x5", "gridworld-4x4", "random-walk", "windy", "noisy"),
)


@cache
def bundled_mazes() -> dict[str, Maze]:
    """Every bundled maze by name, in the order for a menu."""
    found = {path.stem: path for path in sorted(MAZES.glob("*.txt"))}
    names = [name for name in _MENU if name in found] + [name for name in found if name not in _MENU]
    return {name: read_maze(found[name].read_bytes(), found[name].name).maze for name in names}


def bundled_name(text: str) -> str | None:
    """The bundled maze that `text` means: its name or its title, whatever the capitals, spaces and hyphens."""
    return next(
        (name for name, maze in bundled_mazes().items() if _bare(text) in (_bare(name), _bare(maze.name))), None
    )


def _bare(name: str) -> str:
    return re.sub(r"[\s_:-]", "", name.lower().replace("×", "x"))


def load_maze(
    name_or_path: str | Path,
    legend: str | None = None,
    *,
    start: Place | None = None,
    goals: Sequence[Place] = (),
    scenario: int = 1,
    keep: Sequence[str] = (),
    crop: Box | None = None,
    rows: int | None = None,
    cols: int | None = None,
) -> Maze:
    """The bundled maze of that name, or the maze in that file.

    `start` and each of `goals` is a row and a column, counted from 1. They replace the maze's own.
    `scenario` chooses among several mazes or sheets. `keep` puts back parts that are left out, such as "margin".
    In a picture, the grid fills `crop` (left, top, right, bottom, in pixels), and has `rows` and `cols`.
    """
    choices = Choices(
        legend=legend, start=start, goals=goals, scenario=scenario, keep=keep, crop=crop, rows=rows, cols=cols
    )
    try:
        return open_maze(name_or_path, choices).maze
    except GridNeededError as error:
        error.add_note("In Python, pass crop=(left, top, right, bottom), rows= and cols=.")
        raise


def open_maze(name_or_path: str | Path, choices: Choices | None = None, map_path: Path | None = None) -> Reading:
    """As `load_maze`, and tells how the file was read. A scenario's map is at `map_path`, or else beside it."""
    path = Path(name_or_path)
    if isinstance(name_or_path, str) and not path.is_file() and (name := bundled_name(name_or_path)):
        path = MAZES / f"{name}.txt"
    if not path.exists():
        advice = "" if path.suffix else f" {suggestion(str(name_or_path), bundled_mazes())}"
        raise InputError(f"There is no file or bundled maze called {name_or_path}.{advice}")

    def find_map(name: str) -> bytes | None:
        beside = path.parent / name
        return _bytes_of(map_path or beside) if map_path or beside.is_file() else None

    return read_maze(_bytes_of(path), path.name, choices, find_map)


def _bytes_of(path: Path) -> bytes:
    """Just enough to tell that a file is too large."""
    with path.open("rb") as file:
        return file.read(MAX_FILE_BYTES + 1)
