"""Double Q-learning: Sutton and Barto, section 6.7.

Q-learning uses one table both to pick the best next action and to value it, and so it overrates actions that were
lucky. Here one table picks, and the other values.
"""

from typing import NamedTuple

from fabl.learning.choice import pick
from fabl.learning.learner import BOOK, CHAPTER, Formula, Learner
from fabl.learning.log import Log, random_bits
from fabl.learning.rule import Rule, Transition
from fabl.learning.settings import ALPHA, COMMON, GAMMA
from fabl.learning.state import ActionValues
from fabl.learning.values import best_actions, set_value
from fabl.runtime.compiling import inlined, unsigned

FIRST, SECOND = range(2)


class DoubleQ(NamedTuple):
    q1: ActionValues
    q2: ActionValues
    mean: ActionValues
    """(Q₁ + Q₂) / 2. The agent is ε-greedy in it, which is the same as in the book's Q₁ + Q₂."""
    alpha: float
    gamma: float


@inlined
def learn(agent: DoubleQ, log: Log, step: Transition) -> None:
    q1, q2, mean, alpha, gamma = agent
    bits = random_bits(log)
    heads = bits & unsigned(1)  # one random bit is a coin toss
    q, other, formula = (q1, q2, FIRST) if heads else (q2, q1, SECOND)
    next_value = 0.0
    if not step.terminal:
        next_action = pick(best_actions(q, step.next_state), bits)  # argmax, with ties broken at random
        next_value = other[step.next_state, next_action]
    value, other_value = q[step.state, step.action], other[step.state, step.action]
    td_error = step.reward + gamma * next_value - value
    new = value + alpha * td_error
    terms = (alpha, step.reward, gamma, next_value, other_value, (new + other_value) / 2)
    set_value(log, q, step.state, step.action, new, terms, formula)
    mean[step.state, step.action] = (q1[step.state, step.action] + q2[step.state, step.action]) / 2


def _update(table: str, other: str) -> Formula:
    return Formula(
        f"{table}(s,a) ← {table}(s,a) + α [ r + γ {other}(s′,argmax {table}(s′,·)) − {table}(s,a) ]",
        "{old} + {alpha} [ {reward} + {gamma} × {next_value} − {old} ]",
        f"This updated {table}. {other} stayed at {{other}}, so their mean, which the pane shows, became {{mean}}.",
    )


LEARNER = Learner(
    name="double-q",
    label="Double Q-learning",
    summary="Q-learning with two tables: one picks the best next move, and the other says what that move is worth.",
    source=f"{BOOK}, section 6.7",
    group=CHAPTER[6],
    rule=Rule(DoubleQ, step=learn, policy="mean", values="mean"),
    settings=(ALPHA, GAMMA, *COMMON),
    formulas=(_update("Q₁", "Q₂"), _update("Q₂", "Q₁")),
)
