"""Policy iteration: Sutton and Barto, section 4.3, for action values."""

from typing import NamedTuple

from fabl.learning.choice import has
from fabl.learning.learner import BOOK, CHAPTER, Formula, Learner
from fabl.learning.log import Log
from fabl.learning.planning import sweeps
from fabl.learning.planning.sweeps import Sweep, Sweeper, SweepRule, continues, expected_reward
from fabl.learning.settings import GAMMA
from fabl.learning.state import (
    ActionValues,
    IntPerState,
)
from fabl.learning.values import (
    best_actions,
    signed,
)
from fabl.maze.table import Table
from fabl.runtime.compiling import inlined
from fabl.settings import Setting


class PolicyIteration(NamedTuple):
    q: ActionValues
    policy: IntPerState
    """A mask of the actions that the policy takes, with equal chances; 0 for all of them."""
    sweep: Sweep
    gamma: float
    evaluation_sweeps: int


@inlined
def update(agent: PolicyIteration, log: Log, world: Table, state: int) -> None:
    # Policy evaluation: Q(s,a) ← Σ p(s′,r | s,a) [r + γ V(s′)], for each action.
    for action in range(agent.q.shape[1]):
        if has(world.legal[state], action):
            next_value = 0.0
            for outcome in range(world.chance.shape[2]):
                if continues(world, state, action, outcome):
                    next_state = world.target[state, action, outcome]
                    next_value += world.chance[state, action, outcome] * state_value(agent, world, next_state)
            sweeps.set_expected_value(agent, log, state, action, expected_reward(world, state, action), next_value)
    # Policy improvement: π(s) ← argmax Q(s,·).
    if is_improving(agent):
        greedy = signed(best_actions(agent.q, state))
        agent.sweep.changed[0] |= greedy != agent.policy[state]
        agent.policy[state] = greedy


@inlined
def state_value(agent: PolicyIteration, world: Table, state: int) -> float:
    """V(state): the mean value of the actions that the policy takes."""
    legal = signed(world.legal[state])
    taken = agent.policy[state] & legal or legal
    total = count = 0.0
    for action in range(agent.q.shape[1]):
        if has(taken, action):
            total, count = total + agent.q[state, action], count + 1.0
    return total / count


@inlined
def is_improving(agent: PolicyIteration) -> bool:
    return bool(agent.sweep.evaluations[0] >= agent.evaluation_sweeps)


@inlined
def end_sweep(agent: PolicyIteration, log: Log) -> None:
    if is_improving(agent):
        sweeps.check_settled(agent, log, agent.evaluation_sweeps)
    elif agent.sweep.changed[0]:
        agent.sweep.evaluations[0] += 1
    else:  # the values are those of the policy already
        agent.sweep.evaluations[0] = agent.evaluation_sweeps


UPDATE = Formula(
    "Q(s,a) ← E[r] + γ E[ Q(s′,π(s′)) ]",
    "{reward} + {gamma} × {next_value}",
    "From the rules of the maze: E is the mean over where the move can lead, and over the policy π there.",
)
EVALUATION_SWEEPS = Setting(
    "evaluation_sweeps",
    "Sweeps to evaluate",
    "The policy is improved once its values stop changing, or after this many sweeps.",
    10,
    kind="integer",
    least=1,
    most=10_000,
    logarithmic=True,
)

LEARNER = Learner(
    name="policy-iteration",
    label="Policy iteration",
    summary="Sweeps the cells to value its policy, at first a random one; then makes it greedy, and repeats.",
    source=f"{BOOK}, section 4.3",
    group=CHAPTER[4],
    rule=SweepRule(PolicyIteration, update=update, end_sweep=end_sweep),
    settings=(GAMMA, EVALUATION_SWEEPS),
    formulas=(UPDATE,),
    caveat=sweeps.GIVEN_MODEL,
    plans=True,
    walks=False,
    agent_class=Sweeper,
)
