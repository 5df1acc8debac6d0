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
    "prediction.policy_evaluation",
    "planning.policy_iteration",
    "planning.value_iteration",
    "prediction.monte_carlo_prediction",
    "prediction.td_prediction",
    "temporal_difference.sarsa",
    "temporal_difference.expected_sarsa",
    "temporal_difference.double_q",
    "temporal_difference.n_step_sarsa",
    "planning.dyna_q",
    "planning.dyna_q_plus",
    "planning.prioritized_sweeping",
    "temporal_difference.tile_q",
    "temporal_difference.sarsa_lambda",
    "temporal_difference.q_lambda",
    "policy_gradient.reinforce",
    "policy_gradient.actor_critic",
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
