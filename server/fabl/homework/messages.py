"""What the lab and a learner's process say to each other."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fabl.learning.choice import Behaviour
from fabl.learning.log import Log
from fabl.learning.state import ActionValues
from fabl.maze.table import Table
from fabl.settings import Settings

MOST_MEMORY = 2**30


class OnlyQ(NamedTuple):
    """The state of a student's rule, beside its file's variables."""

    q: ActionValues


class Code(NamedTuple):
    """One version of a learner's file."""

    file: str
    source: bytes


@dataclass(frozen=True)
class FileSummary:
    """The answer to a `Code`: what the catalogue must know of it."""

    summary: str
    parameters: dict[str, tuple[str, ...]]
    """What each of its hooks asks for."""
    settings: dict[str, bool | int | float | None]
    """With the default that the file gives, if any."""
    updates: tuple[tuple[int, str], ...]
    """The number and the text of each line that assigns to Q."""
    printed: str


@dataclass(frozen=True)
class Request:
    code: Code
    table: Table | None
    """None for that of the process's last request."""
    q: ActionValues
    log: Log
    """With its trajectory trimmed."""
    behaviour: Behaviour
    settings: Settings
    variables: bytes
    """The file's top-level variables and random state. Empty at the beginning of a run."""
    steps: int
    episodes: int
    moves: NDArray[np.uint8]
    scripted: bool
    seconds: float
    """After this long it answers with the steps that it has taken."""


@dataclass(frozen=True)
class Result:
    q: ActionValues
    log: Log
    variables: bytes
    steps: int
    episodes: NDArray[Any]
    moves: NDArray[np.uint8]
    out_of_time: bool
    seconds: float
    printed: str


@dataclass(frozen=True)
class Heartbeat:
    """Where a busy process is."""

    step: int
    line: int | None
    episode_steps: int


@dataclass(frozen=True)
class Fault:
    text: str
    """Names the file and, where it is known, the line."""
    step: int = 0
    """The step that failed, counted from 1; 0 if that is not known."""
    printed: str = ""
    fatal: bool = False
    """Whether it cost a process."""


def place(code: Code, line: int | None) -> str:
    return f"{code.file}, line {line}" if line else code.file
