"""Our answer to FABL's open problem: try every move once, and at the goal value each by its distance from there.

It acts on its model alone. It never reads Q, whose illegal entries would betray walls that it has not seen.
"""

import numpy as np
from numpy.typing import NDArray

from fabl.learning.choice import has
from fabl.learning.memory import EPISODE_START, FIRST_OWN_AMOUNT, SECOND_OWN_AMOUNT, STEPS, Memory, Params
from fabl.learning.rule import Rule, Step
from fabl.learning.rules import model
from fabl.learning.rules.final_action import discount, goal_reward
from fabl.learning.rules.model import KNOWN, KNOWN_COUNT, OUTCOME, UNTRIED, WINS, first_into, next_into, remember
from fabl.learning.values import move_of, signed, state_and_action, write
from fabl.maze.table import REACHED_GOAL
from fabl.runtime.compiling import inlined, jitable, unsigned

LEADS_TO_GOAL, LEADS_NOWHERE = range(2)

# Rows of `Memory.marks`. A time is the number of the step about to be taken.
(
    _OPEN,  # the legal actions when the agent last stood here; 0 if it never has
    _TO_TRY,  # those of them that this survey has yet to try
    _DISTANCE,  # to the goal, at the last update; 0 for no known way
    _PLAN,  # the action that the plan takes here
    _PLANNED_AT,
    _SEARCHED_AT,
    _CAME_BY,  # the move by which the search came here
    _QUEUE,
    _MARK_ROWS,
) = range(model.MARK_ROWS, model.MARK_ROWS + 9)
(
    _STALE,  # whether the model has changed since the last update
    _SURVEYED,  # whether the last search found nothing left to try
    _QUIET_EPISODES,  # since a move was last tried for a survey
    _SAW_CHANGE,  # whether a wall has come or gone since the survey began, so that others may have
    _PLAN_DROPPED_AT,
) = range(model.TALLIES, model.TALLIES + 5)
_LAST_GAMMA, _LAST_REWARD = FIRST_OWN_AMOUNT, SECOND_OWN_AMOUNT
_NONE = -1


@inlined
def begin_episode(m: Memory, p: Params) -> None:
    """A shortcut that opens out of sight can be found only by looking again."""
    _drop_plan(m)
    if m.tallies[_SAW_CHANGE] or 0 < p.recheck <= m.tallies[_QUIET_EPISODES]:
        for state in m.marks[KNOWN, : m.tallies[KNOWN_COUNT]]:
            m.marks[_TO_TRY, state] = m.marks[_OPEN, state]
        m.tallies[_STALE] = 1
        m.tallies[_SURVEYED] = m.tallies[_QUIET_EPISODES] = m.tallies[_SAW_CHANGE] = 0
    m.tallies[_QUIET_EPISODES] += 1


@inlined
def choose(m: Memory, p: Params, here: int, legal: int) -> int:
    """An untried move; else the way to the nearest; else the way to the goal."""
    state = signed(here)
    _look_around(m, state, signed(legal))
    if not m.marks[_TO_TRY, state]:
        if m.tallies[_SURVEYED] and not m.tallies[_STALE] and m.marks[_DISTANCE, state]:
            return _moves_closer(m, state)
        if _on_plan(m, state) or _make_plan(m, p, state):
            return unsigned(1 << m.marks[_PLAN, state])
    m.tallies[_SURVEYED] = 0
    return unsigned(m.marks[_TO_TRY, state])


@inlined
def record_move(m: Memory, p: Params, step: Step) -> None:
    if remember(m, step):
        m.tallies[_STALE] = 1
        _drop_plan(m)
    if has(m.marks[_TO_TRY, step.state], step.action):
        m.marks[_TO_TRY, step.state] ^= 1 << signed(step.action)
        m.tallies[_QUIET_EPISODES] = 0
        _drop_plan(m)


@jitable
def value_moves(m: Memory, p: Params, ending: int, reward: float) -> None:
    prize = goal_reward(reward)
    unchanged = not m.tallies[_STALE] and m.amounts[_LAST_GAMMA] == p.gamma and m.amounts[_LAST_REWARD] == prize
    if ending != REACHED_GOAL or unchanged:
        return
    m.tallies[_STALE], m.amounts[_LAST_GAMMA], m.amounts[_LAST_REWARD] = 0, p.gamma, prize
    _measure_distances(m)
    for index in range(m.tallies[KNOWN_COUNT]):
        state = signed(m.marks[KNOWN, index])
        for action in range(m.q.shape[1]):
            if m.ints[OUTCOME, move_of(m, state, action)] != UNTRIED:
                later = _steps_after(m, state, action)
                value, formula = (
                    (prize * discount(p.gamma, later), LEADS_TO_GOAL) if later >= 0 else (0.0, LEADS_NOWHERE)
                )
                write(m, p, state, action, value, formula, prize, float(later))


@inlined
def _look_around(m: Memory, state: int, legal: int) -> None:
    before = m.marks[_OPEN, state]
    if legal != before:
        m.marks[_OPEN, state] = legal
        m.marks[_TO_TRY, state] = (m.marks[_TO_TRY, state] | ~before) & legal
        m.tallies[_STALE] = 1
        _drop_plan(m)
        m.tallies[_SAW_CHANGE] |= before != 0


@inlined
def _drop_plan(m: Memory) -> None:
    m.tallies[_PLAN_DROPPED_AT] = m.counts[STEPS]


@inlined
def _on_plan(m: Memory, state: int) -> bool:
    return bool(m.marks[_PLANNED_AT, state] > m.tallies[_PLAN_DROPPED_AT])


@inlined
def _outcome(m: Memory, state: int, action: int) -> int:
    """The model's outcome, unless the move has since been seen to be blocked."""
    return signed(m.ints[OUTCOME, move_of(m, state, action)]) if has(m.marks[_OPEN, state], action) else UNTRIED


@inlined
def _steps_after(m: Memory, state: int, action: int) -> int:
    """The steps from where the move leads to the goal, or `_NONE`."""
    outcome = _outcome(m, state, action)
    if outcome > 0 and m.marks[_DISTANCE, outcome - 1]:
        return signed(m.marks[_DISTANCE, outcome - 1])
    return 0 if outcome == WINS else _NONE


@inlined
def _moves_closer(m: Memory, state: int) -> int:
    mask = 0
    for action in range(m.q.shape[1]):
        if _steps_after(m, state, action) == m.marks[_DISTANCE, state] - 1:
            mask |= 1 << action
    return unsigned(mask)


@jitable
def _make_plan(m: Memory, p: Params, origin: int) -> bool:
    """Search outwards for something to try before the step limit, or the plan that an ε move left, or else the goal."""
    now, queue = m.counts[STEPS] + 1, m.marks[_QUEUE]
    steps_left = m.counts[EPISODE_START] + p.max_steps - m.counts[STEPS]
    queue[0], m.marks[_SEARCHED_AT, origin] = origin, now
    head, tail, depth, depth_ends = 0, 1, 0, 1
    winning = too_far = _NONE
    while head < tail:
        if head == depth_ends:
            depth, depth_ends = depth + 1, tail
        state, head = signed(queue[head]), head + 1
        unexplored = m.marks[_TO_TRY, state] != 0 or m.marks[_OPEN, state] == 0
        if _on_plan(m, state) or (unexplored and depth < steps_left):
            return _lay_plan(m, origin, signed(m.marks[_CAME_BY, state]))
        if unexplored and too_far == _NONE:
            too_far = signed(m.marks[_CAME_BY, state])
        for action in range(m.q.shape[1]):
            outcome = _outcome(m, state, action)
            if outcome == WINS and winning == _NONE:
                winning = move_of(m, state, action)
            elif outcome > 0 and m.marks[_SEARCHED_AT, outcome - 1] != now:
                m.marks[_SEARCHED_AT, outcome - 1], m.marks[_CAME_BY, outcome - 1] = now, move_of(m, state, action)
                queue[tail], tail = outcome - 1, tail + 1
    if winning == too_far == _NONE:  # a move must have changed, or slipped: try again all those within reach
        for reached in queue[:tail]:
            m.marks[_TO_TRY, reached] = m.marks[_OPEN, reached]
    m.tallies[_SURVEYED] = too_far == _NONE
    return _lay_plan(m, origin, winning if winning != _NONE else too_far)


@inlined
def _lay_plan(m: Memory, origin: int, last_move: int) -> bool:
    move = last_move
    while move != _NONE:
        state, action = state_and_action(m, move)
        m.marks[_PLAN, state], m.marks[_PLANNED_AT, state] = action, m.counts[STEPS] + 1
        move = signed(m.marks[_CAME_BY, state]) if state != origin else _NONE
    return last_move != _NONE


@inlined
def _measure_distances(m: Memory) -> None:
    """Breadth first, backwards from the moves that reached a goal."""
    queue, head, tail = m.marks[_QUEUE], 0, 0
    for index in range(m.tallies[KNOWN_COUNT]):
        state = signed(m.marks[KNOWN, index])
        m.marks[_DISTANCE, state] = 0
        for action in range(m.q.shape[1]):
            if _outcome(m, state, action) == WINS and not m.marks[_DISTANCE, state]:
                m.marks[_DISTANCE, state], queue[tail], tail = 1, state, tail + 1
    while head < tail:
        move = first_into(m, signed(queue[head]))
        while move >= 0:
            state, action = state_and_action(m, move)
            if not m.marks[_DISTANCE, state] and has(m.marks[_OPEN, state], action):
                m.marks[_DISTANCE, state], queue[tail], tail = m.marks[_DISTANCE, queue[head]] + 1, state, tail + 1
            move = next_into(m, move)
        head += 1


def cells_to_try(m: Memory) -> NDArray[np.float64]:
    return np.where(m.marks[_TO_TRY] != 0, 1.0, 0.0)


FABL_SHORTEST = Rule(
    begin=begin_episode,
    step=record_move,
    end=value_moves,
    prefer=choose,
    int_rows=model.INT_ROWS,
    mark_rows=_MARK_ROWS,
    fast_path=False,
)
