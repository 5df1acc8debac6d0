"""A lesson as its file states it, in TOML. docs/lessons.md describes every key."""

import re
import tomllib
from functools import cache
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, ConfigDict, Field, ValidationError, model_validator

from fabl.data import TEMPLATES
from fabl.errors import InputError, Model, explain
from fabl.lab.documents import check_format
from fabl.lab.recipe import MAX_PANES, Pane
from fabl.learning.settings import Value
from fabl.maze.bundled import bundled_mazes
from fabl.maze.formats import read_maze
from fabl.maze.model import Maze

VERSION = 1
MAX_LESSON_BYTES = 2**20
SUFFIX = ".fabl.toml"
MILESTONES = {"first route": (1, min), "every route": (1, max), "first shortest route": (2, min)}
"""For each: its place in `curve.MARKS`, and whether the first pane or the last decides."""

Prose = Annotated[str, AfterValidator(lambda text: " ".join(text.split())), Field(max_length=600)]
Number = Annotated[int, Field(ge=1, strict=True)]
"""Panes, rows, columns and choices count from 1, as the page does."""


class _WithSettings(Model):
    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Value] = Field(init=False)


class Entrant(_WithSettings):
    name: str

    def pane(self) -> Pane:
        return Pane(learner=self.name, settings=self.model_extra or {})


class Tuning(_WithSettings):
    pane: Number


class Question(Model):
    pane: Number
    move: Literal["up", "right", "down", "left"]


class Step(Model):
    text: Prose
    choices: tuple[Annotated[Prose, Field(max_length=60)], ...] = Field(default=(), max_length=4)
    answer: Number | None = None
    watch: Prose = ""

    maze: str | None = None
    learners: tuple[Entrant, ...] | None = Field(default=None, min_length=1, max_length=MAX_PANES)
    seed: int | None = None
    tune: Tuning | None = None

    until: str | None = None
    moves: str | None = Field(default=None, pattern="^[URDL ]*[URDL][URDL ]*$", max_length=10_000)
    seconds: float = Field(default=4, ge=0.1, le=600)

    view: dict[str, bool | str] = Field(default={})
    inspect: tuple[Number, Number] | None = None
    why: Question | None = None
    diagnose: Number | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if bool(self.choices) != (self.answer is not None) or (self.answer or 0) > len(self.choices):
            raise InputError("A question needs choices, and an answer that is the number of one of them.")
        if self.until and self.moves:
            raise InputError("A step has until or moves, not both.")
        if self.why and not self.inspect:
            raise InputError("why needs a cell: add inspect = [row, column].")
        return self

    @property
    def restarts(self) -> bool:
        return (self.maze, self.learners, self.seed) != (None, None, None)

    @property
    def plays(self) -> bool:
        return bool(self.until or self.moves)


class Lesson(Model):
    format: Literal["fabl-lesson"]
    version: Literal[1]
    title: Annotated[Prose, Field(min_length=1, max_length=80)]
    summary: Prose = ""
    topic: Annotated[Prose, Field(max_length=80)] = ""
    maze: str
    learners: tuple[Entrant, ...] = Field(min_length=1, max_length=MAX_PANES)
    seed: int = 1
    steps: tuple[Step, ...] = Field(min_length=1, max_length=40)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.steps[0].plays:
            raise InputError("The first step sets the scene, so it has no until or moves.")
        return self


def maze_of(text: str) -> Maze:
    """A bundled maze by name, or one drawn as in a maze file. Never a path: a lesson may come from anyone."""
    name = text.strip()
    if name in bundled_mazes():
        return bundled_mazes()[name]
    if re.fullmatch(r"[a-z][\w-]+(\.\w+)?", name):
        raise InputError(f"There is no maze called {name[:40]!r}. Draw one, or name {', '.join(bundled_mazes())}.")
    return read_maze(text.encode()).maze


def read_lesson(data: bytes) -> Lesson:
    if len(data) > MAX_LESSON_BYTES:
        raise InputError(f"It takes more than {MAX_LESSON_BYTES // 2**20} MiB, which is the limit for a lesson.")
    try:
        document = tomllib.loads(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError("It is not UTF-8 text. Save it again as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"It is not a saved run, nor a lesson in TOML: {error}.") from None
    check_format(document, "fabl-lesson", VERSION)
    try:
        return Lesson.model_validate(document)
    except ValidationError as error:
        raise InputError(_explain(error)) from None


def _explain(error: ValidationError) -> str:
    # A mistyped key also makes the right one missing, and is the more useful of the two to hear of.
    first: Any = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
    place = first["loc"]
    step = f"Step {place[1] + 1}: " if place[:1] == ("steps",) and len(place) > 1 else ""
    key = next((part[:40] for part in place[2 * bool(step) :] if isinstance(part, str)), "")
    if first["type"] == "value_error":
        return step + explain(error)
    if first["type"] == "extra_forbidden":
        return f"{step}There is no key called {str(place[-1])[:40]!r}."
    return f"{step}{key}: {first['msg']}."


@cache
def bundled_lessons() -> dict[str, bytes]:
    """Each file by its lesson's name, in the course's order."""
    paths = sorted((TEMPLATES / "lessons").glob(f"*{SUFFIX}"))
    return {path.name.removesuffix(SUFFIX).partition("-")[2]: path.read_bytes() for path in paths}


def bundled_lesson(name: str) -> bytes:
    if name not in bundled_lessons():
        raise InputError(f"There is no lesson called {name[:40]!r}. The Lessons page lists them.")
    return bundled_lessons()[name]
