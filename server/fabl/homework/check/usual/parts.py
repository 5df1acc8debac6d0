"""What a usual mistake is, and those that any rule with α or γ can have."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from fabl.homework.check.walks import Step, Update
from fabl.settings import Settings

Table = list[list[float]]
Visit = tuple[int, int, float]
"""A state, an action, and a reward or a return."""
Parts = Mapping[str, Callable[..., Any]]


class Usual(NamedTuple):
    name: str
    part: str
    instead: Callable[..., Any]
    hint: str
    """It follows "This is what you would get"."""


class Form(NamedTuple):
    """Another right way to write one part, where the book differs from our learner."""

    part: str
    instead: Callable[..., Any]
    words: str
    """They follow the learner's name."""


class Observed(NamedTuple):
    """One step of the student's rule."""

    step: Step
    settings: Settings
    cols: int
    before: Table
    after: Table
    earlier: Sequence["Observed"]
    """All steps before it in this world."""
    time: int
    """How many of them belong to its episode: t in the book."""

    @property
    def rates(self) -> tuple[float, float]:
        return float(self.settings["alpha"]), float(self.settings["gamma"])


@dataclass(frozen=True)
class Family:
    update: Callable[[Parts, Table, Observed], list[Update] | None]
    """Changes the table as the parts say. A family with `forms` also lists its updates, each with its "state"."""
    right: Parts
    mistakes: tuple[Usual, ...]
    forms: tuple[Form, ...] = ()
    if_left_out: str = ""
    """What to add when a rule leaves out a value that should change."""


def named(mistakes: Sequence[Usual], *names: str) -> tuple[Usual, ...]:
    return tuple(mistake for mistake in mistakes if mistake.name in names)


def same(value: Any, *_: object) -> Any:
    return value


RATES: Parts = {"rates": lambda alpha, gamma: (alpha, gamma), "move": lambda old, alpha, to: old + alpha * (to - old)}
FIXED = (0.01, 0.05, 0.1, 0.2, 0.3, 0.5, 0.8, 0.9, 0.95, 0.99)
WITH_ALPHA = (
    Usual("no-alpha", "rates", lambda alpha, gamma: (1.0, gamma), "without α. Move only a share α of the way."),
    Usual("one-minus-alpha", "rates", lambda alpha, gamma: (1 - alpha, gamma), "with 1 − α in place of α."),
    Usual(
        "assigned-not-added",
        "move",
        lambda old, alpha, to: alpha * (to - old),
        "with = in place of +=. The change must be added to the old value.",
    ),
    Usual(
        "old-not-subtracted",
        "move",
        lambda old, alpha, to: old + alpha * to,
        "if the old value were not subtracted from the target.",
    ),
    Usual(
        "old-outside-bracket",
        "move",
        lambda old, alpha, to: alpha * to,
        "if the bracket closed too early, so that α multiplies the target but not the old value.",
    ),
    Usual(
        "wrong-sign",
        "move",
        lambda old, alpha, to: old - alpha * (to - old),
        "with the wrong sign. The error is the target minus the old value, and it is added.",
    ),
    Usual(
        "old-added",
        "move",
        lambda old, alpha, to: old + alpha * (to + old),
        "if the old value were added to the target.",
    ),
    Usual(
        "old-twice",
        "move",
        lambda old, alpha, to: old + (1 - alpha) * old + alpha * to,
        "with += in place of =. Your formula already holds the old value.",
    ),
    Usual(
        "target-added",
        "move",
        lambda old, alpha, to: old + to,
        "if the whole target were added. Add α × (target − old value).",
    ),
    *(
        Usual(
            "fixed-alpha",
            "rates",
            lambda _, gamma, fixed=fixed: (fixed, gamma),
            f"with α always {fixed}. Use the parameter alpha.",
        )
        for fixed in FIXED
    ),
)
WITH_GAMMA = (
    Usual("no-gamma", "rates", lambda alpha, gamma: (alpha, 1.0), "without γ. What comes later must be discounted."),
    Usual("swapped-rates", "rates", lambda alpha, gamma: (gamma, alpha), "with α and γ swapped."),
    Usual("alpha-for-gamma", "rates", lambda alpha, gamma: (alpha, alpha), "with α in place of γ."),
    Usual("gamma-for-alpha", "rates", lambda alpha, gamma: (gamma, gamma), "with γ in place of α."),
    Usual("no-rates", "rates", lambda alpha, gamma: (1.0, 1.0), "without α and without γ."),
    Usual(
        "discounted-reward",
        "target",
        lambda r, gamma, later, old, alpha: gamma * (r + later),
        "if γ multiplied the reward too. Only what comes later is discounted.",
    ),
    Usual(
        "gamma-on-reward",
        "target",
        lambda r, gamma, later, old, alpha: gamma * r + later,
        "if γ multiplied the reward, and not what comes later.",
    ),
    Usual(
        "reward-only",
        "target",
        lambda r, gamma, later, old, alpha: r,
        "from the reward alone, with nothing for what comes later.",
    ),
    *(
        Usual(
            "fixed-gamma",
            "rates",
            lambda alpha, _, fixed=fixed: (alpha, fixed),
            f"with γ always {fixed}. Use the parameter gamma.",
        )
        for fixed in FIXED
    ),
)
TARGET: Parts = {"target": lambda r, gamma, later, old, alpha: r + gamma * later}
