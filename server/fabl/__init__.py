"""FABL Lab: watch reinforcement learning happen. docs/python.md describes this API."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fabl.errors import InputError
    from fabl.learning.catalogue import LEARNERS
    from fabl.maze.bundled import load_maze
    from fabl.maze.generators import Blueprint, generate
    from fabl.maze.model import Maze, Rules
    from fabl.maze.paths import shortest_steps
    from fabl.notebook.checking import CheckResult, check
    from fabl.notebook.training import Trial, train

__all__ = [
    "LEARNERS",
    "Blueprint",
    "CheckResult",
    "InputError",
    "Maze",
    "Rules",
    "Trial",
    "check",
    "generate",
    "load_maze",
    "shortest_steps",
    "train",
]

_HOMES = (
    "errors",
    "maze.model",
    "maze.paths",
    "maze.bundled",
    "maze.generators",
    "learning.catalogue",
    "notebook.training",
    "notebook.checking",
)


def __getattr__(name: str) -> object:
    # Loaded on first use, so that `fabl --help` does not wait for numba.
    if name in __all__:
        for home in _HOMES:
            module = importlib.import_module(f"fabl.{home}")
            if hasattr(module, name):
                return getattr(module, name)
    raise AttributeError(f"module 'fabl' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
