"""Sarsa: Sutton and Barto, section 6.4."""

from typing import NamedTuple

from fabl.learning.learner import BOOK, CHAPTER, Formula, Learner
from fabl.learning.log import Log
from fabl.learning.rule import Rule, Transition
from fabl.learning.settings import ALPHA, COMMON, GAMMA
from fabl.learning.state import (
    ActionValues,
)
from fabl.learning.values import (
    set_value,
)
from fabl.runtime.compiling import inlined


class Sarsa(NamedTuple):
    q: ActionValues
    alpha: float
    gamma: float


@inlined
def learn(agent: Sarsa, log: Log, step: Transition) -> None:
    q, alpha, gamma = agent
    value = q[step.state, step.action]
    next_value = 0.0 if step.terminal else q[step.next_state, step.next_action]
    td_error = step.reward + gamma * next_value - value
    set_value(log, q, step.state, step.action, value + alpha * td_error, (alpha, step.reward, gamma, next_value))


UPDATE = Formula(
    "Q(s,a) ← Q(s,a) + α [ r + γ Q(s′,a′) − Q(s,a) ]",
    "{old} + {alpha} [ {reward} + {gamma} × {next_value} − {old} ]",
)
# At α 0.5, one ε move can change a value enough to make the greedy route loop.
SMALL_ALPHA = ALPHA.but(0.1)

LEARNER = Learner(
    name="sarsa",
    label="Sarsa",
    summary="After each step, moves one value towards the reward plus the value of the move that it makes next.",
    source=f"{BOOK}, section 6.4",
    group=CHAPTER[6],
    rule=Rule(Sarsa, step=learn, needs_next_action=True),
    settings=(SMALL_ALPHA, GAMMA, *COMMON),
    formulas=(UPDATE,),
    on_policy=True,
)
