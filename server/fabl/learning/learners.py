"""The table of learners. The page, the command line and validation all read it."""

from fabl.errors import InputError
from fabl.learning.learner import Learner
from fabl.learning.rows import open_problem, paper, textbook
from fabl.wording import no_such

LEARNERS = {learner.name: learner for learner in (*paper.ROWS, *open_problem.ROWS, *textbook.ROWS)}
PAPER_LEARNERS = ("q-learning", "monte-carlo", "fabl")


def learner_named(name: str) -> Learner:
    if name not in LEARNERS:
        raise InputError(no_such("learner", name, LEARNERS))
    return LEARNERS[name]
