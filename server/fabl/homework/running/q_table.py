"""Q as a rule indexes it: `Q[s, a]`, `Q[s][a]` and `Q[s]`. The preferences H are such a table too."""

import math
import numbers
import operator
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any, NoReturn

import numpy as np

from fabl.homework.running.mistakes import Mistake
from fabl.homework.running.rows import WALL, Row, as_index, is_many
from fabl.learning.state import ActionValues
from fabl.learning.values import ILLEGAL

# Far enough below a float's limit for the page's scales to stay finite.
LARGEST_VALUE = 1e100
_PARTS = "{0}[s] holds one state's values, and {0}.states() lists the states."
_AT_A_WALL = " A move into a wall reads as -inf, so sum or average only over {}.actions(s)."

Store = Callable[[int, int, float], None]
"""Puts a checked value into the table, at a state and an action."""


class QTable:
    def __init__(self, q: ActionValues, store: Store, name: str = "Q") -> None:
        self._q, self._store, self._name = q, store, name
        self.shape = self._states, self._actions = q.shape
        self.assignments = 0

    def actions(self, state: int) -> list[int]:
        """The actions that are possible in a state. There are none where episodes end."""
        return [action for action, value in enumerate(self._q[self._state(state)].tolist()) if value != ILLEGAL]

    def states(self) -> list[int]:
        """The states in which an action is possible."""
        return list((self._q != ILLEGAL).any(axis=1).nonzero()[0].tolist())

    def __getitem__(self, key: Any) -> Any:
        if type(key) is not tuple:
            return self._row(self._state(key))
        state, action = self._split(key)
        if type(action) is not int and is_many(action):
            row = self._row(state)
            return row if isinstance(action, slice) and action == slice(None) else row[action]
        action = self._action(action)
        value = self._q.item(state, action)
        return value if value != ILLEGAL else self._row(state)[action]

    def __setitem__(self, key: Any, value: Any) -> None:
        self.assignments += 1
        # One number for a whole row is more often a forgotten action than meant.
        state, action = self._split(key if type(key) is tuple or not np.ndim(value) else (key, slice(None)))
        if type(action) is int or not is_many(action):
            self._assign(state, self._action(action), value)
            return
        actions = np.arange(self._actions)[as_index(action)].ravel().tolist()
        if np.shape(value) not in ((), (len(actions),)):
            raise Mistake(
                f"{len(actions)} values of {self._name}[{state}] are assigned to, but {np.size(value)} are given."
            )
        for one, new in zip(actions, np.broadcast_to(value, len(actions)).tolist(), strict=True):
            if new != self._q.item(state, one):  # `Q[s] *= x` assigns twice
                self._assign(state, one, new)

    def get(self, key: Any, _default: object = None) -> Any:
        """For students who know dicts. Every value is there from the start."""
        return self[key]

    def __contains__(self, key: Any) -> bool:
        return self[key] is not None

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(f"{self._name} has no {name}. {_PARTS.format(self._name)}")

    def __len__(self) -> int:
        return int(self._states)

    def __repr__(self) -> str:
        return f"<{self._name} table of {self._states} states and {self._actions} actions>"

    def __call__(self, *_: object) -> NoReturn:
        raise Mistake(f"{self._name} takes square brackets: {self._name}[s, a].")

    def __iter__(self) -> NoReturn:
        name, parts = self._name, _PARTS.format(self._name)
        raise Mistake(f"{name} is a whole table. {parts} For an array of its size, write np.zeros({name}.shape).")

    def __reduce__(self) -> NoReturn:
        name = self._name
        raise Mistake(f"{name} cannot be copied or kept in a variable. Keep values from it, such as list({name}[s]).")

    def _assign(self, state: int, action: int, value: Any) -> None:
        if self._q.item(state, action) == ILLEGAL:  # as for any learner: an edit may have walled off a move
            return
        if type(value) is not float or not abs(value) <= LARGEST_VALUE:
            value = checked_value(value, f"{self._name}[{state}, {action}]", _AT_A_WALL.format(self._name))
        self._store(state, action, value)

    def _row(self, state: int) -> Row:
        values = self._q[state].tolist()
        # As in the textbook, a state that ends the episode is worth 0.
        if max(values) == ILLEGAL:
            return Row.of([0.0] * self._actions, self, state)
        return Row.of([WALL if value == ILLEGAL else value for value in values], self, state)

    def _state(self, state: Any) -> int:
        if type(state) is int and 0 <= state < self._states:
            return state
        return checked_index(state, self._states, "A state")

    def _action(self, action: Any) -> int:
        if type(action) is int and 0 <= action < self._actions:
            return action
        return checked_index(action, self._actions, f"In {self._name}[s, a] the state comes first. An action")

    def _split(self, key: Any) -> tuple[int, Any]:
        if type(key) is not tuple or len(key) != 2:
            raise Mistake(f"A value of {self._name} needs a state and an action: {self._name}[s, a].")
        return self._state(key[0]), key[1]


def assigning_frame() -> FrameType:
    """For a `Store`: the student's function that is assigning."""
    frame = sys._getframe()
    while frame.f_globals.get("__package__") == __package__ and frame.f_back:
        frame = frame.f_back
    return frame


def checked_index(given: Any, count: int, noun: str) -> int:
    if isinstance(given, numbers.Integral) and 0 <= (index := operator.index(given)) < count:
        return index
    raise Mistake(f"{noun} is a whole number from 0 to {count - 1}, but it is {repr(given)[:40]}.")


def checked_value(value: Any, target: str, if_not_finite: str = "") -> float:
    if isinstance(value, np.ndarray) and not value.ndim:
        value = value.item()
    if not isinstance(value, numbers.Real):
        raise Mistake(f"{target} must be a number, but it was given {repr(value)[:40]}.")
    number = float(value)
    if not math.isfinite(number):
        raise Mistake(f"{target} would become {number}.{if_not_finite}")
    if abs(number) > LARGEST_VALUE:
        raise Mistake(f"{target} would become {number:.3g}: the values grow without bound. Check the update's signs.")
    return number
