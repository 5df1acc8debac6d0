"""TD(0) and TD(λ) prediction: Sutton and Barto, sections 6.1 and 12.2, with one feature for each state."""

from typing import NamedTuple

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
from fabl.learning.rule import Rule, Transition
from fabl.learning.settings import ALPHA, GAMMA, MAX_STEPS
from fabl.learning.state import ActionValues, StateValues
from fabl.learning.temporal_difference import traces
from fabl.learning.temporal_difference.traces import BY_TRACE, LAMBDA, OWN_STEP, TRACE_KIND, TRACES, Traces
from fabl.learning.values import capped, pair_of, set_state_value, signed, state_and_action
from fabl.runtime.compiling import inlined


class TDPrediction(NamedTuple):
    v: StateValues
    pi: ActionValues
    exact: Exact
    z: Traces
    """A state's trace is kept as that of its first action."""
    alpha: float
    gamma: float
    lambda_: float
    traces: int


@inlined
def begin_episode(agent: TDPrediction, log: Log) -> None:
    traces.clear(agent.z)


@inlined
def learn(agent: TDPrediction, log: Log, step: Transition) -> None:
    v, pi, _, z, alpha, gamma, lambda_, kind = agent
    next_value = 0.0 if step.terminal else v[step.next_state]
    td_error = step.reward + gamma * next_value - v[step.state]
    traces.decay(z, gamma * lambda_)  # at λ 0, only this step's state has a trace
    traces.mark(z, pair_of(pi, step.state, 0), kind)
    for index in range(z.length[0]):
        state, trace = state_and_action(pi, z.pair[index])[0], z.strength[index]
        new = capped(v[state] + alpha * td_error * trace)
        if state == signed(step.state) and trace == 1.0:
            set_state_value(log, v, state, new, (alpha, step.reward, gamma, next_value), OWN_STEP)
        else:
            set_state_value(log, v, state, new, (alpha, td_error, trace), BY_TRACE)


UPDATE = Formula(
    "V(s) ← V(s) + α [ r + γ V(s′) − V(s) ]",
    "{old} + {alpha} [ {reward} + {gamma} × {next_value} − {old} ]",
)
TRACE_UPDATE = Formula(
    "V(s) ← V(s) + α δ z(s)",
    "{old} + {alpha} × {td_error} × {trace}",
    "By its trace: the latest step's error δ was {td_error}, and this cell's trace z was {trace}.",
)

LEARNER = Learner(
    name="td-prediction",
    label="TD prediction",
    summary="Follows a given policy. After each step, moves a cell's value towards the reward plus the next cell's.",
    source=f"{BOOK}, sections 6.1 and 12.2",
    group=CHAPTER[6],
    rule=Rule(TDPrediction, begin=begin_episode, step=learn, policy="pi", values="v", error=rms_error, fast_path=False),
    settings=(
        POLICY,
        ALPHA.but(0.1),
        GAMMA,
        LAMBDA.but(0.0),
        TRACE_KIND.but("accumulating", advanced=True),
        START_ANYWHERE,
        STARTING_V,
        MAX_STEPS,
    ),
    formulas=(UPDATE, TRACE_UPDATE),
    values="state",
    on_policy=True,
    workings=TRACES,
    fit=painted_if_any,
    agent_class=Predictor,
)
