"""What the learners of dynamic programming share. They read the table of transitions, and never walk.

A step updates one state, and an episode is one sweep over the states.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from fabl.learning.agent import Agent
from fabl.learning.choice import Behaviour
from fabl.learning.learner import Learner
from fabl.learning.log import AT, Log, steps_taken
from fabl.learning.loop import Loop, Task, compiled, record_episode, record_visit, route_of
from fabl.learning.route import UNLEARNT
from fabl.learning.rule import Rule, State
from fabl.learning.state import (
    Float,
    Int,
)
from fabl.learning.values import (
    FLOOR,
    set_value,
)
from fabl.maze.table import GOES_ON, Table
from fabl.runtime.compiling import inlined, unsigned
from fabl.settings import Settings

# A value that would move by less than this share of itself is left alone.
TOLERANCE = 1e-12
# At γ 1, values are taken to drift for ever once their changes have not shrunk for this many sweeps, and one a state.
_PATIENCE = 100

GIVEN_MODEL = "It is given the rules and never walks. A step checks one cell, and an episode checks every cell."


class Sweep(NamedTuple):
    next_state: Int
    changed: Int
    """Whether this sweep has changed a value or the policy."""
    evaluations: Int
    """Sweeps since the policy was last improved."""
    stalled: Int
    """Sweeps since the largest change last shrank."""
    settled_at: Int
    largest_change: Float
    least_largest_change: Float


@dataclass(frozen=True, kw_only=True)
class SweepRule(Rule[State]):
    """Its state has the fields `sweep` and `gamma`. Its `begin` comes before each sweep."""

    update: Callable[[State, Log, Table, int], None]
    end_sweep: Callable[[State, Log], None]


@inlined
def expected_reward(world: Table, state: int, action: int) -> float:
    reward = 0.0
    for outcome in range(world.chance.shape[2]):
        reward += world.chance[state, action, outcome] * world.reward[state, action, outcome]
    return reward


@inlined
def continues(world: Table, state: int, action: int, outcome: int) -> bool:
    """Whether this outcome can happen, and leads to a state that is not terminal."""
    return bool(world.chance[state, action, outcome] > 0.0 and world.ending[state, action, outcome] == GOES_ON)


@inlined
def set_expected_value(agent: Any, log: Log, state: int, action: int, reward: float, next_value: float) -> None:
    """Q(s,a) ← E[r] + γ E[V(s′)], unless that changes it by too little to count."""
    new = reward + agent.gamma * next_value
    if counts_as_change(agent.sweep, agent.q[state, action], new):
        set_value(log, agent.q, state, action, new, (reward, agent.gamma, next_value))


@inlined
def counts_as_change(sweep: Sweep, old: float, new: float) -> bool:
    """If it does, the sweep notes it."""
    change = abs((new if abs(new) >= FLOOR else 0.0) - old)
    counts = change > TOLERANCE * abs(new)
    if counts:
        sweep.changed[0], sweep.largest_change[0] = 1, max(sweep.largest_change[0], change)
    return counts


@inlined
def check_settled(agent: Any, log: Log, most_evaluations: int) -> None:
    """After a sweep that improved the policy: note whether nothing changed, or whether values drift without end."""
    sweep = agent.sweep
    if not sweep.stalled[0] or sweep.largest_change[0] < sweep.least_largest_change[0] * (1 - 1e-9):
        sweep.stalled[0], sweep.least_largest_change[0] = 0, sweep.largest_change[0]
    sweep.stalled[0] += sweep.evaluations[0] + 1
    sweep.evaluations[0] = 0
    drifts = agent.gamma == 1.0 and sweep.stalled[0] > _PATIENCE + len(agent.q) + most_evaluations
    if not sweep.settled_at[0] and (drifts or not sweep.changed[0]):
        sweep.settled_at[0] = steps_taken(log)


class Sweeper(Agent):
    """It takes every step that it is asked for, also once it has settled. Given actions count only as steps."""

    @property
    def settled_at(self) -> int | None:
        return self.state.sweep.settled_at.item() or None

    @property
    def drifts(self) -> bool:
        return self.settled and bool(self.state.sweep.least_largest_change.item())

    def configure(self, settings: Settings) -> None:
        changed = settings != self.settings
        super().configure(settings)
        if changed:
            self._sweep_again()

    def move_to(self, table: Table) -> None:
        super().move_to(table)
        self._sweep_again()

    def abandon_episode(self) -> None:
        super().abandon_episode()
        self.state.sweep.next_state[0] = 0

    def _sweep_again(self) -> None:
        sweep = self.state.sweep
        for count in (sweep.next_state, sweep.changed, sweep.evaluations, sweep.stalled, sweep.settled_at):
            count[0] = 0
        if self.state.gamma == 1:
            self._drop_outdated_values()

    def _drop_outdated_values(self) -> None:
        """Without a discount, those on a loop would hold each other up for ever."""
        self._reset_state()

    def _loop(self, shares_walk: bool) -> Loop:
        return _compiled_loop(self.learner)


@cache
def _compiled_loop(learner: Learner) -> Loop:
    rule, predicts = learner.rule, learner.predicts
    assert isinstance(rule, SweepRule)
    begin, update, end_sweep, error_of = rule.begin, rule.update, rule.end_sweep, rule.error
    policy_field = rule.state._fields.index(rule.policy)

    def loop(world: Table, agent: Any, log: Log, how: Behaviour, task: Task) -> None:
        counts, sweep, finished = log.counts, agent.sweep, 0
        for turn in range(task.steps):
            if finished == len(task.episodes):
                break
            if not sweep.next_state[0]:
                begin(agent, log)
            state = _standing_from(world, sweep.next_state[0])
            counts[AT.steps] += 1
            counts[AT.state], counts[AT.ending] = state, GOES_ON
            record_visit(log, unsigned(state), counts[AT.steps], False)
            update(agent, log, world, state)
            if not task.scripted and len(task.moves):
                task.moves[turn] = 0
            sweep.next_state[0] = _standing_from(world, state + 1)
            if sweep.next_state[0] == len(world.legal):
                route = UNLEARNT if predicts else route_of(world, agent[policy_field], False, how, task)
                record_episode(log, how, task, finished, route, error_of(agent))
                end_sweep(agent, log)
                sweep.next_state[0] = sweep.changed[0] = 0
                sweep.largest_change[0], counts[AT.episode_start] = 0.0, counts[AT.steps]
                finished += 1

    return compiled(loop, learner.name)


@inlined
def _standing_from(world: Table, state: int) -> int:
    """The first state from this one on in which an agent can stand."""
    while state < len(world.legal) and not world.legal[state]:
        state += 1
    return state
