"""The table of methods and settings. The page, the command line and validation all read it."""

from dataclasses import dataclass
from typing import Any, Literal, Self, TypeAlias

from pydantic import model_validator

from fabl.errors import InputError, Model
from fabl.settings import Setting, Value
from fabl.wording import Name, listed, must_be, shown

Learner: TypeAlias = Literal["table", "network"]

SIZES = (4, 6, 8)

# More returns than 4 × 4 has games, so there it is no limit at all.
MOST_RETURNS = 65_000


@dataclass(frozen=True)
class Method:
    label: str
    help: str
    source: Literal["baseline", "paper", "ours"]
    backward: bool
    backtracks: bool


METHODS = {
    "restart": Method(
        "Restart", "Plain Q-learning: update after each move, and begin every game from the start.",
        "baseline", backward=False, backtracks=False,
    ),
    "paper": Method(
        "BackTrack", "Flag each tie. When a game ends, go back to a flag and take a move that is left.",
        "paper", backward=False, backtracks=True,
    ),
    "restart-backward": Method(
        "Restart, backward", "When a game ends, update its whole line from the last move to the first, then restart.",
        "ours", backward=True, backtracks=False,
    ),
    "improved": Method(
        "BackTrack, improved", "BackTrack with backward updates, which skips flagged moves that no longer tie.",
        "ours", backward=True, backtracks=True,
    ),
}  # fmt: skip

LEARNERS = {
    "table": "A value for each position and move that has been tried. It cannot generalise, so it suits only 4 × 4.",
    "network": "An n-tuple network: a sum of weights for small patterns of discs. For 6 × 6 and 8 × 8.",
}

# A setting that needs a property of `Method` has no effect in the methods that lack it.
_BACKWARD, _BACKTRACKS = ("backward", True), ("backtracks", True)

SETTINGS = {setting.name: setting for setting in (
    Setting(
        "alpha", "α, learning rate", "How far an update moves a value. In a network it gets smaller over time.",
        1.0, least=0.01, advanced=True,
    ),
    Setting(
        "gamma", "γ, discount", "A result is multiplied by this for each move that it lies ahead.",
        1.0, least=0.5, advanced=True,
    ),
    Setting("epsilon", "ε, exploration", "The chance of a random move. Such a move sets no flag.", 0.0),
    Setting(
        "trace", "λ, trace",
        "How much of a target comes from the rest of the line, and not from the next position's value.",
        0.0, advanced=True, needs=_BACKWARD,
    ),
    Setting(
        "margin", "Margin", "How far below the best value a move may be and still count as a tie.",
        0.0, most=2, needs=_BACKTRACKS,
    ),
    Setting(
        "limit", "Limit", "After so many returns to flags, drop the rest and restart.",
        0, kind="integer", most=MOST_RETURNS, needs=_BACKTRACKS,
    ),
    Setting(
        "order", "Order", "Which flag to go back to first.",
        "newest", kind="choice", choices=("newest", "oldest"), needs=_BACKTRACKS,
    ),
    Setting(
        "recheck", "Re-check", "Before going back to a flag, drop its moves that no longer tie.",
        False, kind="switch", needs=_BACKTRACKS,
    ),
)}  # fmt: skip

# Where a network's defaults differ from those above.
_NETWORK_DEFAULTS: dict[str, Value] = {"alpha": 0.6, "epsilon": 0.1, "trace": 0.5, "margin": 0.02, "order": "oldest"}
_LIMITS = {"table": {"paper": 16, "improved": 64}, "network": {"paper": 4, "improved": 4}}


def check_size(size: int) -> None:
    if size not in SIZES:
        raise InputError(Name("size", "Board"), must_be("4, 6 or 8", size))


def defaults(learner: str, method: str) -> dict[str, Value]:
    return {
        **{name: setting.default for name, setting in SETTINGS.items()},
        **(_NETWORK_DEFAULTS if learner == "network" else {}),
        "limit": _LIMITS[learner].get(method, 0),
        "recheck": method == "improved",
    }


def has_effect(setting: Setting, method: str) -> bool:
    return not setting.needs or getattr(METHODS[method], setting.needs[0])


def _check_name(kind: str, name: object, names: list[str]) -> None:
    if name not in names:
        raise InputError(Name(kind, kind.title()), must_be(listed(map(shown, names), "or"), name))


class Settings(Model):
    """All that decides a run, but for its seed. Only `size` is needed: the rest default by learner and method."""

    size: int
    learner: Learner
    method: str
    alpha: float
    gamma: float
    epsilon: float
    trace: float
    margin: float
    limit: int
    order: Literal["newest", "oldest"]
    recheck: bool

    @classmethod
    def of(cls, size: int, method: str | None = None, **chosen: object) -> Self:
        return cls.model_validate({"size": size, "method": method, **chosen})

    @model_validator(mode="before")
    @classmethod
    def _fill_in(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        given = {name: value for name, value in given.items() if value is not None}
        learner = given.setdefault("learner", "table" if given.get("size") == 4 else "network")
        method = given.setdefault("method", "improved" if learner == "table" else "restart-backward")
        _check_name("learner", learner, list(LEARNERS))
        _check_name("method", method, list(METHODS))
        return defaults(learner, method) | given

    @model_validator(mode="after")
    def _check(self) -> Self:
        check_size(self.size)
        if self.size == 4 and self.learner == "network":
            raise InputError("The network is for 6 × 6 and 8 × 8; on 4 × 4 use the table.")
        for name, setting in SETTINGS.items():
            value = setting.checked(getattr(self, name))
            if not has_effect(setting, self.method) and value != defaults(self.learner, self.method)[name]:
                takers = [method for method in METHODS if has_effect(setting, method)]
                raise InputError(setting, f" has no effect on {self.method}; it is for {listed(takers)}.")
        return self
