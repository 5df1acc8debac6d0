"""`Q[s]`: a list of one state's values that also does what a NumPy array does."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Operation = Callable[[Any, Any], Any]


class Row(list[float]):
    """The values as they were when it was asked for, with -inf for a wall. Assigning to it changes Q.

    Where lists and arrays disagree, the other operand decides: `Q[s] + [0]` joins two lists, and `Q[s] + 1` adds.
    """

    __slots__ = ("state", "table")
    state: int
    table: Any
    """None for a copy."""

    @classmethod
    def of(cls, values: list[float], table: Any = None, state: int = 0) -> "Row":
        row = cls(values)
        row.table, row.state = table, state
        return row

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return Row.of(super().__getitem__(index))
        return self._array()[as_index(index)] if is_many(index) else super().__getitem__(index)

    def __setitem__(self, index: Any, value: Any) -> None:
        if self.table is not None:
            self.table[self.state, index] = value
            index, value = slice(None), list(self.table[self.state])
        elif is_many(index) and not isinstance(value, list):
            array = np.array(self)
            array[as_index(index)] = value
            index, value = slice(None), array.tolist()
        super().__setitem__(index, value)

    def __getattr__(self, name: str) -> Any:
        """Such as max, argmax, dot and shape. NumPy's functions call these too."""
        if name.startswith("_") or not hasattr(np.ndarray, name):
            raise AttributeError(f"Q[s] is a list of values, and has no {name}")
        return getattr(self._array(), name)

    def __neg__(self) -> NDArray[np.float64]:
        return -self._array()

    def __abs__(self) -> NDArray[np.float64]:
        return abs(self._array())

    def __reduce_ex__(self, _: object) -> tuple[object, tuple[list[float]]]:
        return Row.of, (list(self),)

    def copy(self) -> "Row":
        return Row.of(list(self))

    def values(self) -> list[float]:
        """For students who know dicts."""
        return list(self)

    def _array(self) -> NDArray[np.float64]:
        array = np.array(self, np.float64)
        array.flags.writeable = False  # a change to it would never reach Q
        return array


def is_many(index: object) -> bool:
    return isinstance(index, slice | list | range) or (isinstance(index, np.ndarray | tuple) and np.ndim(index) > 0)


def as_index(index: Any) -> Any:
    """NumPy takes an empty list for one of floats."""
    return index if isinstance(index, slice) or len(index) else slice(0)


def _operator(name: str, operation: Operation, list_operands: tuple[type, ...]) -> Operation:
    def apply(row: Row, other: Any) -> Any:
        if type(other) in list_operands:
            return getattr(list, name)(row, other) if hasattr(list, name) else NotImplemented
        if not name.startswith("__i"):
            return operation(row._array(), other)
        row[:] = operation(row._array(), other)
        return row

    return apply


def _reflected(operation: Operation) -> Operation:
    return lambda own, other: operation(other, own)


def _add_operators() -> None:
    for word in ("add", "sub", "mul", "truediv", "pow", "matmul"):
        usual = getattr(operator, word)
        for name, operation in {f"__{word}__": usual, f"__i{word}__": usual, f"__r{word}__": _reflected(usual)}.items():
            setattr(Row, name, _operator(name, operation, (list,) if word == "add" else ()))
    for word in ("eq", "ne", "lt", "le", "gt", "ge"):
        setattr(Row, f"__{word}__", _operator(f"__{word}__", getattr(operator, word), (list, Row, type(None))))


_add_operators()
