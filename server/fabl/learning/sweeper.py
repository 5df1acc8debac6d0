"""Value iteration and policy iteration (Sutton and Barto, sections 4.4 and 4.3), as agents that can be watched.

They read the table and never walk. A step backs up one state, in place, and an episode is one sweep over the states.
"""

import numpy as np

import fabl.learning.memory as slot
from fabl.learning.agent import Agent
from fabl.learning.choice import has
from fabl.learning.loop import Errand, Loop, finish_episode
from fabl.learning.memory import Memory, Params
from fabl.learning.rule import Rule
from fabl.learning.values import FLOOR, ILLEGAL, actions_from, best_value, signed, write
from fabl.maze.table import GOES_ON, Table
from fabl.runtime.compiling import inlined, kernel
from fabl.settings import Settings

SWEEPS = Rule(mark_rows=1)

# A value that would move by less than this share of itself is left alone.
TOLERANCE = 1e-12
# At γ 1, values are taken to drift for ever once their changes have not shrunk for this many sweeps, and one a state.
_PATIENCE = 100

_POLICY = 0  # a bit for each action that the policy takes, with equal chances; 0 for all of them
(
    _NEXT_STATE,
    _CHANGED,  # whether this sweep has changed a value or the policy
    _EVALUATED,  # sweeps since the policy was last improved
    _STALLED,  # sweeps since the largest change last shrank
    _SETTLED_AT,
) = range(5)
_LARGEST_CHANGE, _LEAST_LARGEST_CHANGE = slot.FIRST_OWN_AMOUNT, slot.SECOND_OWN_AMOUNT


class Sweeper(Agent):
    """It takes every step that it is asked for, also once it has settled. Given actions count only as steps."""

    @property
    def settled_at(self) -> int | None:
        return self.memory.tallies.item(_SETTLED_AT) or None

    def configure(self, settings: Settings) -> None:
        changed = settings != self.settings
        super().configure(settings)
        if changed:
            self._reconsider()

    def move_to(self, table: Table) -> None:
        super().move_to(table)
        self._reconsider()

    def abandon_episode(self) -> None:
        super().abandon_episode()
        self.memory.tallies[_NEXT_STATE] = 0

    def _reconsider(self) -> None:
        m = self.memory
        m.tallies.fill(0)
        if self.params.gamma == 1:  # without a discount, outdated values would hold each other up for ever
            m.q[m.q != ILLEGAL] = 0.0
            m.marks.fill(0)
            self._shelf = np.zeros((1, 1))

    def _loop(self, shares_walk: bool) -> Loop:
        return _sweep


@kernel
def _sweep(t: Table, m: Memory, p: Params, errand: Errand) -> None:
    counts, finished = m.counts, 0
    for taken in range(errand.steps):
        if finished == len(errand.episodes):
            break
        state = _standing_from(t, m.tallies[_NEXT_STATE])
        counts[slot.STEPS] += 1
        counts[slot.STATE], counts[slot.ENDING] = state, GOES_ON
        m.visits[state] += 1
        m.last_visit[state] = counts[slot.STEPS]
        m.trail[counts[slot.STEPS] % slot.TRAIL_LENGTH] = 2 * state
        _back_up(t, m, p, state)
        if p.evaluation_sweeps and _improves(m, p):
            greedy = signed(actions_from(m, state, best_value(m, state)))
            m.tallies[_CHANGED] |= greedy != m.marks[_POLICY, state]
            m.marks[_POLICY, state] = greedy
        if not errand.scripted and len(errand.moves):
            errand.moves[taken] = 0
        m.tallies[_NEXT_STATE] = _standing_from(t, state + 1)
        if m.tallies[_NEXT_STATE] == len(t.legal):
            finish_episode(t, m, p, errand, finished)
            _finish_sweep(m, p)
            finished += 1


@inlined
def _standing_from(t: Table, state: int) -> int:
    while state < len(t.legal) and not t.legal[state]:
        state += 1
    return state


@inlined
def _back_up(t: Table, m: Memory, p: Params, state: int) -> None:
    """Q(s,a) ← Σ p(s′,r | s,a) [r + γ V(s′)], for each action."""
    for action in range(m.q.shape[1]):
        if has(t.legal[state], action):
            reward = future = 0.0
            for outcome in range(t.chance.shape[2]):
                chance = t.chance[state, action, outcome]
                reward += chance * t.reward[state, action, outcome]
                if chance > 0.0 and t.ending[state, action, outcome] == GOES_ON:
                    future += chance * _state_value(t, m, p, signed(t.target[state, action, outcome]))
            new = reward + p.gamma * future
            change = abs((new if abs(new) >= FLOOR else 0.0) - m.q[state, action])
            if change > TOLERANCE * abs(new):
                write(m, p, state, action, new, 0, reward, future)
                m.tallies[_CHANGED] = 1
                m.amounts[_LARGEST_CHANGE] = max(m.amounts[_LARGEST_CHANGE], change)


@inlined
def _state_value(t: Table, m: Memory, p: Params, state: int) -> float:
    if not p.evaluation_sweeps:
        return best_value(m, state)
    policy = m.marks[_POLICY, state] & signed(t.legal[state]) or signed(t.legal[state])
    total = count = 0.0
    for action in range(m.q.shape[1]):
        if has(policy, action):
            total, count = total + m.q[state, action], count + 1.0
    return total / count


@inlined
def _improves(m: Memory, p: Params) -> bool:
    """Whether this sweep makes the policy greedy, as each of value iteration's does."""
    return bool(m.tallies[_EVALUATED] >= p.evaluation_sweeps)


@inlined
def _finish_sweep(m: Memory, p: Params) -> None:
    tallies, largest = m.tallies, m.amounts[_LARGEST_CHANGE]
    if not _improves(m, p):
        tallies[_EVALUATED] = tallies[_EVALUATED] + 1 if tallies[_CHANGED] else p.evaluation_sweeps
    else:
        if not tallies[_STALLED] or largest < m.amounts[_LEAST_LARGEST_CHANGE] * (1 - 1e-9):
            tallies[_STALLED], m.amounts[_LEAST_LARGEST_CHANGE] = 0, largest
        tallies[_STALLED] += tallies[_EVALUATED] + 1
        tallies[_EVALUATED] = 0
        drifts = p.gamma == 1.0 and tallies[_STALLED] > _PATIENCE + len(m.q) + p.evaluation_sweeps
        if not tallies[_SETTLED_AT] and (drifts or not tallies[_CHANGED]):
            tallies[_SETTLED_AT] = m.counts[slot.STEPS]
    tallies[_NEXT_STATE] = tallies[_CHANGED] = 0
    m.amounts[_LARGEST_CHANGE], m.counts[slot.EPISODE_START] = 0.0, m.counts[slot.STEPS]
