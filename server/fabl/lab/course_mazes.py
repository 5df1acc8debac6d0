"""The maze files in a lecturer's folder. A file is read again when it changes, so it can be edited in use."""

import hashlib
import os
import re
import threading
from functools import lru_cache
from pathlib import Path

from fabl.errors import REFUSALS, InputError, explain
from fabl.lab.course_folder import LESSON_ENDING, BadFile, entries_of, refusing_unreadable, shown_name
from fabl.maze.bundled import open_maze
from fabl.maze.formats import GridNeededError, LegendError
from fabl.maze.model import Maze

# The mazes are sent with each Race and Experiments page.
MAX_MAZES = 50
MAX_BYTES = 2**20
_FILES_REMEMBERED = 1024
_NO_MAZE = re.compile(
    r"^(readme|licen[cs]e)\b|^(thumbs\.db|desktop\.ini|#.*#)$|(~|\.(bak|orig|tmp|pdf|docx?|pptx?|od[tp]|html?|tex))$"
    r"|\.fabl\b.*\.json$",
    re.IGNORECASE,
)
_ADVICE = "Import it on the Race page, and export it as text."
_lock = threading.Lock()


def course_mazes(folder: Path | None) -> tuple[dict[str, Maze], list[BadFile]]:
    """The mazes by id, in the order for a menu, and the files that cannot be offered."""
    paths = [path for path in entries_of(folder) if _may_be_a_maze(path)]
    # A scenario's maze is made from a map beside it.
    maps = [path for path in paths if path.suffix == ".map"] if any(path.suffix == ".scen" for path in paths) else []
    mazes: dict[str, Maze] = {}
    bad_files: list[BadFile] = []
    room = MAX_BYTES
    for path in (path for path in paths if path not in maps):
        try:
            if len(mazes) == MAX_MAZES:
                raise InputError(f"A course has at most {MAX_MAZES} mazes.")
            maze = _maze_in(path, maps)
            if (size := len(maze.model_dump_json().encode())) > room:
                raise InputError(f"With it, the course's mazes would pass the limit of {MAX_BYTES // 2**20} MB.")
        except InputError as error:
            bad_files.append(BadFile(filename=shown_name(path), cause=str(error)))
            continue
        if any(other.name == maze.name for other in mazes.values()):
            maze = maze.model_copy(update={"name": shown_name(path)[:80]})
        mazes[_id_of(path)], room = maze, room - size
    return mazes, bad_files


def _may_be_a_maze(path: Path) -> bool:
    return not (_NO_MAZE.search(path.name) or LESSON_ENDING.search(path.name)) and path.is_file()


def _id_of(path: Path) -> str:
    """Never a bundled maze's name, and short enough for a library's entry to name it as its source."""
    return f"course/{hashlib.sha256(os.fsencode(path.name)).hexdigest()[:16]}"


def _maze_in(path: Path, maps: list[Path]) -> Maze:
    with _lock, refusing_unreadable():  # a class arrives at once
        versions = tuple((found.st_mtime_ns, found.st_size) for found in map(Path.stat, [path, *maps]))
        outcome = _maze_or_cause(path, versions)
    if isinstance(outcome, str):
        raise InputError(outcome)
    return outcome


@lru_cache(_FILES_REMEMBERED)
def _maze_or_cause(path: Path, _versions: object) -> Maze | str:
    try:
        maze = open_maze(path).maze
    except (LegendError, GridNeededError) as error:
        return f"{error} {_ADVICE}"
    except REFUSALS as error:
        return explain(error)
    if maze.missing_ends():
        return f"It does not mark both a start and a goal. {_ADVICE}"
    return maze
