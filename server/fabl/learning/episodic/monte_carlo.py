"""Constant-α Monte Carlo: Sutton and Barto, section 5.4 and equation 6.1; equations 6 and 7 of the FABL paper."""

from typing import NamedTuple

from fabl.learning import trajectory
from fabl.learning.learner import Formula, Learner
from fabl.learning.log import Log
from fabl.learning.rule import EpisodeEnd, Rule
from fabl.learning.settings import ALPHA, BACKTRACK, EXPLORATION, GAMMA, MAX_KEPT_STEPS
from fabl.learning.state import (
    ActionValues,
    IntPerAction,
)
from fabl.learning.values import (
    return_before,
    set_value,
)
from fabl.runtime.compiling import jitable
from fabl.settings import Setting


class MonteCarlo(NamedTuple):
    q: ActionValues
    first_time: IntPerAction
    """When this episode first took each action in each state."""
    alpha: float
    gamma: float
    first_visit: int


@jitable
def learn(agent: MonteCarlo, log: Log, end: EpisodeEnd) -> None:
    q, first_time, alpha, gamma, first_visit = agent
    steps = trajectory.length(log)
    if first_visit:
        for time in range(steps - 1, -1, -1):
            first_time[trajectory.state_and_action_at(log, time)] = time
    g = 0.0  # the return, G in the book
    for time in range(steps - 1, -1, -1):
        state, action, reward = trajectory.pop(log)
        g = return_before(reward, gamma, g)
        if not first_visit or first_time[state, action] == time:
            value = q[state, action]
            set_value(log, q, state, action, value + alpha * (g - value), (alpha, g, float(steps - time)))


UPDATE = Formula(
    "Q(s,a) ← Q(s,a) + α [ G − Q(s,a) ]",
    "{old} + {alpha} [ {g} − {old} ]",
    "G is the return from this visit. Steps to the end: {steps_left}.",
)
FIRST_VISIT = Setting(
    "first_visit",
    "First visits only",
    "Learn from a move only the first time that an episode makes it. The paper learns from every visit.",
    False,
    kind="switch",
    advanced=True,
)

LEARNER = Learner(
    name="monte-carlo",
    label="Monte Carlo",
    summary="At the end of an episode, moves the value of every step towards the return that followed it.",
    source="Michie and Chambers, BOXES: An Experiment in Adaptive Control (1968)",
    group="The paper's three",
    rule=Rule(MonteCarlo, end=learn, needs_trajectory=True),
    settings=(ALPHA.but(0.01), GAMMA.but(0.5), *EXPLORATION, FIRST_VISIT, *BACKTRACK, MAX_KEPT_STEPS),
    formulas=(UPDATE,),
    timing="backward",
    on_policy=True,
)
