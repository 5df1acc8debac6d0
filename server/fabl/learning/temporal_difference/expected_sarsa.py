"""Expected Sarsa: Sutton and Barto, section 6.6."""

from typing import NamedTuple

from fabl.learning.choice import SOFTMAX, softmax_weight
from fabl.learning.learner import BOOK, CHAPTER, Formula, Learner
from fabl.learning.log import Log, decayed
from fabl.learning.rule import Rule, Transition
from fabl.learning.settings import ALPHA, COMMON, GAMMA
from fabl.learning.state import (
    ActionValues,
)
from fabl.learning.values import (
    ILLEGAL,
    best_value,
    set_value,
)
from fabl.runtime.compiling import inlined


class ExpectedSarsa(NamedTuple):
    q: ActionValues
    alpha: float
    gamma: float
    epsilon: float
    exploration: int
    temperature: float


@inlined
def learn(agent: ExpectedSarsa, log: Log, step: Transition) -> None:
    q, alpha, gamma = agent.q, agent.alpha, agent.gamma
    value = q[step.state, step.action]
    next_value = 0.0 if step.terminal else expected_value(agent, log, step.next_state)
    td_error = step.reward + gamma * next_value - value
    set_value(log, q, step.state, step.action, value + alpha * td_error, (alpha, step.reward, gamma, next_value))


@inlined
def expected_value(agent: ExpectedSarsa, log: Log, state: int) -> float:
    """Σ π(a|state) Q(state, a). ε-greedy takes the best action, or with chance ε any; softmax weighs them all."""
    best, softmax = best_value(agent.q, state), agent.exploration == SOFTMAX
    total = weights = 0.0
    for action in range(agent.q.shape[1]):
        value = agent.q[state, action]
        if value != ILLEGAL:
            weight = softmax_weight(value, best, agent.temperature) if softmax else 1.0
            total += weight * value
            weights += weight
    chance_to_explore = 1.0 if softmax else decayed(log, agent.epsilon)
    return (1.0 - chance_to_explore) * best + chance_to_explore * (total / weights)


UPDATE = Formula(
    "Q(s,a) ← Q(s,a) + α [ r + γ Σ π(a′|s′) Q(s′,a′) − Q(s,a) ]",
    "{old} + {alpha} [ {reward} + {gamma} × {next_value} − {old} ]",
)

LEARNER = Learner(
    name="expected-sarsa",
    label="Expected Sarsa",
    summary="Sarsa, but with the mean value of the next move in place of the one that chance picked.",
    source=f"{BOOK}, section 6.6",
    group=CHAPTER[6],
    rule=Rule(ExpectedSarsa, step=learn),
    settings=(ALPHA, GAMMA, *COMMON),
    formulas=(UPDATE,),
)
