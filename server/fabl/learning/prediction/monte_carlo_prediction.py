"""Constant-α Monte Carlo prediction: Sutton and Barto, section 5.1 and equation 6.1."""

from typing import NamedTuple

from fabl.learning import trajectory
from fabl.learning.episodic.monte_carlo import FIRST_VISIT
from fabl.learning.learner import BOOK, CHAPTER, Formula, Learner
from fabl.learning.log import Log
from fabl.learning.prediction.predictor import (
    POLICY,
    START_ANYWHERE,
    STARTING_V,
    Exact,
    Predictor,
    painted_if_any,
    rms_error,
)
from fabl.learning.rule import EpisodeEnd, Rule
from fabl.learning.settings import ALPHA, GAMMA, MAX_KEPT_STEPS
from fabl.learning.state import ActionValues, IntPerState, StateValues
from fabl.learning.values import return_before, set_state_value
from fabl.runtime.compiling import jitable


class MonteCarloPrediction(NamedTuple):
    v: StateValues
    pi: ActionValues
    exact: Exact
    first_time: IntPerState
    """When this episode first left each state."""
    alpha: float
    gamma: float
    first_visit: int


@jitable
def learn(agent: MonteCarloPrediction, log: Log, end: EpisodeEnd) -> None:
    v, _, _, first_time, alpha, gamma, first_visit = agent
    steps = trajectory.length(log)
    if first_visit:
        for time in range(steps - 1, -1, -1):
            first_time[trajectory.state_and_action_at(log, time)[0]] = time
    g = 0.0  # the return, G in the book
    for time in range(steps - 1, -1, -1):
        state, _action, reward = trajectory.pop(log)
        g = return_before(reward, gamma, g)
        if not first_visit or first_time[state] == time:
            set_state_value(log, v, state, v[state] + alpha * (g - v[state]), (alpha, g, float(steps - time)))


UPDATE = Formula(
    "V(s) ← V(s) + α [ G − V(s) ]",
    "{old} + {alpha} [ {g} − {old} ]",
    "G is the return from this visit. Steps to the end: {steps_left}.",
)

LEARNER = Learner(
    name="monte-carlo-prediction",
    label="Monte Carlo prediction",
    summary="Follows a given policy. At an episode's end, moves each cell's value towards the return that followed.",
    source=f"{BOOK}, section 5.1 and equation 6.1",
    group=CHAPTER[5],
    rule=Rule(
        MonteCarloPrediction,
        end=learn,
        policy="pi",
        values="v",
        error=rms_error,
        needs_trajectory=True,
        fast_path=False,
    ),
    settings=(
        POLICY,
        ALPHA.but(0.01),
        GAMMA,
        FIRST_VISIT.but(False, help="Learn from a cell only the first time that an episode is there."),
        START_ANYWHERE,
        STARTING_V,
        MAX_KEPT_STEPS,
    ),
    formulas=(UPDATE,),
    timing="backward",
    values="state",
    on_policy=True,
    fit=painted_if_any,
    agent_class=Predictor,
)
