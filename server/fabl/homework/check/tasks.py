"""What a rule can be checked as."""

from dataclasses import dataclass

from fabl.errors import InputError
from fabl.homework.check.usual.fabl import FABL
from fabl.homework.check.usual.monte_carlo import FIRST_VISIT_MONTE_CARLO, MONTE_CARLO
from fabl.homework.check.usual.one_step import EXPECTED_SARSA, Q_LEARNING, SARSA
from fabl.homework.check.usual.parts import Family
from fabl.learning.catalogue import LEARNERS
from fabl.learning.learner import Learner
from fabl.settings import Value
from fabl.wording import no_such


@dataclass(frozen=True)
class Task:
    name: str
    label: str
    asks: str
    learner: Learner | None = None
    """Ours. None where only the choice of moves is checked."""
    usual: Family | None = None
    options: tuple[tuple[str, Value], ...] = ()
    """The settings that make our learner this variant of its rule."""


def _task(name: str, usual: Family, asks: str) -> Task:
    return Task(name, LEARNERS[name].label, asks, LEARNERS[name], usual)


_EACH_STEP = "After each step, move Q[s, a] by a share α of the way towards r + γ × "
_ALL = (
    _task("q-learning", Q_LEARNING, _EACH_STEP + "the best value of s2."),
    _task("sarsa", SARSA, _EACH_STEP + "the value of a2, the move that is made next."),
    _task(
        "expected-sarsa",
        EXPECTED_SARSA,
        _EACH_STEP + "the mean value of the possible moves in s2. Weigh each by its chance under ε-greedy choice.",
    ),
    _task(
        "monte-carlo",
        MONTE_CARLO,
        "When an episode ends or is cut off, go through it from its last step to its first. "
        "At every visit, move Q[s, a] by a share α of the way towards the return G from that step.",
    ),
    Task(
        "first-visit-monte-carlo",
        "First-visit Monte Carlo",
        "When an episode ends or is cut off, update each move that it made, once. "
        "Move Q[s, a] by a share α of the way towards the return G from the first time that the move was made.",
        LEARNERS["monte-carlo"],
        FIRST_VISIT_MONTE_CARLO,
        (("first_visit", True),),
    ),
    _task(
        "fabl",
        FABL,
        "When an episode reaches a goal, update each cell that it visited, once. Move the value of the cell's final "
        "action by a share α of the way towards the goal's reward, and the values of its other moves towards 0.",
    ),
    Task(
        "epsilon-greedy",
        "ε-greedy",
        "With chance ε, choose_action returns any possible move. Otherwise it returns a best one. "
        "If several are equally good, each has the same chance.",
    ),
)
TASKS = {task.name: task for task in _ALL}


def task_named(name: str) -> Task:
    if name not in TASKS:
        raise InputError(no_such("check", name, TASKS))
    return TASKS[name]
