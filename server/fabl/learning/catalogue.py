"""The catalogue of learners. The pages, the commands and validation all read it."""

from importlib import import_module

from fabl.errors import InputError
from fabl.learning.learner import Learner
from fabl.wording import no_such

# Each module has a `LEARNER`. This is the order of the menu.
_MODULES = (
    "temporal_difference.q_learning",
    "episodic.monte_carlo",
    "episodic.fabl",
    "episodic.fabl_distance",
    "episodic.fabl_steps",
    "episodic.fabl_shortest",
    "temporal_difference.sarsa",
    "temporal_difference.expected_sarsa",
    "temporal_difference.double_q",
    "temporal_difference.sarsa_lambda",
    "temporal_difference.q_lambda",
    "planning.dyna_q",
    "planning.prioritized_sweeping",
    "planning.value_iteration",
    "planning.policy_iteration",
)


class Catalogue(dict[str, Learner]):
    """Learners by name, in the order of the menu."""

    @classmethod
    def of(cls, *learners: Learner) -> "Catalogue":
        return cls({learner.name: learner for learner in learners})

    def named(self, name: str) -> Learner:
        if name not in self:
            raise InputError(no_such("learner", name, self))
        return self[name]


LEARNERS = Catalogue.of(*(import_module(f"fabl.learning.{name}").LEARNER for name in _MODULES))
PAPER_LEARNERS = ("q-learning", "monte-carlo", "fabl")
