"""Prioritized sweeping: Sutton and Barto, section 8.4. Every update comes from the queue, that of the real step too."""

from dataclasses import replace
from typing import NamedTuple

from fabl.learning.learner import BOOK, CHAPTER, Learner
from fabl.learning.log import Log
from fabl.learning.planning import dyna_q
from fabl.learning.planning.model import Model, first_pair_into, next_pair_into, value_after
from fabl.learning.planning.priority_queue import PriorityQueue, pop, push
from fabl.learning.rule import Rule, Transition
from fabl.learning.settings import ALPHA, COMMON, GAMMA
from fabl.learning.state import ActionValues, FloatPerAction, IntPerState
from fabl.learning.values import (
    FLOOR,
    ILLEGAL,
    pair_of,
    state_and_action,
)
from fabl.runtime.compiling import inlined

# The book's θ, as a share of the target: a fixed θ would stop the tiny values far from the goal.
THETA = 1e-9


class PrioritizedSweeping(NamedTuple):
    q: ActionValues
    model: Model
    reward: FloatPerAction
    queue: PriorityQueue
    planned_at: IntPerState
    alpha: float
    gamma: float
    planning_steps: int


@inlined
def learn(agent: PrioritizedSweeping, log: Log, step: Transition) -> None:
    dyna_q.observe(agent, step)
    queue_if_wrong(agent, pair_of(agent.q, step.state, step.action))
    for _ in range(agent.planning_steps):
        if not agent.queue.length[0]:
            break
        state, action = state_and_action(agent.q, pop(agent.queue))
        dyna_q.plan(agent, log, state, action, 0)
        predecessor = first_pair_into(agent.model, state)
        while predecessor >= 0:
            queue_if_wrong(agent, predecessor)
            predecessor = next_pair_into(agent.model, predecessor)


@inlined
def queue_if_wrong(agent: PrioritizedSweeping, pair: int) -> None:
    state, action = state_and_action(agent.q, pair)
    value, next_value = agent.q[state, action], value_after(agent.model, agent.q, state, action)
    if value != ILLEGAL and next_value != ILLEGAL:
        target = agent.reward[state, action] + agent.gamma * next_value
        priority = abs(target - value)
        if priority > THETA * abs(target) + FLOOR:
            push(agent.queue, pair, priority)


LEARNER = Learner(
    name="prioritized-sweeping",
    label="Prioritized sweeping",
    summary="Replays remembered moves, the most mistaken first, so that news spreads backwards from the goal.",
    source=f"{BOOK}, section 8.4",
    group=CHAPTER[8],
    rule=Rule(PrioritizedSweeping, step=learn, fast_path=False),
    settings=(ALPHA, GAMMA, replace(dyna_q.PLANNING_STEPS, least=1), *COMMON),
    formulas=(dyna_q.PLANNED_UPDATE,),
    caveat=dyna_q.LEARNER.caveat,
    workings=dyna_q.PLANNING,
    plans=True,
)
