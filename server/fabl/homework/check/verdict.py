"""What a check finds. These keys are also those of `fabl check --json`."""

from dataclasses import dataclass
from typing import Literal, TypedDict

from fabl.lab.saved import SavedRun
from fabl.settings import Settings

Mark = Literal["right", "wrong", "not checked"]
SKIPPED = "It skipped a part of the check. Does it alter a module?"


class WrongUpdate(TypedDict):
    kind: Literal["update"]
    situation: str
    """The world, its settings and the step, in sentences."""
    world: str
    settings: Settings
    step: int
    """Counted from 1, over all episodes of the walk."""
    state: int
    action: int
    """-1 for a value of V."""
    entry: str
    """The value that is wrong, such as "Q[4, 1] (row 2, column 1, right)"."""
    old: float
    expected: float
    got: float
    expected_formula: str
    """In symbols. Empty if our rule leaves the value alone."""
    expected_sum: str
    """In numbers, with its result; or a sentence."""
    got_formula: str
    """The student's line."""
    got_sum: str


class WrongChoice(TypedDict):
    kind: Literal["choice"]
    situation: str
    values: list[float | None]
    """Of up, right, down and left; null for a wall."""
    epsilon: float
    draws: int
    expected: list[float]
    """Each move's share of the draws."""
    got: list[float]


class Failure(TypedDict):
    """The rule could not be loaded, raised an error or was stopped. The hint has the message."""

    kind: Literal["failure"]
    situation: str


Difference = WrongUpdate | WrongChoice | Failure


class Verdict(TypedDict):
    name: str
    label: str
    passed: bool
    summary: str
    updates: Mark
    choices: Mark
    first_difference: Difference | None
    mistake: str | None
    """A short name for a usual mistake, such as "no-gamma". Two are joined by "+"."""
    hint: str | None
    line: int | None
    notes: list[str]
    printed: str


@dataclass(frozen=True)
class Finding:
    """The first thing that is wrong with a rule's updates, or with its choices."""

    difference: Difference
    hint: str
    mistake: str | None = None
    line: int | None = None
    run: SavedRun | None = None
    """Without the student's code."""


@dataclass(frozen=True)
class Check:
    verdict: Verdict
    run: SavedRun | None = None
    """The race of `run_with`, as yet without code."""

    def run_with(self, code: str) -> SavedRun | None:
        """The student's rule on the check's walk, at the step that went wrong."""
        return self.run and self.run.model_copy(update={"recipe": self.run.recipe.model_copy(update={"code": code})})
