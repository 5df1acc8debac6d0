"""What the table of learners says of each."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import NDArray

from fabl.learning.memory import Memory
from fabl.learning.rule import Rule
from fabl.settings import Setting

if TYPE_CHECKING:
    from fabl.learning.agent import Agent


@dataclass(frozen=True)
class Formula:
    """Spaces part the tokens, which the page sets as MathML; `^` raises the next token."""

    symbols: str
    numbers: str
    """The right-hand side, with {old}, {alpha}, {gamma}, {x} and {y} for the numbers of one update."""
    remark: str = ""
    """A few words on this update; it may use {x} and {y} too."""


@dataclass(frozen=True)
class Workings:
    """Something that a learner keeps beside Q, such as traces, which the page draws as a layer."""

    label: str
    help: str
    read: Callable[[Memory], NDArray[np.float64]]
    """A strength from 0 to 1 for each state."""


@dataclass(frozen=True)
class Learner:
    name: str
    label: str
    summary: str
    source: str
    group: str
    rule: Rule
    settings: tuple[Setting, ...]
    formulas: tuple[Formula, ...]
    colour: int
    """Its place in the palette of colours and dashes."""
    timing: Literal["step", "backward", "at-once"] = "step"
    """When values change: after each step, or at an episode's end in a backward sweep or all at once."""
    values: Literal["return", "confidence"] = "return"
    """Whether Q estimates a discounted return, which can be set against Q*."""
    arrows: Literal["policy", "final"] = "policy"
    """The arrows that its pane shows by default."""
    on_policy: bool = False
    """Whether it assumes that the walk it learns from is its own."""
    caveat: str = ""
    """What it assumes or keeps that its rivals do not. Shown wherever it is compared."""
    workings: Workings | None = None
    plans: bool = False
    """Whether it also updates from a model, so that its updates must be counted beside its steps."""
    walks: bool = True
    """False for dynamic programming, whose step is one state's backup and whose episode is one sweep."""
    agent_class: "type[Agent] | None" = None
    """For a learner whose steps the usual agent cannot take."""
    file_version: int | None = None
    """For a student's rule: which saved version of its file this is. No other version has the same number."""

    @property
    def follows_values(self) -> bool:
        """Whether nothing but its values steers it."""
        return self.walks and self.rule.prefer is Rule.prefer
