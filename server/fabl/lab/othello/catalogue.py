"""The methods, settings and limits, for the page."""

from dataclasses import replace
from typing import TypedDict

from fabl.experiments.othello.race import LOOKS, MOST_SEEDS, PAIRS
from fabl.experiments.othello.training import QUICK_SCORING_GAMES
from fabl.lab.othello import limits
from fabl.othello.files import MOST_BYTES, SUFFIX
from fabl.othello.settings import LEARNERS, METHODS, SETTINGS, SIZES, Learner, Method, Settings, defaults
from fabl.settings import Setting, Value


class BoardSize(TypedDict):
    """With the learner and the method that suit it."""

    size: int
    learner: Learner
    method: str


class OthelloPage(TypedDict):
    sizes: list[BoardSize]
    learners: dict[str, str]
    methods: dict[str, Method]
    settings: list[Setting]
    defaults: dict[str, dict[str, dict[str, Value]]]
    """By learner and method."""
    pairs: tuple[tuple[str, str], ...]
    looks: dict[str, tuple[int, int]]
    """Each method's colour and dash."""
    suffix: str
    most_bytes: int
    race_seeds: dict[int, int]
    training_mib: int
    scoring_games: int


def describe_othello() -> OthelloPage:
    settings = SETTINGS | {"limit": replace(SETTINGS["limit"], most=limits.RETURNS)}
    return {
        "sizes": [{"size": row.size, "learner": row.learner, "method": row.method} for row in map(Settings.of, SIZES)],
        "learners": LEARNERS,
        "methods": METHODS,
        "settings": list(settings.values()),
        "defaults": {learner: {method: defaults(learner, method) for method in METHODS} for learner in LEARNERS},
        "pairs": PAIRS,
        "looks": LOOKS,
        "suffix": SUFFIX,
        "most_bytes": MOST_BYTES,
        "race_seeds": MOST_SEEDS,
        "training_mib": limits.TRAINING_MIB,
        "scoring_games": QUICK_SCORING_GAMES,
    }
