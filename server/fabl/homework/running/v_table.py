"""V as a rule indexes it: `V[s]`."""

from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from fabl.homework.running.mistakes import Mistake
from fabl.homework.running.q_table import Store, checked_index, checked_value
from fabl.learning.state import StateValues
from fabl.learning.values import EVERY_ACTION

_PARTS = "V[s] is one state's value, and V.states() lists the states."


class VTable:
    def __init__(self, v: StateValues, stands: NDArray[np.bool_], store: Store) -> None:
        """`stands` says in which states an action is possible. As in the textbook, the others are worth 0."""
        self._v, self._stands, self._store = v, stands, store
        self.shape = v.shape
        self.assignments = 0

    def states(self) -> list[int]:
        return list(self._stands.nonzero()[0].tolist())

    def __getitem__(self, key: Any) -> float:
        state = self._state(key)
        return self._v.item(state) if self._stands[state] else 0.0

    def __setitem__(self, key: Any, value: Any) -> None:
        self.assignments += 1
        if self._stands[state := self._state(key)]:
            self._store(state, EVERY_ACTION, checked_value(value, f"V[{state}]"))

    def get(self, key: Any, _default: object = None) -> float:
        """For students who know dicts. Every value is there from the start."""
        return self[key]

    def __contains__(self, key: Any) -> bool:
        return self[key] is not None

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(f"V has no {name}. {_PARTS}")

    def __len__(self) -> int:
        return len(self._v)

    def __repr__(self) -> str:
        return f"<V table of {len(self)} states>"

    def __call__(self, *_: object) -> NoReturn:
        raise Mistake("V takes square brackets: V[s].")

    def __iter__(self) -> NoReturn:
        how = "To change every value, loop over those. For an array of its size, write np.zeros(V.shape)."
        raise Mistake(f"V is a whole table. {_PARTS} {how}")

    def __reduce__(self) -> NoReturn:
        raise Mistake("V cannot be copied or kept in a variable. Keep values from it, such as V[s].")

    def _state(self, key: Any) -> int:
        if type(key) is tuple:
            raise Mistake("V has one value for a state, and none for an action: V[s].")
        return checked_index(key, len(self._v), "A state")
