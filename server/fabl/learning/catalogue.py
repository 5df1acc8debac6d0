"""The catalogue of learners. The pages, the commands and validation all read it."""

from fabl.errors import InputError
from fabl.learning.learner import Learner
from fabl.learning.rows import open_problem, paper, textbook
from fabl.wording import no_such


class Catalogue(dict[str, Learner]):
    """Learners by name, in the order of the menu."""

    @classmethod
    def of(cls, *learners: Learner) -> "Catalogue":
        return cls({learner.name: learner for learner in learners})

    def named(self, name: str) -> Learner:
        if name not in self:
            raise InputError(no_such("learner", name, self))
        return self[name]


LEARNERS = Catalogue.of(*paper.ROWS, *open_problem.ROWS, *textbook.ROWS)
PAPER_LEARNERS = ("q-learning", "monte-carlo", "fabl")

learner_named = LEARNERS.named
