"""A lesson as its file states it, in TOML. docs/lessons.md describes every key."""

import re
from functools import cache
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, ConfigDict, Field, PlainSerializer, model_validator

from fabl.data import TEMPLATES
from fabl.documents import read_toml
from fabl.errors import InputError, Model, reading_a_file
from fabl.lab.lessons.edits import MazeEdit, Number, Place
from fabl.lab.lessons.facts import FIGURES_OF_VERSION_3, figures_in
from fabl.lab.saved import MEASURES_OF_VERSION_4
from fabl.maze.bundled import bundled_mazes, bundled_name
from fabl.maze.formats import Choices, LegendError, read_maze
from fabl.maze.model import Maze
from fabl.race.recipe import MAX_PANES, Moves, Pane
from fabl.settings import Value
from fabl.wording import must_be, no_such, shown

VERSION = 3
MAX_LESSON_STEPS = 40
MAX_LESSON_BYTES = 2**20
SUFFIX = ".fabl.toml"
_LIKE_A_NAME = re.compile(r"[^\n#]{0,80}?[^\W\d]{2}[^\n#]{0,80}")
_DRAWING = "# for a wall, . for an open cell, S for the start, G for a goal, H for a hole and C for a cliff"


def one_line(text: str) -> str:
    return " ".join(text.split())


def spaced_out(lines: str) -> str:
    """As a file holds them. There, only an empty line begins a new line."""
    return lines.replace("\n", "\n\n")


def _lines_of(text: str) -> str:
    return "\n".join(map(one_line, re.split(r"\n\s*\n", text.strip())))


Prose = Annotated[str, AfterValidator(one_line), Field(max_length=600)]
Lines = Annotated[str, AfterValidator(_lines_of), Field(max_length=600), PlainSerializer(spaced_out)]


class _WithSettings(Model):
    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Value] = Field(init=False)


class LessonLearner(_WithSettings):
    name: str

    def pane(self) -> Pane:
        return Pane(learner=self.name, settings=self.model_extra or {})


class Tuning(_WithSettings):
    pane: Number


class Question(Model):
    pane: Number
    move: Literal["up", "right", "down", "left"]


class LessonStep(Model):
    text: Lines
    choices: tuple[Annotated[Prose, Field(max_length=120)], ...] = Field(default=(), max_length=4)
    answer: Number | None = None
    watch: Lines = ""

    run: str | None = None

    maze: str | None = None
    learners: tuple[LessonLearner, ...] | None = Field(default=None, min_length=1, max_length=MAX_PANES)
    seed: int | None = None
    tune: Tuning | None = None
    edit: MazeEdit | None = None

    until: str | None = None
    moves: Annotated[Moves, Field(max_length=10_000)] | None = None
    seconds: float = Field(default=4, ge=0, le=600)

    view: dict[str, bool | str] = Field(default={})
    inspect: Place | None = None
    why: Question | None = None
    diagnose: Number | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if bool(self.choices) != (self.answer is not None):
            has, lacks = ("choices", "answer") if self.choices else ("answer", "choices")
            raise InputError(f"A question needs both keys, but this has {has!r} and no {lacks!r}.")
        if (self.answer or 0) > len(self.choices):
            expected = f"the number of a choice, from 1 to {len(self.choices)}"
            raise InputError(f"'answer'{must_be(expected, self.answer)}")
        if self.until and self.moves:
            raise InputError("A step can have 'until' or 'moves', but this has both.")
        if self.run is not None and (self.restarts or self.plays or self.tune or self.edit):
            raise InputError("'run' gives a step's whole race. To change that race or play on, add another step.")
        if self.why and not self.inspect:
            raise InputError("'why' needs a cell. Add inspect = [row, column].")
        return self

    @property
    def restarts(self) -> bool:
        return (self.maze, self.learners, self.seed) != (None, None, None)

    @property
    def plays(self) -> bool:
        return bool(self.until or self.moves)

    @property
    def figures(self) -> set[str]:
        return figures_in(" ".join([self.text, self.watch, *self.choices]))

    @property
    def version(self) -> int:
        """The oldest version of the file that can hold it. A `run` and a drawn maze state their own versions."""
        if (
            self.figures.intersection(FIGURES_OF_VERSION_3)
            or (self.edit and self.edit.needs_version_3)
            or re.search("settled|sweep", self.until or "", re.IGNORECASE)
            or self.view.get("measure") in MEASURES_OF_VERSION_4
        ):
            return 3
        return 2 if self.run is not None or self.edit else 1


class Lesson(Model):
    format: Literal["fabl-lesson"]
    version: Literal[1, 2, 3]
    """Version 1 shows its text just as it is typed."""
    title: Annotated[Prose, Field(min_length=1, max_length=80)]
    summary: Prose = ""
    topic: Annotated[Prose, Field(max_length=80)] = ""
    maze: str | None = None
    learners: tuple[LessonLearner, ...] | None = Field(default=None, min_length=1, max_length=MAX_PANES)
    seed: int = 1
    steps: tuple[LessonStep, ...] = Field(min_length=1, max_length=MAX_LESSON_STEPS)

    @model_validator(mode="after")
    def _check(self) -> Self:
        versions = [step.version for step in self.steps]
        if (needed := max(versions)) > self.version:
            raise InputError(f"Step {versions.index(needed) + 1} needs version = {needed} at the top of the file.")
        if self.steps[0].run is None and (self.maze is None or self.learners is None):
            missing = "maze" if self.maze is None else "learners"
            raise InputError(f"{missing!r} is missing. A lesson gives its 'maze' and 'learners' above its steps.")
        if self.steps[0].plays:
            raise InputError(
                "The first step sets the scene, so it cannot have 'until' or 'moves'. Put a step before it."
            )
        return self


def maze_of(text: str) -> Maze:
    """A bundled maze by name, or one drawn as in a maze file. Never a path: a lesson may come from anyone."""
    if name := bundled_name(text):
        return bundled_mazes()[name]
    try:
        # A lesson has no preview in which to put spaces back, and version 1 of its format counts them as open cells.
        maze = read_maze(text.encode(), choices=Choices(keep=("margin", "padding")), strict=False).maze
        maze.require_ends()
    except InputError as error:
        if _LIKE_A_NAME.fullmatch(text.strip()):
            raise InputError(no_such("maze", text.strip(), bundled_mazes())) from None
        if isinstance(error, LegendError) and error.symbols:
            raise InputError(f"{error} Draw it with {_DRAWING}.") from None
        raise
    return maze


def read_lesson(data: bytes) -> Lesson:
    document = read_toml(data, "fabl-lesson", VERSION, MAX_LESSON_BYTES)
    with reading_a_file():
        return Lesson.model_validate(document)


@cache
def bundled_lessons() -> dict[str, bytes]:
    """Each file by its lesson's name, in the course's order."""
    paths = sorted((TEMPLATES / "lessons").glob(f"*{SUFFIX}"))
    return {path.name.removesuffix(SUFFIX).partition("-")[2]: path.read_bytes() for path in paths}


def bundled_lesson(name: str) -> bytes:
    if name not in bundled_lessons():
        raise no_such_lesson(name)
    return bundled_lessons()[name]


def no_such_lesson(name: str) -> InputError:
    return InputError(f"There is no lesson called {shown(name)}. The Lessons page lists them.")
