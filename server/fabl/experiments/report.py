"""What an experiment found, in a form that the page, the terminal and the exports can all show."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from fabl.errors import InputError, Model
from fabl.experiments.charts.figures import Figure
from fabl.experiments.contestants import Contestant
from fabl.experiments.plans import Plan
from fabl.experiments.runner import Testbed, TrialResult
from fabl.experiments.statistics import Estimate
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


class Cell(Model):
    text: str
    detail: str = ""
    tone: Literal["", "good", "bad"] = ""
    key: Key | None = None


class ResultTable(Model):
    title: str
    head: list[Cell]
    rows: list[list[Cell]]
    view: View = Field(default={})
    charted: bool = False
    """Whether it only repeats a chart, for those who cannot see that."""


class TrialLink(Model):
    """A trial that the race can open. Points of a figure name one by its place in `Report.runs`."""

    label: str
    pane: int
    seed: int
    steps: int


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
    findings: dict[str, Any]
    """The tables' numbers, for programs."""
    sheets: dict[str, Sheet]

    @model_validator(mode="after")
    def _check_sheets(self) -> Self:
        if "trials" not in self.sheets or any(len(set(map(len, s.values()))) != 1 for s in self.sheets.values()):
            raise InputError("A report needs a sheet of trials, and columns of one length in each sheet.")
        return self


CUT_OFF_HEADING = Cell(text="Cut off", detail="by a step limit")


def sheet_of(rows: Sequence[Mapping[str, Any]]) -> Sheet:
    return {name: [row[name] for row in rows] for name in rows[0]}


def name_of(maze: Maze) -> str:
    return maze.name or f"{maze.rows} × {maze.cols} maze"


def number(value: float) -> str:
    """Whole from 1,000, and three or four digits below."""
    if abs(value) >= 1000 or value == round(value):
        text = f"{value:,.0f}"
    else:
        text = f"{value:.1f}" if abs(value) >= 10 else f"{value:.3g}"
    return text.replace("-", "−")


def plural(count: float, noun: str) -> str:
    return f"{number(count)} {noun}{'' if count == 1 else 's'}"


def key_of(contestant: Contestant, mark: str = "") -> Key:
    return Key(label=contestant.label, tint=contestant.tint, dash=contestant.dash, mark=mark)


def estimate_cell(found: Estimate, failure: str = "no route", write: Callable[[float], str] = number) -> Cell:
    """The average over its interval. Failures are counted beside it."""
    if math.isnan(found.value):
        return Cell(text="not known")
    if math.isinf(found.value):
        return Cell(text=failure, detail=f"in {found.failed} of {found.trials}", tone="bad")
    match math.isfinite(found.low), math.isfinite(found.high):
        case True, True:
            interval = f"{write(found.low)} to {write(found.high)}"
        case True, False:
            interval = f"{write(found.low)} or more"
        case False, True:
            interval = f"{write(found.high)} or less"
        case _:
            interval = ""
    failed = f"{found.failed} failed" if found.failed else ""
    return Cell(text=write(found.value), detail="; ".join(filter(None, [interval, failed])))


def failed_heading(testbed: Testbed) -> Cell:
    return Cell(text="Failed", detail="never succeeds" if testbed.judge.slips else "no final route")


def failed_cell(testbed: Testbed, outcomes: Sequence[TrialResult]) -> Cell:
    if not testbed.judge.slips:
        return count_cell(sum(math.isinf(trial.final_route) for trial in outcomes), len(outcomes))
    if any(math.isnan(trial.success) for trial in outcomes):
        return Cell(text="not known")
    return count_cell(sum(trial.success == 0 for trial in outcomes), len(outcomes))


def count_cell(count: int, trials: int, detail: str = "") -> Cell:
    return Cell(text=f"{count} of {trials}", detail=detail, tone="bad" if count else "")


def cut_off_cell(outcomes: Sequence[TrialResult]) -> Cell:
    """Trials in which an episode met the step limit, or which met the budget."""
    episodes, stopped = sum(trial.cut_off for trial in outcomes), sum(trial.stopped for trial in outcomes)
    details = [plural(episodes, "episode") if episodes else "", f"{stopped} stopped" if stopped else ""]
    count = sum(bool(trial.cut_off or trial.stopped) for trial in outcomes)
    return count_cell(count, len(outcomes), "; ".join(filter(None, details)))


def budget_notes(outcomes: Iterable[TrialResult], budget: int) -> list[str]:
    stopped = sum(trial.stopped for trial in outcomes)
    note = f"{plural(stopped, 'trial')} used up the budget of {plural(budget, 'step')}, and stopped early."
    return [note] if stopped else []
