"""What an experiment found, in a form that the page, the terminal and the exports can all show."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from fabl.errors import InputError, Model
from fabl.experiments.charts.figures import Figure
from fabl.experiments.contestants import Contestant
from fabl.experiments.plans import Plan
from fabl.maze.model import Maze
from fabl.race.recipe import Pane

View = dict[str, str]
"""The choices under which a page shows something. A file or a terminal shows everything."""
Sheet = dict[str, list[bool | int | float | str | None]]
"""Tidy data, by column."""


class Option(Model):
    name: str
    label: str
    choices: dict[str, str]
    first: str


class Chart(Model):
    name: str
    caption: str
    figure: Figure
    view: View = Field(default={})


class Key(Model):
    """A learner's line in the figures."""

    label: str
    tint: str
    dash: int
    mark: str = ""
    """Its symbol, where single trials are drawn."""
    letter: str = ""
    """The end of its label, if it has a twin."""


class Cell(Model):
    text: str
    detail: str = ""
    tone: Literal["", "good", "bad", "mixed"] = ""
    key: Key | None = None


class ResultTable(Model):
    title: str
    head: list[Cell]
    rows: list[list[Cell]]
    view: View = Field(default={})
    charted: bool = False
    """Whether a chart or the headline says the same. The page then keeps it for screen readers."""


class TrialLink(Model):
    """A trial that the race can open. Points of a figure name one by its place in `Report.runs`."""

    label: str
    pane: int
    seed: int
    steps: int


class LearnerFile(Model):
    """A student's rule, as it was when the experiment ran."""

    learner: str
    file: str
    sha256: str


class Report(Model):
    plan: Plan
    title: str
    answer: str
    options: list[Option] = Field(default=[])
    charts: list[Chart]
    tables: list[ResultTable]
    notes: list[str]
    command: str
    keys: list[Key] = Field(default=[])
    panes: list[Pane] = Field(default=[])
    runs: list[TrialLink] = Field(default=[])
    setup: list[ResultTable] = Field(default=[])
    """Every setting. Only the exported page shows these, and the mazes."""
    mazes: list[Maze] = Field(default=[], max_length=64)
    """For a plan that holds no maze itself."""
    learner_files: list[LearnerFile] = Field(default=[])
    findings: dict[str, Any]
    """The tables' numbers, for programs."""
    sheets: dict[str, Sheet]

    @model_validator(mode="after")
    def _check_sheets(self) -> Self:
        if "trials" not in self.sheets or any(len(set(map(len, s.values()))) != 1 for s in self.sheets.values()):
            raise InputError("A report needs a sheet of trials, and columns of one length in each sheet.")
        return self


def sheet_of(rows: Sequence[Mapping[str, Any]]) -> Sheet:
    return {name: [row[name] for row in rows] for name in rows[0]}


def key_of(contestant: Contestant, mark: str = "") -> Key:
    return Key(label=contestant.label, tint=contestant.tint, dash=contestant.dash, mark=mark, letter=contestant.letter)
