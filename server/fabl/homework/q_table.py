"""Q as a rule indexes it: `Q[s, a]`, `Q[s][a]` and `Q[s]`."""

import math
import numbers
import operator
import sys
from typing import Any, NoReturn

from fabl.homework.mistakes import Mistake
from fabl.learning.log import Log
from fabl.learning.state import ActionValues
from fabl.learning.values import ILLEGAL, set_value

# Far enough below a float's limit for the page's scales to stay finite.
LARGEST_VALUE = 1e100


class QTable:
    def __init__(self, q: ActionValues, log: Log, formula_of_line: dict[int, int]) -> None:
        self._q, self._log = q, log
        self._states, self._actions = q.shape
        self._formula_of_line = formula_of_line

    def actions(self, state: int) -> list[int]:
        """The actions that are possible in a state. There are none where episodes end."""
        return [action for action, value in enumerate(self._q[self._state(state)].tolist()) if value != ILLEGAL]

    def states(self) -> list[int]:
        """The states in which an action is possible."""
        return list((self._q != ILLEGAL).any(axis=1).nonzero()[0].tolist())

    def __getitem__(self, key: Any) -> Any:
        if type(key) is not tuple:
            return self._row(self._state(key))
        if len(key) == 2 and isinstance(key[1], slice) and key[1] == slice(None):
            return self._row(self._state(key[0]))
        state, action = self._move(key)
        value = self._q.item(state, action)
        return value if value != ILLEGAL else self._row(state)[action]

    def __setitem__(self, key: Any, value: Any) -> None:
        state, action = self._move(key)
        old = self._q.item(state, action)
        if old == ILLEGAL:  # as for any learner: an edit may have walled off a move that it remembers
            return
        if type(value) is not float or not abs(value) <= LARGEST_VALUE:
            value = _checked(value, f"Q[{state}, {action}]")
        formula = self._formula() if state == self._log.watched else 0
        set_value(self._log, self._q, state, action, value, (value - old,), formula)

    def __len__(self) -> int:
        return int(self._states)

    def __repr__(self) -> str:
        return f"<Q table of {self._states} states and {self._actions} actions>"

    def __call__(self, *_: object) -> NoReturn:
        raise Mistake("Q takes square brackets: Q[s, a].")

    def __iter__(self) -> NoReturn:
        raise Mistake("Q is a whole table. Q[s] holds one state's values, and Q.states() lists the states.")

    def __reduce__(self) -> NoReturn:
        raise Mistake("Q cannot be copied or kept in a variable. Keep values from it, such as list(Q[s]).")

    def _row(self, state: int) -> "Row":
        values = self._q[state].tolist()
        # As in the textbook, a state that ends the episode is worth 0.
        row = Row(values if max(values) != ILLEGAL else [0.0] * self._actions)
        row.table, row.state = self, state
        return row

    def _state(self, state: Any) -> int:
        return state if type(state) is int and 0 <= state < self._states else _index(state, self._states, "A state")

    def _move(self, key: Any) -> tuple[int, int]:
        if type(key) is not tuple or len(key) != 2:
            raise Mistake("A value of Q needs a state and an action: Q[s, a].")
        state, action = key
        if type(action) is not int or not 0 <= action < self._actions:
            action = _index(action, self._actions, "In Q[s, a] the state comes first. An action")
        return self._state(state), action

    def _formula(self) -> int:
        """That of the line which is assigning, or the last one, which is for all other lines."""
        frame = sys._getframe()
        while frame.f_code.co_filename == __file__ and frame.f_back:
            frame = frame.f_back
        return self._formula_of_line.get(frame.f_lineno, len(set(self._formula_of_line.values())))


class Row(list[float]):
    """One state's values as they were when it was asked for, with -inf for a wall. Assigning to it changes Q."""

    __slots__ = ("state", "table")
    state: int
    table: QTable

    def __setitem__(self, action: Any, value: Any) -> None:
        self.table[self.state, action] = value
        super().__setitem__(action, self.table[self.state, action])

    def __reduce_ex__(self, _: object) -> tuple[type, tuple[list[float]]]:
        return list, (list(self),)

    # Students who know NumPy or dicts reach for these.
    def max(self) -> float:
        return max(self)

    def argmax(self) -> int:
        return self.index(max(self))

    def values(self) -> list[float]:
        return list(self)


def _index(given: Any, count: int, noun: str) -> int:
    if isinstance(given, numbers.Integral) and 0 <= (index := operator.index(given)) < count:
        return index
    raise Mistake(f"{noun} is a whole number from 0 to {count - 1}, but it is {repr(given)[:40]}.")


def _checked(value: Any, target: str) -> float:
    if not isinstance(value, numbers.Real):
        raise Mistake(f"{target} must be a number, but it was given {repr(value)[:40]}.")
    number = float(value)
    if not math.isfinite(number):
        raise Mistake(
            f"{target} would become {number}. A move into a wall reads as -inf, "
            "so sum or average only over Q.actions(s)."
        )
    if abs(number) > LARGEST_VALUE:
        raise Mistake(f"{target} would become {number:.3g}: the values grow without bound. Check the update's signs.")
    return number
