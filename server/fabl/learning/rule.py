"""An update rule: a learner's state, and the functions that the loop calls with it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from fabl.learning.log import NO_ERROR, Log
from fabl.runtime.compiling import inlined, unsigned

State = TypeVar("State")


class Transition(NamedTuple):
    """One step: S, A, R, S′ and A′ in the book."""

    state: int
    action: int
    reward: float
    next_state: int
    next_action: int
    """Known only to a rule that `needs_next_action`, and not after a terminal step."""
    terminal: bool
    """True at a goal or a hole. False where an episode is only cut off (truncated) by the step limit."""
    reached_goal: bool


class EpisodeEnd(NamedTuple):
    reward: float
    """Of the last step."""
    terminal: bool
    reached_goal: bool


@inlined
def _begin(agent: Any, log: Log) -> None:
    pass


@inlined
def _learn_nothing(agent: Any, log: Log, event: object) -> None:
    pass


@inlined
def no_choice(agent: Any, log: Log, state: int, legal: int) -> int:
    return unsigned(0)


@inlined
def no_error(agent: Any) -> float:
    return NO_ERROR


@dataclass(frozen=True)
class Rule(Generic[State]):
    state: type[State]
    """A NamedTuple of its arrays and settings; see state.py."""
    begin: Callable[[State, Log], None] = _begin
    """Before an episode's first step, also if the last episode was abandoned and never ended."""
    step: Callable[[State, Log, Transition], None] = _learn_nothing
    """After each move, before the log has the visit and its final action."""
    end: Callable[[State, Log, EpisodeEnd], None] = _learn_nothing
    """After an episode's last step."""
    policy: str = "q"
    """The field, of `ActionValues`, from which it acts: the greedy action is the highest in a state's row."""
    has_preferences: bool = False
    """Whether `policy` holds preferences, from whose softmax it picks its actions."""
    values: str = "q"
    """The field that views show as its values: `ActionValues`, or `StateValues`."""
    choose: Callable[[State, Log, int, int], int] = no_choice
    """Given a state and its legal actions, a mask of actions to take in place of the greedy ones, or 0."""
    error: Callable[[State], float] = no_error
    """For a rule that predicts a given policy's values: how far they are from the exact ones. It has no route."""
    needs_next_action: bool = False
    """Whether `step` must wait until the next action is chosen."""
    needs_trajectory: bool = False
    fast_path: bool = True
    """False where the rule's own work is far more than the loop's, so that a second compilation would gain nothing."""
