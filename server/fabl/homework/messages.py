"""What the lab and the runner of a student's rule say to each other."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from fabl.homework.kinds import ONLY_Q, State, Tables
from fabl.learning.choice import Behaviour
from fabl.learning.log import Log
from fabl.learning.state import ActionValues
from fabl.maze.table import Table
from fabl.settings import Settings

MOST_MEMORY = 2**30
STEP_SECONDS, LOAD_SECONDS = 2.0, 5.0
SECONDS_FOR_EACH_STEP_OF_AN_EPISODE = 20e-6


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
    """The number and the text of each line that assigns to a table."""
    printed: str
    notes: tuple[str, ...] = ()
    """On functions that would never be called."""
    cannot_rewind: str | None = None
    """Why no race can run it. A check never rewinds, and so it can."""
    tables: Tables = ONLY_Q

    def asks_for(self, name: str) -> bool:
        return any(name in wanted for wanted in self.parameters.values())


@dataclass(frozen=True)
class Request:
    code: Code
    table: Table | None
    """None for that of the process's last request."""
    state: State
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
    state: State
    log: Log
    variables: bytes
    steps: int
    episodes: NDArray[Any]
    moves: NDArray[np.uint8]
    out_of_time: bool
    seconds: float
    printed: str


class Call(NamedTuple):
    hook: str
    values: dict[str, Any]
    """What it may ask for, beside the tables and the settings."""


@dataclass(frozen=True)
class Script:
    """Calls to make on a freshly loaded rule. A turn has all the calls between two choices of a move."""

    q: ActionValues
    """The rule's tables side by side: four columns for Q or H, and a last one for V. -inf stands for no value."""
    cols: int
    settings: Settings
    turns: list[list[Call]]
    seed: int
    """Of the rule's own random numbers."""


class Entry(NamedTuple):
    """One value in one turn of a replay's first script. The action of a V is -1."""

    turn: int
    state: int
    action: int


@dataclass(frozen=True)
class Replay:
    code: Code
    scripts: list[Script]
    explained: Entry | None = None


class Assignment(NamedTuple):
    line: int
    code: str
    numbers: str
    """The value's formula with numbers in place of its names. Empty if that cannot be worked out."""
    value: float


@dataclass
class Replayed:
    """As far as the rule got. Each list of lists has one for each script that was begun."""

    tables: list[list[ActionValues]]
    """As in `Script.q`, after each turn in which it could learn."""
    choices: list[list[int]]
    assignments: list[Assignment]
    """To the entry that was to be explained."""
    fault: "Fault | None" = None
    printed: str = ""


@dataclass(frozen=True)
class Heartbeat:
    """Where a busy runner is."""

    step: int
    line: int | None
    episode_steps: int

    @property
    def allowed_seconds(self) -> float:
        """For this step, or for loading the file."""
        usual = STEP_SECONDS if self.step else LOAD_SECONDS
        return usual + SECONDS_FOR_EACH_STEP_OF_AN_EPISODE * self.episode_steps


@dataclass(frozen=True)
class Fault:
    file: str
    line: int | None
    cause: str
    step: int = 0
    """The step that failed, counted from 1; 0 if that is not known."""
    printed: str = ""
    fatal: bool = False
    """Whether it cost a process, or seconds of waiting."""
    waiting: bool = False
    """Whether nothing is wrong but that nobody has let the code run."""

    @property
    def text(self) -> str:
        return f"{self.file}, line {self.line}: {self.cause}" if self.line else f"{self.file}: {self.cause}"

    @property
    def text_without_file(self) -> str:
        return f"Line {self.line}: {self.cause}" if self.line else self.cause


Question = Code | Request | Replay


class Runner(Protocol):
    def ask(self, question: Question) -> Any:
        """A `FileSummary` for a `Code`, a `Result` for a `Request`, a `Replayed` for a `Replay`; or a `Fault`."""


def code_in(question: Question) -> Code:
    return question if isinstance(question, Code) else question.code
