"""Rules that also learn from remembered moves: Dyna-Q and prioritized sweeping."""

import numpy as np
from numpy.typing import NDArray

from fabl.chance import below, draw
from fabl.learning.choice import pick
from fabl.learning.memory import STEPS, Memory, Params
from fabl.learning.rule import Rule, Step
from fabl.learning.rules import model
from fabl.learning.rules.model import KNOWN, KNOWN_COUNT, OUTCOME, TRIED, first_into, next_into, remember
from fabl.learning.rules.temporal_difference import q_learning_step
from fabl.learning.values import FLOOR, ILLEGAL, best_value, move_of, nudge, signed, state_and_action
from fabl.runtime.compiling import inlined, unsigned

REAL_STEP, PLANNED = range(2)
MOST_PLANNING_STEPS = 500
# The book's θ, as a share of the target: a fixed θ would stop the tiny values far from the goal.
THRESHOLD = 1e-9
_STEPS_SHOWN = 4

# The queue is a binary heap of moves, in places counted from 1; a move at place 0 is not queued.
_HEAP, _PLACE = range(model.INT_ROWS, model.INT_ROWS + 2)
_REWARD, _PRIORITY = range(2)
_PLANNED_AT = model.MARK_ROWS
_QUEUED = model.TALLIES


@inlined
def dyna_q_step(m: Memory, p: Params, step: Step) -> None:
    """Sutton and Barto, section 8.2."""
    q_learning_step(m, p, step)
    _observe(m, step)
    for turn in range(p.planning_steps):
        bits = draw(p.planning_key, m.counts[STEPS] * MOST_PLANNING_STEPS + turn)
        state = m.marks[KNOWN, below(bits, m.tallies[KNOWN_COUNT])]
        action = pick(unsigned(m.marks[TRIED, state]), bits << unsigned(32))
        _replay(m, p, move_of(m, state, action), PLANNED)


@inlined
def prioritized_sweeping_step(m: Memory, p: Params, step: Step) -> None:
    """Sutton and Barto, section 8.4. Every update comes from the queue, that of the real step too."""
    _queue_if_wrong(m, p, _observe(m, step))
    for _ in range(p.planning_steps):
        if not m.tallies[_QUEUED]:
            break
        move = _pop(m)
        _replay(m, p, move, 0)
        earlier = first_into(m, state_and_action(m, move)[0])
        while earlier >= 0:
            _queue_if_wrong(m, p, earlier)
            earlier = next_into(m, earlier)


@inlined
def _observe(m: Memory, step: Step) -> int:
    move = move_of(m, step.state, step.action)
    remember(m, step)
    m.reals[_REWARD, move] = step.reward
    return move


@inlined
def _future(m: Memory, move: int) -> float:
    """The best value where the move last led. `ILLEGAL` if an edit has since taken that cell away."""
    outcome = m.ints[OUTCOME, move]
    return best_value(m, outcome - 1) if outcome > 0 else 0.0


@inlined
def _replay(m: Memory, p: Params, move: int, formula: int) -> None:
    state, action = state_and_action(m, move)
    reward, future = m.reals[_REWARD, move], _future(m, move)
    if future != ILLEGAL:
        nudge(m, p, state, action, reward + p.gamma * future, formula, reward, future)
        m.marks[_PLANNED_AT, state] = m.counts[STEPS]


@inlined
def _queue_if_wrong(m: Memory, p: Params, move: int) -> None:
    state, action = state_and_action(m, move)
    value, future = m.q[state, action], _future(m, move)
    if value != ILLEGAL and future != ILLEGAL:
        target = m.reals[_REWARD, move] + p.gamma * future
        if abs(target - value) > THRESHOLD * abs(target) + FLOOR:
            _push(m, move, abs(target - value))


@inlined
def _push(m: Memory, move: int, priority: float) -> None:
    """A move that is queued already keeps the higher of its two priorities."""
    place = signed(m.ints[_PLACE, move])
    if not place:
        place = m.tallies[_QUEUED] = m.tallies[_QUEUED] + 1
    elif priority <= m.reals[_PRIORITY, move]:
        return
    m.reals[_PRIORITY, move] = priority
    while place > 1 and _priority_at(m, place >> 1) < priority:
        _put(m, m.ints[_HEAP, (place >> 1) - 1], place)
        place >>= 1
    _put(m, move, place)


@inlined
def _pop(m: Memory) -> int:
    left = m.tallies[_QUEUED] = m.tallies[_QUEUED] - 1
    top, last, place = m.ints[_HEAP, 0], m.ints[_HEAP, left], 1
    while 2 * place <= left:
        child = 2 * place
        if child < left and _priority_at(m, child + 1) > _priority_at(m, child):
            child += 1
        if _priority_at(m, child) <= m.reals[_PRIORITY, last]:
            break
        _put(m, m.ints[_HEAP, child - 1], place)
        place = child
    _put(m, last, place)
    m.ints[_PLACE, top] = 0
    return signed(top)


@inlined
def _priority_at(m: Memory, place: int) -> float:
    return float(m.reals[_PRIORITY, m.ints[_HEAP, place - 1]])


@inlined
def _put(m: Memory, move: int, place: int) -> None:
    m.ints[_HEAP, place - 1], m.ints[_PLACE, move] = move, place


def recent_planning(m: Memory) -> NDArray[np.float64]:
    planned_at = m.marks[_PLANNED_AT]
    return np.where(planned_at > 0, np.maximum(0.0, 1 - (m.counts[STEPS] - planned_at) / _STEPS_SHOWN), 0.0)


DYNA_Q = Rule(step=dyna_q_step, int_rows=model.INT_ROWS, real_rows=1, mark_rows=_PLANNED_AT + 1, fast_path=False)
PRIORITIZED_SWEEPING = Rule(
    step=prioritized_sweeping_step, int_rows=_PLACE + 1, real_rows=2, mark_rows=_PLANNED_AT + 1, fast_path=False
)
