"""What a rule can be checked as."""

from dataclasses import dataclass

from fabl.errors import InputError
from fabl.homework.check.usual.actors import ACTOR_CRITIC, REINFORCE, REINFORCE_WITHOUT_BASELINE
from fabl.homework.check.usual.fabl import FABL
from fabl.homework.check.usual.monte_carlo import FIRST_VISIT_MONTE_CARLO, MONTE_CARLO
from fabl.homework.check.usual.n_step import N_STEP_SARSA
from fabl.homework.check.usual.one_step import EXPECTED_SARSA, Q_LEARNING, SARSA
from fabl.homework.check.usual.parts import Family
from fabl.homework.check.usual.prediction import FIRST_VISIT_PREDICTION, MONTE_CARLO_PREDICTION, TD_PREDICTION
from fabl.homework.check.usual.tiles import TILE_Q
from fabl.homework.check.walks import WORLDS, Walk, World, walk_through, worlds_with
from fabl.homework.kinds import H_AND_V, ONLY_H, ONLY_Q, ONLY_V, Tables
from fabl.learning.catalogue import LEARNERS
from fabl.learning.learner import Learner
from fabl.settings import Value
from fabl.wording import listed, no_such


@dataclass(frozen=True, eq=False)
class Task:
    name: str
    label: str
    asks: str
    learner: Learner | None = None
    """Ours. None where only the choice of moves is checked."""
    usual: Family | None = None
    options: tuple[tuple[str, Value], ...] = ()
    """The settings that make our learner this variant of its rule."""
    tables: Tables = ONLY_Q
    worlds: tuple[World, ...] = WORLDS

    @property
    def walks(self) -> list[Walk]:
        return [self.walk(world) for world in self.worlds]

    def walk(self, world: World, watched: int = -1) -> Walk:
        assert self.learner
        return walk_through(world, self.learner, self.options, self.tables, watched)


def _task(name: str, usual: Family, asks: str, tables: Tables = ONLY_Q, worlds: tuple[World, ...] = WORLDS) -> Task:
    return Task(name, LEARNERS[name].label, asks, LEARNERS[name], usual, (), tables, worlds)


_EXPLORING = ("epsilon", "epsilon_decay")
_TO_PREDICT = worlds_with(_EXPLORING)
# α keeps the preferences so small that a softmax cannot overflow, however it is written.
_POLICY_RATES = (0.05, 0.4, 0.02, 0.3, 0.2, 0.0002, 0.01)
_WITH_BASELINE = worlds_with(
    (*_EXPLORING, "initial_value"), alpha=_POLICY_RATES, value_alpha=(0.25, 0.6, 0.1, 0.8, 0.3, 1, 0.05)
)
# Weights begin at 0. Each size is a multiple of its tilings, so that all even shifts give the same tiles.
_WITH_TILES = worlds_with(("initial_value",), tilings=(2, 3, 2, 1, 2, 2, 4), tile_size=(2, 3, 4, 2, 2, 2, 4))

_GRADIENT = (
    "add α × δ × (1 − π(a)) to H[s, a], and take α × δ × π(b) from each other H[s, b]. π is the softmax of H[s]."
)
_EACH_VISIT = "When an episode ends or is cut off, take each of its steps in turn, with the return G from that step. "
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
    _task(
        "td-prediction",
        TD_PREDICTION,
        "After each step, move V[s] by a share α of the way towards r + γ × V[s2].",
        ONLY_V,
        _TO_PREDICT,
    ),
    _task(
        "monte-carlo-prediction",
        MONTE_CARLO_PREDICTION,
        _EACH_VISIT + "At every visit, move V[s] by a share α of the way towards G.",
        ONLY_V,
        _TO_PREDICT,
    ),
    Task(
        "first-visit-monte-carlo-prediction",
        "First-visit Monte Carlo prediction",
        "When an episode ends or is cut off, update each cell that it visited, once. "
        "Move V[s] by a share α of the way towards the return G from the first visit.",
        LEARNERS["monte-carlo-prediction"],
        FIRST_VISIT_PREDICTION,
        (("first_visit", True),),
        ONLY_V,
        _TO_PREDICT,
    ),
    _task(
        "n-step-sarsa",
        N_STEP_SARSA,
        "As soon as a move has n rewards, move its Q by a share α of the way towards their discounted sum, plus "
        "γⁿ × Q[s2, a2]. When an episode ends or is cut off, do so for the moves that still wait, oldest "
        "first, each with the rewards that it has.",
        worlds=worlds_with(n=(2, 4, 3, 1, 8, 5, 16)),
    ),
    _task(
        "tile-q",
        TILE_Q,
        "Q is the sum of one weight from each tiling. After each step, add α × δ / tilings to each weight of s and a, "
        "where δ is Q-learning's error. Then assign to Q in every cell that has changed. Tiling t puts a cell in the "
        "tile (row + shift) // tile_size, (column + shift) // tile_size, where shift = t × tile_size // tilings.",
        worlds=_WITH_TILES,
    ),
    _task(
        "reinforce",
        REINFORCE,
        _EACH_VISIT + "With δ = G − V[s], add value_alpha × δ to V[s], " + _GRADIENT,
        H_AND_V,
        _WITH_BASELINE,
    ),
    Task(
        "reinforce-without-baseline",
        "REINFORCE without a baseline",
        _EACH_VISIT + "With δ = G, " + _GRADIENT,
        LEARNERS["reinforce"],
        REINFORCE_WITHOUT_BASELINE,
        (("baseline", False),),
        ONLY_H,
        worlds_with((*_EXPLORING, "initial_value"), alpha=_POLICY_RATES),
    ),
    _task(
        "actor-critic",
        ACTOR_CRITIC,
        "After each step, with δ = r + γ × V[s2] − V[s], add value_alpha × δ to V[s], " + _GRADIENT,
        H_AND_V,
        _WITH_BASELINE,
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
    if name in TASKS:
        return TASKS[name]
    if name in LEARNERS:
        raise InputError(f"{_why_no_check(LEARNERS[name])} The checks are {listed(TASKS)}.")
    raise InputError(no_such("check", name, TASKS))


def _why_no_check(learner: Learner) -> str:
    cannot = f"A rule cannot be checked as {learner.label}"
    if not learner.walks:
        return f"{cannot}: it works from the whole model of the world, and a rule is given only the steps of a walk."
    if learner.plans:
        return f"{cannot}: right rules may pick different moves to plan with, and so get different values."
    if learner.name == "double-q":
        return f"{cannot}: it picks at random which table to update, so right rules get different values."
    return f"The lab has no check for {learner.label}."
