"""The mazes that come with the package, and the one way to load a maze by name or path."""

from functools import cache
from pathlib import Path

from fabl.data import MAZES
from fabl.errors import InputError
from fabl.maze.formats import native
from fabl.maze.model import Maze

_MENU = (
    *("loops", "corridor", "open-room", "one-route", "two-ways", "holes", "micromouse"),
    *("paper-single", "paper-multi", "cliff", "dyna", "four-rooms", "frozen-lake-4x4", "frozen-lake-8x8"),
)


@cache
def bundled_mazes() -> dict[str, Maze]:
    """Every bundled maze by name, in the order for a menu."""
    found = {path.stem: path for path in sorted(MAZES.glob("*.txt"))}
    names = [name for name in _MENU if name in found] + [name for name in found if name not in _MENU]
    return {name: native.read(found[name].read_text("utf-8-sig").splitlines()) for name in names}


def load_maze(name_or_path: str | Path, legend: str | None = None) -> Maze:
    """The bundled maze of that name, or the maze in that file."""
    if isinstance(name_or_path, str) and name_or_path in bundled_mazes():
        return bundled_mazes()[name_or_path]
    if not Path(name_or_path).exists():
        raise InputError(f"There is no file or bundled maze called {name_or_path}.")
    return native.read(Path(name_or_path).read_text("utf-8-sig").splitlines())
