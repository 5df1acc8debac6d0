"""What an update rule is: up to four functions that the loop calls."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from fabl.learning.memory import Memory, Params
from fabl.runtime.compiling import inlined, unsigned


class Step(NamedTuple):
    state: int
    action: int
    reward: float
    next_state: int
    next_action: int
    """Known only to a rule that `waits`, and not after a terminal step."""
    terminal: bool
    """True at a goal or a hole. False where an episode is merely cut off."""
    reached_goal: bool = False


@inlined
def _begin(m: Memory, p: Params) -> None:
    pass


@inlined
def _step(m: Memory, p: Params, step: Step) -> None:
    pass


@inlined
def _end(m: Memory, p: Params, ending: int, reward: float) -> None:
    pass


@inlined
def _prefer(m: Memory, p: Params, state: int, legal: int) -> int:
    return unsigned(0)


@dataclass(frozen=True)
class Rule:
    begin: Callable[[Memory, Params], None] = _begin
    """Before an episode's first step, also if the last episode was abandoned and never ended."""
    step: Callable[[Memory, Params, Step], None] = _step
    """After each move, before the loop records the visit and its final action."""
    end: Callable[[Memory, Params, int, float], None] = _end
    """After an episode's last step, with how it ended and its last reward."""
    prefer: Callable[[Memory, Params, int, int], int] = _prefer
    """Given a state and its legal actions, a mask of actions to take in place of the greedy ones, or 0."""
    waits: bool = False
    """Whether `step` needs the next action, and so runs once that is chosen."""
    uses_tape: bool = False
    int_rows: int = 0
    real_rows: int = 0
    mark_rows: int = 0
    fast_path: bool = True
    """False where the rule's own work dwarfs the loop's, so that a second compilation would buy nothing."""
