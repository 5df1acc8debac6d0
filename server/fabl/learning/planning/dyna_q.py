"""Dyna-Q: Sutton and Barto, section 8.2."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fabl.chance import below
from fabl.learning.choice import pick
from fabl.learning.learner import BOOK, CHAPTER, Learner, Workings
from fabl.learning.log import DRAWS_A_STEP, Log, random_bits, steps_taken
from fabl.learning.planning.model import Model, remember, value_after
from fabl.learning.rule import Rule, Transition
from fabl.learning.settings import ALPHA, COMMON, GAMMA
from fabl.learning.state import (
    ActionValues,
    FloatPerAction,
    IntPerState,
)
from fabl.learning.temporal_difference import q_learning
from fabl.learning.temporal_difference.q_learning import QLearning
from fabl.learning.values import (
    ILLEGAL,
    set_value,
)
from fabl.runtime.compiling import inlined, unsigned
from fabl.settings import Setting

REAL_STEP, PLANNED = range(2)
_STEPS_SHOWN = 4


class DynaQ(NamedTuple):
    q: ActionValues
    model: Model
    reward: FloatPerAction
    """What each tried move last paid."""
    planned_at: IntPerState
    """The step at which each state was last updated from the model. Only the page reads it."""
    alpha: float
    gamma: float
    planning_steps: int


@inlined
def learn(agent: DynaQ, log: Log, step: Transition) -> None:
    q_learning.learn(QLearning(agent.q, agent.alpha, agent.gamma), log, step)
    observe(agent, step)
    model = agent.model
    for turn in range(agent.planning_steps):
        state, bits = visited_state(model, log, turn)
        plan(agent, log, state, pick(unsigned(model.tried[state]), bits), PLANNED)


@inlined
def visited_state(model: Model, log: Log, turn: int) -> tuple[int, int]:
    """One picked at random, and the rest of the draw, for picking an action there."""
    bits = random_bits(log, turn)
    return unsigned(model.states[below(bits, model.state_count[0])]), bits << unsigned(32)


@inlined
def observe(agent: Any, step: Transition) -> None:
    """Model(S, A) ← R, S′."""
    remember(agent.model, step)
    agent.reward[step.state, step.action] = step.reward


@inlined
def plan(agent: Any, log: Log, state: int, action: int, formula: int) -> None:
    """Q-learning's update, with R and S′ from the model. It serves any learner that has the fields of `DynaQ`."""
    q, alpha, gamma = agent.q, agent.alpha, agent.gamma
    reward, next_value = agent.reward[state, action], value_after(agent.model, q, state, action)
    if next_value != ILLEGAL:
        value = q[state, action]
        td_error = reward + gamma * next_value - value
        set_value(log, q, state, action, value + alpha * td_error, (alpha, reward, gamma, next_value), formula)
        agent.planned_at[state] = steps_taken(log)


def recent_planning(agent: DynaQ, log: Log) -> NDArray[np.float64]:
    age = steps_taken(log) - agent.planned_at
    return np.where(agent.planned_at > 0, np.maximum(0.0, 1 - age / _STEPS_SHOWN), 0.0)


PLANNED_UPDATE = replace(
    q_learning.UPDATE, remark="Planning: it replayed this move from memory, and took no step for it."
)
PLANNING = Workings("Planning", "Cells just updated from memory, without a visit.", recent_planning)
PLANNING_STEPS = Setting(
    "planning_steps",
    "Planning steps",
    "How many remembered moves it may replay after each real one.",
    5,
    kind="integer",
    most=DRAWS_A_STEP,
)

LEARNER = Learner(
    name="dyna-q",
    label="Dyna-Q",
    summary="Q-learning that, after each real step, replays some remembered moves picked at random.",
    source=f"{BOOK}, section 8.2",
    group=CHAPTER[8],
    rule=Rule(DynaQ, step=learn, fast_path=False),
    settings=(ALPHA, GAMMA, PLANNING_STEPS, *COMMON),
    formulas=(q_learning.UPDATE, PLANNED_UPDATE),
    caveat="It keeps a model of where each move last led, and makes extra updates from it between steps.",
    workings=PLANNING,
    plans=True,
)
