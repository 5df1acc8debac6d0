"""Eligibility traces: one step's error also updates the moves that led up to it.

The live traces are packed at the front of their rows, so a step costs nothing for the rest of the maze.
"""

import numpy as np
from numpy.typing import NDArray

from fabl.learning.memory import Memory, Params
from fabl.learning.rule import Rule, Step
from fabl.learning.values import ILLEGAL, best_value, move_of, state_and_action, write
from fabl.runtime.compiling import inlined

OWN_STEP, TRACED = range(2)
ACCUMULATING = 1

# Values as small as this still decide the policy, so a trace is not dropped sooner.
FAINTEST = 1e-100
# Accumulating traces can diverge. They stop here, far beyond any true value.
CEILING = 1e30

_MOVE, _PLACE = range(2)  # rows of `ints`: the move of each live trace, and each move's place among them, from 1
_TRACE = 0
_LIVE = 0


@inlined
def sarsa_lambda_step(m: Memory, p: Params, step: Step) -> None:
    """Sutton and Barto, section 12.7, with one feature for each state and action."""
    _learn(m, p, step, 0.0 if step.terminal else m.q[step.next_state, step.next_action])


@inlined
def q_lambda_step(m: Memory, p: Params, step: Step) -> None:
    """Watkins's Q(λ): what follows a move that is not greedy says nothing of the moves before it."""
    if m.q[step.state, step.action] < best_value(m, step.state):
        clear_traces(m, p)
    _learn(m, p, step, 0.0 if step.terminal else best_value(m, step.next_state))


@inlined
def _learn(m: Memory, p: Params, step: Step, future: float) -> None:
    old = m.q[step.state, step.action]
    if old == ILLEGAL:  # walled off while its update waited for the next action
        return
    error = step.reward + p.gamma * future - old
    _fade(m, p.gamma * p.lambda_)
    own = _place(m, move_of(m, step.state, step.action))
    m.reals[_TRACE, own] = m.reals[_TRACE, own] + 1.0 if p.traces == ACCUMULATING else 1.0
    # Until a reward is found every error is 0, and there is nothing to pass back.
    first, last = (0, m.tallies[_LIVE] - 1) if error != 0.0 else (own, own)
    for index in range(first, last + 1):
        state, action = state_and_action(m, m.ints[_MOVE, index])
        trace = m.reals[_TRACE, index]
        new = min(max(m.q[state, action] + p.alpha * error * trace, -CEILING), CEILING)
        formula, x, y = (OWN_STEP, step.reward, future) if index == own and trace == 1.0 else (TRACED, error, trace)
        write(m, p, state, action, new, formula, x, y)


@inlined
def _fade(m: Memory, factor: float) -> None:
    for index in range(m.tallies[_LIVE] - 1, -1, -1):
        m.reals[_TRACE, index] *= factor
        if m.reals[_TRACE, index] < FAINTEST:
            last = m.tallies[_LIVE] = m.tallies[_LIVE] - 1
            dropped, moved = m.ints[_MOVE, index], m.ints[_MOVE, last]
            m.ints[_MOVE, index], m.reals[_TRACE, index] = moved, m.reals[_TRACE, last]
            m.ints[_PLACE, moved] = index + 1
            m.ints[_PLACE, dropped] = 0


@inlined
def _place(m: Memory, move: int) -> int:
    if not m.ints[_PLACE, move]:
        index = m.tallies[_LIVE]
        m.ints[_MOVE, index], m.reals[_TRACE, index] = move, 0.0
        m.ints[_PLACE, move] = m.tallies[_LIVE] = index + 1
    return int(m.ints[_PLACE, move] - 1)


@inlined
def clear_traces(m: Memory, p: Params) -> None:
    for index in range(m.tallies[_LIVE]):
        m.ints[_PLACE, m.ints[_MOVE, index]] = 0
    m.tallies[_LIVE] = 0


def live_traces(m: Memory) -> NDArray[np.float64]:
    return m.reals[_TRACE, : m.tallies[_LIVE]]


def strongest_traces(m: Memory) -> NDArray[np.float64]:
    traces, strength = live_traces(m), np.zeros(len(m.q))
    np.maximum.at(strength, m.ints[_MOVE, : len(traces)] // m.q.shape[1], np.minimum(traces, 1.0))
    return strength


SARSA_LAMBDA = Rule(begin=clear_traces, step=sarsa_lambda_step, waits=True, int_rows=2, real_rows=1, fast_path=False)
Q_LAMBDA = Rule(begin=clear_traces, step=q_lambda_step, int_rows=2, real_rows=1, fast_path=False)
