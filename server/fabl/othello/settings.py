"""The table of methods and settings. The page, the command line and validation all read it."""

from dataclasses import asdict, dataclass
from typing import Any, Literal, Self, TypeAlias

from pydantic import model_validator

from fabl.errors import InputError, Model
from fabl.wording import Name, listed, must_be, number_between, shown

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


@dataclass(frozen=True)
class Setting:
    label: str
    help: str
    least: float | None = None
    most: float | None = None
    step: float | None = None
    choices: tuple[str | bool, ...] = ()
    needs: Literal["backward", "backtracks"] | None = None
    """It has an effect only in methods with this property."""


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

SETTINGS = {
    "alpha": Setting("α, learning rate", "How far an update moves a value. In a network it falls.", 0.01, 1, 0.01),
    "gamma": Setting("γ, discount", "What a result keeps of its worth for each move that it lies ahead.", 0.5, 1, 0.01),
    "epsilon": Setting("ε, exploration", "The chance of a random move, which flags nothing.", 0, 1, 0.01),
    "trace": Setting(
        "λ, trace", "How much of a target comes from the rest of the line, and not from the next position's value.",
        0, 1, 0.05, needs="backward",
    ),
    "margin": Setting(
        "Margin", "How far below the best value a move may be and still count as a tie.",
        0, 2, 0.01, needs="backtracks",
    ),
    "limit": Setting(
        "Limit", "After so many returns to flags, drop the rest and restart.",
        0, MOST_RETURNS, 1, needs="backtracks",
    ),
    "order": Setting("Order", "Which flag to go back to first.", choices=("newest", "oldest"), needs="backtracks"),
    "recheck": Setting(
        "Re-check", "Before going back to a flag, drop its moves that no longer tie.",
        choices=(False, True), needs="backtracks",
    ),
}  # fmt: skip

_DEFAULTS: dict[str, dict[str, object]] = {
    "table": {"alpha": 1.0, "gamma": 1.0, "epsilon": 0.0, "trace": 0.0, "margin": 0.0, "order": "newest"},
    "network": {"alpha": 0.6, "gamma": 1.0, "epsilon": 0.1, "trace": 0.5, "margin": 0.02, "order": "oldest"},
}
_LIMITS = {"table": {"paper": 16, "improved": 64}, "network": {"paper": 4, "improved": 4}}


def check_size(size: int) -> None:
    if size not in SIZES:
        raise InputError(Name("size", "Board"), must_be("4, 6 or 8", size))


def defaults(learner: str, method: str) -> dict[str, object]:
    return {**_DEFAULTS[learner], "limit": _LIMITS[learner].get(method, 0), "recheck": method == "improved"}


def _usual_learner(size: object) -> Learner:
    return "table" if size == 4 else "network"


def _usual_method(learner: object) -> str:
    return "improved" if learner == "table" else "restart-backward"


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
        learner = given.setdefault("learner", _usual_learner(given.get("size")))
        method = given.setdefault("method", _usual_method(learner))
        _check_name("learner", learner, list(LEARNERS))
        _check_name("method", method, list(METHODS))
        return defaults(learner, method) | given

    @model_validator(mode="after")
    def _check(self) -> Self:
        check_size(self.size)
        if self.size == 4 and self.learner == "network":
            raise InputError("The network is for 6 × 6 and 8 × 8; on 4 × 4 use the table.")
        for name, setting in SETTINGS.items():
            value, named = getattr(self, name), Name(name, setting.label)
            if not setting.choices and not setting.least <= value <= setting.most:
                expected = number_between(setting.least, setting.most, whole=isinstance(value, int))
                raise InputError(named, must_be(expected, value))
            if setting.needs and value != defaults(self.learner, self.method)[name]:
                takers = [method for method, row in METHODS.items() if getattr(row, setting.needs)]
                if self.method not in takers:
                    raise InputError(named, f" has no effect on {self.method}; it is for {listed(takers)}.")
        return self


def catalogue() -> dict[str, object]:
    """The whole table as plain data, for a page."""
    return {
        "sizes": [
            {"size": size, "learner": _usual_learner(size), "method": _usual_method(_usual_learner(size))}
            for size in SIZES
        ],
        "learners": LEARNERS,
        "methods": {name: asdict(method) for name, method in METHODS.items()},
        "settings": {name: asdict(setting) for name, setting in SETTINGS.items()},
        "defaults": {learner: {method: defaults(learner, method) for method in METHODS} for learner in LEARNERS},
    }
