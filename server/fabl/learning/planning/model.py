"""A model of the world, made from experience alone: where each tried move last led."""

from typing import NamedTuple

from fabl.learning.rule import Transition
from fabl.learning.state import (
    ActionValues,
    Int,
    IntPerAction,
    IntPerPair,
    IntPerState,
)
from fabl.learning.values import (
    best_value,
    pair_of,
    signed,
)
from fabl.runtime.compiling import inlined

# A move's outcome is one of these, or else the next state plus 1.
UNTRIED, WINS, FALLS = 0, -1, -2


class Model(NamedTuple):
    outcome: IntPerAction
    tried: IntPerState
    """A mask of the actions that were tried."""
    states: IntPerState
    """A list of the states in which any was."""
    state_count: Int
    first_into: IntPerState
    """The pairs that lead into a state form a linked list. A link is a pair plus 1, and 0 ends the list."""
    next_into: IntPerPair


@inlined
def remember(model: Model, step: Transition) -> bool:
    """Record the step's outcome, and say whether it was new."""
    outcome = signed(step.next_state) + 1 if not step.terminal else WINS if step.reached_goal else FALLS
    before = model.outcome[step.state, step.action]
    if outcome == before:
        return False
    pair = pair_of(model.outcome, step.state, step.action)
    if not model.tried[step.state]:
        model.states[model.state_count[0]] = step.state
        model.state_count[0] += 1
    model.tried[step.state] |= 1 << signed(step.action)
    if before > 0:
        _unlink(model, pair, before - 1)
    if outcome > 0:
        model.next_into[pair] = model.first_into[outcome - 1]
        model.first_into[outcome - 1] = pair + 1
    model.outcome[step.state, step.action] = outcome
    return True


@inlined
def value_after(model: Model, q: ActionValues, state: int, action: int) -> float:
    """max Q(s′,·) where the move last led. `ILLEGAL` if an edit has since taken that cell away."""
    outcome = model.outcome[state, action]
    return best_value(q, outcome - 1) if outcome > 0 else 0.0


@inlined
def first_pair_into(model: Model, state: int) -> int:
    """A pair that leads into `state`, or -1."""
    return signed(model.first_into[state]) - 1


@inlined
def next_pair_into(model: Model, pair: int) -> int:
    """The next pair that leads into the same state, or -1."""
    return signed(model.next_into[pair]) - 1


@inlined
def _unlink(model: Model, pair: int, state: int) -> None:
    earlier = first_pair_into(model, state)
    if earlier == pair:
        model.first_into[state] = model.next_into[pair]
        return
    while next_pair_into(model, earlier) != pair:
        earlier = next_pair_into(model, earlier)
    model.next_into[earlier] = model.next_into[pair]
