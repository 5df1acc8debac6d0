"""The settings that learners share: their ranges, defaults and explanations, and the check of a value."""

import math
from dataclasses import dataclass, replace
from typing import Literal, Self

from fabl.errors import InputError
from fabl.wording import listed, must_be, number_between, shown

Value = bool | int | float | str
Settings = dict[str, Value]


@dataclass(frozen=True)
class Setting:
    name: str
    label: str
    help: str
    default: Value
    kind: Literal["number", "integer", "switch", "choice"] = "number"
    least: float = 0
    most: float = 1
    choices: tuple[str, ...] = ()
    logarithmic: bool = False
    """Whether a slider or a sweep should move by ratios."""
    advanced: bool = False
    needs: tuple[str, Value] | None = None
    """It matters only while that other setting has that value."""
    restarts: bool = False
    """Whether it cannot change in mid-run."""
    follows_world: bool = True
    """False if what a world suggests for all learners would not suit this one."""

    def but(self, default: Value) -> Self:
        return replace(self, default=default)

    def checked(self, value: Value) -> Value:
        if self.kind == "choice":
            if value in self.choices:
                return value
            expected = listed(map(shown, self.choices), "or")
        elif self.kind == "switch":
            if value in (0, 1):
                return bool(value)
            expected = "true or false"
        else:
            if not isinstance(value, str | bool) and self.least <= value <= self.most:
                if self.kind == "number":
                    return float(value)
                if value == math.floor(value):
                    return int(value)
            expected = number_between(self.least, self.most, whole=self.kind == "integer")
        raise InputError(self, must_be(expected, value))


ALPHA = Setting(
    "alpha",
    "Learning rate α",
    "How far each update moves a value towards its target.",
    0.5,
    least=0.001,
    logarithmic=True,
)
GAMMA = Setting("gamma", "Discount γ", "What a reward is worth when it comes one step later.", 0.95)
EPSILON = Setting(
    "epsilon",
    "Exploration ε",
    "The chance of a random move in place of the best one.",
    0.1,
    needs=("exploration", "epsilon-greedy"),
)
MAX_STEPS = Setting(
    "max_steps",
    "Step limit",
    "An episode that takes this many steps is cut off, and is no success.",
    1000,
    kind="integer",
    least=1,
    most=10**9,
    logarithmic=True,
    advanced=True,
)

EXPLORATION = (
    EPSILON,
    Setting(
        "exploration",
        "Action choice",
        "Softmax prefers better actions by degrees; ε-greedy takes the best or a random one.",
        "epsilon-greedy",
        kind="choice",
        choices=("epsilon-greedy", "softmax"),
        advanced=True,
    ),
    Setting(
        "epsilon_decay",
        "Decay of ε",
        "ε is multiplied by this after each episode.",
        1.0,
        least=0.5,
        advanced=True,
        needs=("exploration", "epsilon-greedy"),
    ),
    Setting(
        "temperature",
        "Temperature",
        "Softmax treats values that differ by much less than this as equal.",
        0.01,
        least=1e-6,
        most=100,
        logarithmic=True,
        advanced=True,
        needs=("exploration", "softmax"),
    ),
    Setting(
        "initial_value",
        "Starting value",
        "Every Q begins here. A high value is optimism: untried moves look best.",
        0.0,
        least=-100,
        most=100,
        advanced=True,
        restarts=True,
    ),
)

BACKTRACK = (
    Setting(
        "backtrack",
        "BackTrack",
        "Flag tied choices, and after the goal jump back to a flag. The jump is free, as only a simulator allows.",
        False,
        kind="switch",
    ),
    Setting(
        "backtrack_margin",
        "Margin",
        "Actions within this share of the best value also count as tied.",
        0.0,
        needs=("backtrack", True),
    ),
    Setting(
        "backtrack_limit",
        "Limit on returns",
        "After this many returns the flags are dropped and the agent restarts.",
        64,
        kind="integer",
        most=1000,
        needs=("backtrack", True),
    ),
    Setting(
        "backtrack_order",
        "Flag to return to",
        "The newest flag is the one raised last, usually near the goal.",
        "newest",
        kind="choice",
        choices=("newest", "oldest"),
        needs=("backtrack", True),
    ),
)

COMMON = (*EXPLORATION, *BACKTRACK, MAX_STEPS)
