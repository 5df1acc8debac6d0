"""Iterative policy evaluation: Sutton and Barto, section 4.1."""

from typing import NamedTuple

from fabl.learning.learner import BOOK, CHAPTER, Formula, Learner
from fabl.learning.log import Log, steps_taken
from fabl.learning.planning.sweeps import (
    GIVEN_MODEL,
    Sweep,
    Sweeper,
    SweepRule,
    continues,
    counts_as_change,
    expected_reward,
)
from fabl.learning.prediction.predictor import POLICY, Exact, Predictor, painted_if_any, rms_error
from fabl.learning.settings import GAMMA
from fabl.learning.state import ActionValues, FloatPerState, StateValues
from fabl.learning.values import set_state_value
from fabl.maze.policy import greedy_policy, may_never_end
from fabl.maze.table import Table
from fabl.runtime.compiling import inlined
from fabl.settings import Setting


class PolicyEvaluation(NamedTuple):
    v: StateValues
    pi: ActionValues
    exact: Exact
    before: FloatPerState
    """V as this sweep found it."""
    sweep: Sweep
    gamma: float
    in_place: int


@inlined
def begin_sweep(agent: PolicyEvaluation, log: Log) -> None:
    for state in range(len(agent.v)):
        agent.before[state] = agent.v[state]


@inlined
def update(agent: PolicyEvaluation, log: Log, world: Table, state: int) -> None:
    """V(s) ← Σ π(a | s) Σ p(s′,r | s,a) [r + γ V(s′)]."""
    known = agent.v if agent.in_place else agent.before
    reward = next_value = 0.0
    for action in range(agent.pi.shape[1]):
        chance = agent.pi[state, action]
        if chance > 0.0:
            reward += chance * expected_reward(world, state, action)
            for outcome in range(world.chance.shape[2]):
                if continues(world, state, action, outcome):
                    next_state = world.target[state, action, outcome]
                    next_value += chance * world.chance[state, action, outcome] * known[next_state]
    new = reward + agent.gamma * next_value
    if counts_as_change(agent.sweep, agent.v[state], new):
        set_state_value(log, agent.v, state, new, (reward, agent.gamma, next_value))


@inlined
def end_sweep(agent: PolicyEvaluation, log: Log) -> None:
    if not agent.sweep.changed[0] and not agent.sweep.settled_at[0]:
        agent.sweep.settled_at[0] = steps_taken(log)


class Evaluator(Predictor, Sweeper):
    def _drop_outdated_values(self) -> None:
        """Where its policy is sure to end, sweeps correct any value."""
        self.state.v[may_never_end(self.table, greedy_policy(self.policy()))] = 0.0


UPDATE = Formula(
    "V(s) ← E[r] + γ E[ V(s′) ]",
    "{reward} + {gamma} × {next_value}",
    "From the rules of the maze: E is the mean over the policy's moves, and over where each can lead.",
)
IN_PLACE = Setting(
    "in_place",
    "Update in place",
    "Use a new value at once. If this is off, a sweep reads only the values of the sweep before it.",
    False,
    kind="switch",
)

LEARNER = Learner(
    name="policy-evaluation",
    label="Policy evaluation",
    summary="Sweeps the cells, and sets each one's value from the values of where a given policy leads.",
    source=f"{BOOK}, section 4.1",
    group=CHAPTER[4],
    rule=SweepRule(
        PolicyEvaluation,
        begin=begin_sweep,
        update=update,
        end_sweep=end_sweep,
        policy="pi",
        values="v",
        error=rms_error,
    ),
    settings=(POLICY, GAMMA, IN_PLACE),
    formulas=(UPDATE,),
    values="state",
    caveat=GIVEN_MODEL,
    plans=True,
    walks=False,
    fit=painted_if_any,
    agent_class=Evaluator,
)
