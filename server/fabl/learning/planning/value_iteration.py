"""Value iteration: Sutton and Barto, section 4.4, for action values."""

from typing import NamedTuple

from fabl.learning.choice import has
from fabl.learning.learner import BOOK, CHAPTER, Formula, Learner
from fabl.learning.log import Log
from fabl.learning.planning import sweeps
from fabl.learning.planning.sweeps import Sweep, Sweeper, SweepRule, continues, expected_reward
from fabl.learning.settings import GAMMA
from fabl.learning.state import (
    ActionValues,
)
from fabl.learning.values import (
    best_value,
)
from fabl.maze.table import Table
from fabl.runtime.compiling import inlined


class ValueIteration(NamedTuple):
    q: ActionValues
    sweep: Sweep
    gamma: float


@inlined
def update(agent: ValueIteration, log: Log, world: Table, state: int) -> None:
    """Q(s,a) ← Σ p(s′,r | s,a) [r + γ max Q(s′,·)], for each action."""
    for action in range(agent.q.shape[1]):
        if has(world.legal[state], action):
            next_value = 0.0
            for outcome in range(world.chance.shape[2]):
                if continues(world, state, action, outcome):
                    next_state = world.target[state, action, outcome]
                    next_value += world.chance[state, action, outcome] * best_value(agent.q, next_state)
            sweeps.set_expected_value(agent, log, state, action, expected_reward(world, state, action), next_value)


@inlined
def end_sweep(agent: ValueIteration, log: Log) -> None:
    sweeps.check_settled(agent, log, 0)


UPDATE = Formula(
    "Q(s,a) ← E[r] + γ E[ max Q(s′,·) ]",
    "{reward} + {gamma} × {next_value}",
    "From the rules of the maze: E is the mean over where the move can lead.",
)

LEARNER = Learner(
    name="value-iteration",
    label="Value iteration",
    summary="Sweeps the cells, and sets each move's value from the best value of where it leads.",
    source=f"{BOOK}, section 4.4",
    group=CHAPTER[4],
    rule=SweepRule(ValueIteration, update=update, end_sweep=end_sweep),
    settings=(GAMMA,),
    formulas=(UPDATE,),
    caveat=sweeps.GIVEN_MODEL,
    plans=True,
    walks=False,
    agent_class=Sweeper,
)
