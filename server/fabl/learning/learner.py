"""A learner's entry in the catalogue."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from fabl.learning.log import Log
from fabl.learning.rule import Rule, no_choice, no_error
from fabl.maze.model import Maze
from fabl.settings import Setting, Settings

if TYPE_CHECKING:
    from fabl.learning.agent import Agent

BOOK = "Sutton and Barto, Reinforcement Learning: An Introduction (second edition)"

# The menu's headings for the book's learners.
CHAPTER = {
    number: f"Chapter {number}: {title}"
    for number, title in (
        (4, "dynamic programming"),
        (5, "Monte Carlo"),
        (6, "temporal differences"),
        (7, "n steps"),
        (8, "planning"),
        (9, "approximation"),
        (12, "eligibility traces"),
        (13, "policy gradients"),
    )
}

Timing = Literal["step", "backward", "at-once"]
"""When values change: after each step, or at an episode's end in a backward sweep or all at once."""
ValueKind = Literal["return", "confidence", "state"]
"""Action values that can be compared with Q*, trust in an action, or state values."""
Arrows = Literal["policy", "final"]
Square = tuple[int, int, int]
"""A top row, a left column and a side, in cells. It may reach past the maze's edge."""


@dataclass(frozen=True)
class Formula:
    """One kind of update, as the inspector shows it. Spaces separate the tokens, and `^` raises the next token."""

    symbols: str
    numbers: str
    """The right-hand side, with {old} for the value before the update, and a {name} for each other term."""
    remark: str = ""
    """A few words on this update. It may name terms too."""

    @cached_property
    def terms(self) -> tuple[str, ...]:
        """In the order in which they are first named. The rule gives their values to `set_value` in this order."""
        return tuple(
            name for name in dict.fromkeys(re.findall(r"{(\w+)}", self.numbers + self.remark)) if name != "old"
        )


@dataclass(frozen=True)
class Workings:
    """Something that a learner keeps beside its values, such as traces, which the page draws as a layer."""

    label: str
    help: str
    read: Callable[[Any, Log], NDArray[np.float64]]
    """From the learner's state, a strength from 0 to 1 for each cell."""
    tiles: Callable[[Any, int], list[Square]] | None = None
    """From the learner's state and a cell, the tiles that hold the cell."""


@dataclass(frozen=True, eq=False)
class Learner:
    name: str
    label: str
    summary: str
    source: str
    group: str
    """Its heading in the menu."""
    rule: Rule[Any]
    settings: tuple[Setting, ...]
    formulas: tuple[Formula, ...]
    timing: Timing = "step"
    values: ValueKind = "return"
    arrows: Arrows = "policy"
    """The arrows that its pane shows by default."""
    on_policy: bool = False
    """Whether it assumes that the walk it learns from is its own."""
    caveat: str = ""
    """What it assumes or keeps that the others do not. Shown wherever it is compared."""
    workings: Workings | None = None
    plans: bool = False
    """Whether it also updates from a model, so that its updates must be counted beside its steps."""
    walks: bool = True
    """False for dynamic programming, whose step is one state's update and whose episode is one sweep."""
    fit: Callable[[Maze, Settings, int], Settings] | None = None
    """Its own defaults for a maze, given also its other settings and the steps to the goal."""
    stands_in_for: str = ""
    """Another learner, whose settings in a maze apply to this one too."""
    agent_class: "type[Agent] | None" = None
    """For a learner whose steps the usual agent cannot take."""
    file_version: int | None = None
    """For a student's rule: which saved version of its file this is. No other version has the same number."""
    file_sha256: str = ""
    """For a student's rule: the hash of its file, which names this version outside the lab."""

    @property
    def predicts(self) -> bool:
        """Whether it is given a policy, and only learns that policy's values."""
        return self.rule.error is not no_error

    @property
    def follows_values(self) -> bool:
        """Whether nothing but its values steers it."""
        return self.walks and self.rule.choose is no_choice and self.rule.policy == self.rule.values
