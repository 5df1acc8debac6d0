"""Dyna-Q+: Sutton and Barto, section 8.3. In planning, a move earns a bonus that grows until it is tried again."""

import math
from typing import NamedTuple

from fabl.learning.choice import has, pick
from fabl.learning.learner import BOOK, CHAPTER, Formula, Learner
from fabl.learning.log import Log, steps_taken
from fabl.learning.planning import dyna_q
from fabl.learning.planning.dyna_q import PLANNED, PLANNING, PLANNING_STEPS, observe, visited_state
from fabl.learning.planning.model import Model, value_after
from fabl.learning.rule import Rule, Transition
from fabl.learning.settings import ALPHA, COMMON, GAMMA
from fabl.learning.state import ActionValues, FloatPerAction, Int, IntPerAction, IntPerState
from fabl.learning.temporal_difference import q_learning
from fabl.learning.temporal_difference.q_learning import QLearning
from fabl.learning.values import ILLEGAL, best_value, discount, legal_actions, set_value
from fabl.maze.model import Maze
from fabl.runtime.compiling import inlined, unsigned
from fabl.settings import Setting, Settings

UNTRIED = 2


class DynaQPlus(NamedTuple):
    q: ActionValues
    model: Model
    reward: FloatPerAction
    planned_at: IntPerState
    time: Int
    """Its steps since it began, or last forgot."""
    tried_at: IntPerAction
    alpha: float
    gamma: float
    planning_steps: int
    bonus: float
    untried_moves: int


@inlined
def learn(agent: DynaQPlus, log: Log, step: Transition) -> None:
    q, model, alpha, gamma, kappa = agent.q, agent.model, agent.alpha, agent.gamma, agent.bonus
    q_learning.learn(QLearning(q, alpha, gamma), log, step)
    observe(agent, step)
    agent.tried_at[step.state, step.action] = agent.time[0] = agent.time[0] + 1
    for turn in range(agent.planning_steps):
        state, bits = visited_state(model, log, turn)
        tried = unsigned(model.tried[state])
        action = pick(tried | legal_actions(q, state) if agent.untried_moves else tried, bits)
        # The model of an untried move is that it stays where it is, for no reward.
        next_value = value_after(model, q, state, action) if has(tried, action) else best_value(q, state)
        if next_value != ILLEGAL:
            value, reward = q[state, action], agent.reward[state, action]
            tau = float(agent.time[0] - agent.tried_at[state, action])
            td_error = reward + kappa * math.sqrt(tau) + gamma * next_value - value
            terms, formula = (alpha, reward, kappa, tau, gamma, next_value), PLANNED if has(tried, action) else UNTRIED
            set_value(log, q, state, action, value + alpha * td_error, terms, formula)
            agent.planned_at[state] = steps_taken(log)


def small_bonus(_maze: Maze, settings: Settings, distance: int) -> Settings:
    """Where the goal is far, its value is small at the start, and the usual bonus would outweigh it."""
    bonus, power = float(BONUS.default), 3
    start_value = discount(float(settings["gamma"]), distance)
    while 400 * bonus > start_value and power < 200:
        power += 1
        bonus = float(f"1e-{power}")
    return {BONUS.name: bonus}


def _planned(remark: str) -> Formula:
    return Formula(
        "Q(s,a) ← Q(s,a) + α [ r + κ √τ + γ max Q(s′,·) − Q(s,a) ]",
        "{old} + {alpha} [ {reward} + {kappa} × {tau} ^ 0.5 + {gamma} × {next_value} − {old} ]",
        remark,
    )


BONUS = Setting(
    "bonus",
    "Bonus κ",
    "In planning, a move that was last tried τ steps ago earns κ√τ more.",
    0.001,
    logarithmic=True,
)
UNTRIED_MOVES = Setting(
    "untried_moves",
    "Plan untried moves",
    "In a cell that it has visited, it also plans with the moves that it has never tried, so that they earn the bonus.",
    True,
    kind="switch",
    advanced=True,
)

LEARNER = Learner(
    name="dyna-q-plus",
    label="Dyna-Q+",
    summary="Dyna-Q with a bonus for moves that it has not tried for a long time, so that it notices a change.",
    source=f"{BOOK}, section 8.3",
    group=CHAPTER[8],
    rule=Rule(DynaQPlus, step=learn, fast_path=False),
    settings=(ALPHA, GAMMA, PLANNING_STEPS, BONUS, UNTRIED_MOVES, *COMMON),
    formulas=(
        q_learning.UPDATE,
        _planned("Planning: it replayed this move from memory. Steps since it was last tried, τ: {tau}."),
        _planned("Planning: it has not tried this move in its {tau} steps, and supposes that it leads nowhere."),
    ),
    caveat=f"{dyna_q.LEARNER.caveat} Its values include the bonus.",
    workings=PLANNING,
    plans=True,
    fit=small_bonus,
)
