"""Eligibility traces, z in the book: one step's error also updates the moves that led up to it."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fabl.learning.learner import Formula, Workings
from fabl.learning.log import Log
from fabl.learning.state import (
    ActionValues,
    FloatPerPair,
    Int,
    IntPerPair,
)
from fabl.learning.values import (
    Terms,
    capped,
    set_value,
    state_and_action,
)
from fabl.runtime.compiling import inlined
from fabl.settings import Setting

OWN_STEP, BY_TRACE = range(2)
ACCUMULATING = 1

# Values as small as this still decide the policy, so a trace is not dropped sooner.
FAINTEST = 1e-100


class Traces(NamedTuple):
    """A list of the traces that are not 0, so that a step costs nothing for the rest of the maze."""

    length: Int
    pair: IntPerPair
    strength: FloatPerPair
    place: IntPerPair
    """Each pair's place in the list, counted from 1; 0 if it has no trace."""


@inlined
def clear(z: Traces) -> None:
    """z ← 0."""
    for index in range(z.length[0]):
        z.place[z.pair[index]] = 0
    z.length[0] = 0


@inlined
def decay(z: Traces, factor: float) -> None:
    """z ← factor × z."""
    for index in range(z.length[0] - 1, -1, -1):
        z.strength[index] *= factor
        if z.strength[index] < FAINTEST:  # the last of the list takes its place
            last = z.length[0] = z.length[0] - 1
            dropped, moved = z.pair[index], z.pair[last]
            z.pair[index], z.strength[index] = moved, z.strength[last]
            z.place[moved] = index + 1
            z.place[dropped] = 0


@inlined
def mark(z: Traces, pair: int, kind: int) -> None:
    """z(s,a) ← z(s,a) + 1 for accumulating traces, or z(s,a) ← 1 for replacing ones."""
    if not z.place[pair]:
        z.pair[z.length[0]], z.strength[z.length[0]] = pair, 0.0
        z.place[pair] = z.length[0] = z.length[0] + 1
    index = z.place[pair] - 1
    z.strength[index] = z.strength[index] + 1.0 if kind == ACCUMULATING else 1.0


@inlined
def update_values(log: Log, q: ActionValues, z: Traces, alpha: float, td_error: float, pair: int, terms: Terms) -> None:
    """Q ← Q + α δ z. `pair` is the step's own, which the inspector shows as a one-step update with these `terms`."""
    own = z.place[pair] - 1
    # Until a reward is found every error is 0, and there is nothing to pass back.
    first, last = (0, z.length[0] - 1) if td_error != 0.0 else (own, own)
    for index in range(first, last + 1):
        state, action = state_and_action(q, z.pair[index])
        trace = z.strength[index]
        new = capped(q[state, action] + alpha * td_error * trace)
        if index == own and trace == 1.0:
            set_value(log, q, state, action, new, terms, OWN_STEP)
        else:
            set_value(log, q, state, action, new, (alpha, td_error, trace), BY_TRACE)


def _strongest(agent: Any, log: Log) -> NDArray[np.float64]:
    z, states = agent.z, len(log.visits)
    strongest, count, actions = np.zeros(states), z.length[0], len(z.pair) // states
    np.maximum.at(strongest, z.pair[:count] // actions, np.minimum(z.strength[:count], 1.0))
    return strongest


TRACES = Workings("Traces", "How much of the next error each cell will share.", _strongest)
TRACE_UPDATE = Formula(
    "Q(s,a) ← Q(s,a) + α δ z(s,a)",
    "{old} + {alpha} × {td_error} × {trace}",
    "By its trace: the latest step's error δ was {td_error}, and this move's trace z was {trace}.",
)
LAMBDA = Setting("lambda", "Trace decay λ", "Each step multiplies every trace by γλ. At 0 there are no traces.", 0.9)
TRACE_KIND = Setting(
    "traces",
    "Kind of trace",
    "Coming back sets a replacing trace to 1 again, and adds 1 to an accumulating one, which can diverge.",
    "replacing",
    kind="choice",
    choices=("replacing", "accumulating"),
)
TRACE_SETTINGS = (LAMBDA, TRACE_KIND)
