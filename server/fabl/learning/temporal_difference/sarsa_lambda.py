"""Sarsa(λ): Sutton and Barto, section 12.7, with one feature for each state and action."""

from typing import NamedTuple

from fabl.learning.learner import BOOK, CHAPTER, Learner
from fabl.learning.log import Log
from fabl.learning.rule import Rule, Transition
from fabl.learning.settings import COMMON, GAMMA
from fabl.learning.state import (
    ActionValues,
)
from fabl.learning.temporal_difference import sarsa, traces
from fabl.learning.temporal_difference.traces import TRACE_SETTINGS, TRACE_UPDATE, TRACES, Traces
from fabl.learning.values import (
    ILLEGAL,
    pair_of,
)
from fabl.runtime.compiling import inlined


class SarsaLambda(NamedTuple):
    q: ActionValues
    z: Traces
    alpha: float
    gamma: float
    lambda_: float
    traces: int


@inlined
def begin_episode(agent: SarsaLambda, log: Log) -> None:
    traces.clear(agent.z)


@inlined
def learn(agent: SarsaLambda, log: Log, step: Transition) -> None:
    q, z, alpha, gamma, lambda_, kind = agent
    value, pair = q[step.state, step.action], pair_of(q, step.state, step.action)
    if value == ILLEGAL:  # an edit walled the move off while this update waited for the next action
        return
    next_value = 0.0 if step.terminal else q[step.next_state, step.next_action]
    td_error = step.reward + gamma * next_value - value
    traces.decay(z, gamma * lambda_)
    traces.mark(z, pair, kind)
    traces.update_values(log, q, z, alpha, td_error, pair, (alpha, step.reward, gamma, next_value))


LEARNER = Learner(
    name="sarsa-lambda",
    label="Sarsa(λ)",
    summary="Sarsa, but each step's error also reaches the moves before it, along a fading trace.",
    source=f"{BOOK}, section 12.7",
    group=CHAPTER[12],
    rule=Rule(SarsaLambda, begin=begin_episode, step=learn, needs_next_action=True, fast_path=False),
    settings=(sarsa.SMALL_ALPHA, GAMMA, *TRACE_SETTINGS, *COMMON),
    formulas=(sarsa.UPDATE, TRACE_UPDATE),
    on_policy=True,
    workings=TRACES,
)
