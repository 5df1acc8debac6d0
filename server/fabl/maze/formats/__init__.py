"""Maze files, a module a format. `read_maze` tells the format by the content, not by the file's name."""

from collections.abc import Callable
from pathlib import PureWindowsPath
from typing import NamedTuple

import numpy as np

from fabl.documents import text_of
from fabl.errors import InputError
from fabl.maze.drawing import has_thin_walls, inner_walls, rows_of
from fabl.maze.formats import grid, mms, movingai, native, pictures
from fabl.maze.formats.choices import Choices, with_ends
from fabl.maze.formats.code import script
from fabl.maze.formats.ends import missing_ends
from fabl.maze.formats.movingai import MapNeededError
from fabl.maze.formats.reading import (
    MAX_FILE_BYTES,
    Entry,
    GridNeededError,
    LegendError,
    Omissions,
    Reading,
    parse_legend,
    too_large,
)
from fabl.maze.formats.rows import Row, leave_out
from fabl.maze.formats.sheets import workbook
from fabl.maze.formats.text import key, plain, terminal
from fabl.maze.model import LAYERS, MAX_SIDE, OPEN, WALL, Maze, Rules
from fabl.wording import no_such

__all__ = [
    "MAX_FILE_BYTES",
    "MEDIA_TYPES",
    "Choices",
    "Entry",
    "Export",
    "GridNeededError",
    "LegendError",
    "MapNeededError",
    "Reading",
    "read_maze",
    "write_maze",
]

MEDIA_TYPES = {"txt": "text/plain", "csv": "text/csv", "png": "image/png"}
"""The formats that we write; `txt` is our own."""

_MAX_LINES = 8 * MAX_SIDE

FindMap = Callable[[str], bytes | None]


class Export(NamedTuple):
    data: bytes
    losses: list[str]
    """What the format could not hold, in sentences."""


def read_maze(
    data: bytes,
    filename: str = "",
    choices: Choices | None = None,
    find_map: FindMap | None = None,
    strict: bool = True,
) -> Reading:
    """Reads any kind of maze file. For a `.scen` file, `find_map` gives the bytes of the map with a given name.

    Unless it is `strict`, a choice that does not apply to the file is ignored.
    """
    choices = choices or Choices()
    reading = _read(data, filename, choices, find_map)
    if strict:
        _require_used(choices, reading)
    if choices.start or choices.goals:
        replaced = ("The start ",) * bool(choices.start) + ("The goal",) * bool(choices.goals)
        notes = [note for note in reading.notes if not note.startswith(replaced)]
        maze = with_ends(reading.maze, choices.start, choices.goals)
        reading = reading.model_copy(update={"maze": maze, "notes": notes})
    if not reading.maze.name:
        name = "".join(filter(str.isprintable, PureWindowsPath(filename).stem))[:80]
        reading = reading.model_copy(update={"maze": reading.maze.model_copy(update={"name": name})})
    left_out = [f"{part.name} is left out." for part in reading.parts if not part.kept]
    return reading.noting(*left_out, *missing_ends(reading.maze))


def _require_used(choices: Choices, reading: Reading) -> None:
    """A choice that changes nothing is a mistake, which the user should hear of."""
    if reading.scenarios is None and choices.scenario != 1:
        raise InputError("The file has only one maze, so there are no scenarios to choose from.")
    if reading.picture is None and (choices.crop or choices.rows or choices.cols):
        raise InputError("Only a picture can be cropped, or be given its rows and columns.")
    ids = [part.id for part in reading.parts]
    # A legend for a row's symbols can make it part of the maze, and then there is nothing to put back.
    if not choices.legend and (unknown := [name for name in choices.keep if name not in ids]):
        raise InputError(no_such("part", unknown[0], ids) if ids else "No part is left out, so none can be put back.")


def write_maze(maze: Maze, format: str) -> Export:
    if format not in MEDIA_TYPES:
        raise InputError(f"A maze is saved as txt, csv or png, not {format[:20]!r}.")
    if format == "txt":
        data = native.write(maze)
        if len(data) > MAX_FILE_BYTES:
            raise InputError("With so many painted cells the file would pass 8 MB, and could not be opened again.")
        return Export(data, [])
    extras = {
        "name": maze.name,
        "note": maze.note,
        "rules": maze.rules != Rules(),
        **{f"{noun}s": getattr(maze, layer) for layer, noun in LAYERS.items()},
        "settings": maze.settings,
    }
    lost = ", ".join(name for name, value in extras.items() if value)
    losses = [f"{format.upper()} leaves out the maze's {lost}. A .txt file holds everything."] if lost else []
    if format == "png":
        return Export(pictures.png.write(maze), losses)
    if has_thin_walls(maze):
        maze = _with_block_walls(maze)
        losses.append(f"CSV has no thin walls, so they became cells: {maze.rows} × {maze.cols}, with twice the steps.")
    return Export(grid.write_csv(maze), losses)


def _read(data: bytes, filename: str, choices: Choices, find_map: FindMap | None) -> Reading:
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"The file is larger than the limit of {MAX_FILE_BYTES // 2**20} MB.")
    if pictures.recognises(data):
        return pictures.read(data, parse_legend(choices.legend), choices)
    if workbook.recognises(data):
        return workbook.read(data, choices)
    lines, notes = terminal.without_colours(_lines_of(data))
    return _read_text(lines, filename, choices, find_map).noting(*notes)


def _read_text(lines: list[str], filename: str, choices: Choices, find_map: FindMap | None) -> Reading:
    given = parse_legend(choices.legend)
    if mms.recognises(lines, filename):
        return _below(mms.heading(lines), lines, choices, mms.read(lines))
    if not native.recognises(lines) and movingai.is_scenario(lines):

        def read_map(name: str) -> Reading:
            if (found := find_map(name) if find_map else None) is None:
                raise MapNeededError(name)
            return _read(found, name, Choices(legend=choices.legend), None)

        return movingai.read_scenario(lines, choices.scenario, read_map)
    if native.recognises(lines):
        _check_length(lines)
        return _below(native.heading(lines), lines, choices, native.read(lines, given))
    return key.read_with_key(lines, choices, lambda keyed: _read_written(lines, filename, keyed))


def _read_written(lines: list[str], filename: str, choices: Choices) -> Reading:
    terminal.check_unnumbered(lines)
    if reading := script.read(lines, choices):
        return reading
    _check_length(lines)
    if movingai.is_map(lines):
        return _below(movingai.heading(lines), lines, choices, movingai.read_map(lines, parse_legend(choices.legend)))
    return plain.read(lines, filename, choices)


def _check_length(lines: list[str]) -> None:
    if len(lines) > _MAX_LINES:
        raise too_large(f"{len(lines):,} lines")


def _below(heading: int, lines: list[str], choices: Choices, reading: Reading) -> Reading:
    """Names the lines above a format that begins in a set way."""
    omissions = Omissions(choices.keep)
    leave_out([Row(at + 1, line, [line]) for at, line in enumerate(lines[:heading])], omissions)
    return reading.model_copy(update={"parts": list(omissions.parts.values())})


def _lines_of(data: bytes) -> list[str]:
    try:
        text = text_of(data)
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise InputError("The file is not a picture, a workbook or UTF-8 text. Save it as one of these.")
    # Web pages draw with spaces that do not break.
    return text.replace("\N{NO-BREAK SPACE}", " ").rstrip("\r\n").splitlines() or [""]


def _with_block_walls(maze: Maze) -> Maze:
    if 2 * max(maze.rows, maze.cols) - 1 > MAX_SIDE:
        raise InputError("CSV has no thin walls, and as cells they would pass the limit on size. Save as txt or png.")
    right, below = inner_walls(maze)
    solid = maze.where(WALL).reshape(right.shape)
    codes = np.full((2 * maze.rows - 1, 2 * maze.cols - 1), ord(WALL), np.uint8)
    codes[::2, ::2] = [list(row.encode()) for row in maze.grid]
    codes[::2, 1::2][~(right[:, :-1] | solid[:, :-1] | solid[:, 1:])] = ord(OPEN)
    codes[1::2, ::2][~(below[:-1] | solid[:-1] | solid[1:])] = ord(OPEN)
    return Maze(grid=rows_of(codes))
