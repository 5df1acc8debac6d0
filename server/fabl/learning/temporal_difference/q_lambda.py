"""Watkins's Q(λ): Sutton and Barto, section 12.10."""

from typing import NamedTuple

from fabl.learning.learner import BOOK, CHAPTER, Learner
from fabl.learning.log import Log
from fabl.learning.rule import Rule, Transition
from fabl.learning.settings import ALPHA, COMMON, GAMMA
from fabl.learning.state import (
    ActionValues,
)
from fabl.learning.temporal_difference import q_learning, traces
from fabl.learning.temporal_difference.traces import TRACE_SETTINGS, TRACE_UPDATE, TRACES, Traces
from fabl.learning.values import (
    best_value,
    pair_of,
)
from fabl.runtime.compiling import inlined


class QLambda(NamedTuple):
    q: ActionValues
    z: Traces
    alpha: float
    gamma: float
    lambda_: float
    traces: int


@inlined
def begin_episode(agent: QLambda, log: Log) -> None:
    traces.clear(agent.z)


@inlined
def learn(agent: QLambda, log: Log, step: Transition) -> None:
    q, z, alpha, gamma, lambda_, kind = agent
    value, pair = q[step.state, step.action], pair_of(q, step.state, step.action)
    if value < best_value(q, step.state):  # what follows a move that is not greedy says nothing of earlier moves
        traces.clear(z)
    next_value = 0.0 if step.terminal else best_value(q, step.next_state)
    td_error = step.reward + gamma * next_value - value
    traces.decay(z, gamma * lambda_)
    traces.mark(z, pair, kind)
    traces.update_values(log, q, z, alpha, td_error, pair, (alpha, step.reward, gamma, next_value))


LEARNER = Learner(
    name="q-lambda",
    label="Watkins's Q(λ)",
    summary="Q-learning with traces, which are cut whenever it makes a move that is not the best.",
    source=f"{BOOK}, section 12.10",
    group=CHAPTER[12],
    rule=Rule(QLambda, begin=begin_episode, step=learn, fast_path=False),
    settings=(ALPHA, GAMMA, *TRACE_SETTINGS, *COMMON),
    formulas=(q_learning.UPDATE, TRACE_UPDATE),
    workings=TRACES,
)
