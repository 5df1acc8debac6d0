"""The table of learners as plain data, for the page and for `fabl learners`."""

from fabl.homework.agent import OwnRule
from fabl.learning.catalogue import LEARNERS
from fabl.learning.learner import Learner


def describe_learners() -> list[dict[str, object]]:
    return [describe_learner(learner) for learner in LEARNERS.values()]


def describe_learner(learner: Learner) -> dict[str, object]:
    workings = learner.workings
    return {
        **{name: value for name, value in vars(learner).items() if isinstance(value, str | int)},
        "own": isinstance(learner.rule, OwnRule),
        "settings": [dict(vars(setting)) for setting in learner.settings],
        "formulas": [dict(vars(formula)) for formula in learner.formulas],
        "workings": workings and {"label": workings.label, "help": workings.help},
    }
