"""Q-learning: Sutton and Barto, section 6.5, and equation 3 of the FABL paper.

Each learner's file has its state, its rule, the formula that the page shows, and its entry in the catalogue.
`@inlined` and `@jitable` let the compiled loop call a function; the first is for those that run at every step.
"""

from typing import NamedTuple

from fabl.learning.learner import Formula, Learner
from fabl.learning.log import Log
from fabl.learning.rule import Rule, Transition
from fabl.learning.settings import ALPHA, COMMON, GAMMA
from fabl.learning.state import (
    ActionValues,
)
from fabl.learning.values import (
    best_value,
    set_value,
)
from fabl.runtime.compiling import inlined


class QLearning(NamedTuple):
    q: ActionValues
    alpha: float
    gamma: float


@inlined
def learn(agent: QLearning, log: Log, step: Transition) -> None:
    q, alpha, gamma = agent
    value = q[step.state, step.action]
    next_value = 0.0 if step.terminal else best_value(q, step.next_state)
    td_error = step.reward + gamma * next_value - value
    # Q(s,a) ← value + α δ. The log keeps the last four numbers, so that the page can put them into the formula below.
    set_value(log, q, step.state, step.action, value + alpha * td_error, (alpha, step.reward, gamma, next_value))


UPDATE = Formula(
    "Q(s,a) ← Q(s,a) + α [ r + γ max Q(s′,·) − Q(s,a) ]",
    "{old} + {alpha} [ {reward} + {gamma} × {next_value} − {old} ]",
)

LEARNER = Learner(
    name="q-learning",
    label="Q-learning",
    summary="After each step, moves one value towards the reward plus the best value of the next cell.",
    source="Watkins and Dayan, Q-Learning (1992)",
    group="The paper's three",
    rule=Rule(QLearning, step=learn),
    settings=(ALPHA, GAMMA, *COMMON),
    formulas=(UPDATE,),
)
