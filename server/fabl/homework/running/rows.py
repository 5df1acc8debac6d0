"""`Q[s]`: a list of one state's values that also does what a NumPy array does."""

import math
from collections.abc import Callable
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

Operation = Callable[[Any, Any], Any]
_ARITHMETIC: dict[str, Operation] = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "truediv": np.divide,
    "pow": np.power,
    "matmul": np.matmul,
}
_COMPARISONS: dict[str, Operation] = {
    "eq": np.equal,
    "ne": np.not_equal,
    "lt": np.less,
    "le": np.less_equal,
    "gt": np.greater,
    "ge": np.greater_equal,
}
# NumPy's functions that multiply two arrays.
_WEIGHING = (np.multiply, np.matmul, np.dot, np.inner, np.vdot, np.average)


class _Wall(np.float64):
    """-inf. But a move with no chance adds nothing to an expected value, so 0 times it is 0, and not NaN."""

    def __mul__(self, other: Any) -> Any:
        return 0.0 if isinstance(other, Real) and other == 0 else -math.inf * other

    __rmul__ = __mul__

    def __repr__(self) -> str:
        return "-inf"


WALL = _Wall(-math.inf)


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
        """Such as max, argmax and shape."""
        if name.startswith("_") or not hasattr(np.ndarray, name):
            raise AttributeError(f"A row of the table is a list of values, and has no {name}")
        return getattr(self._array(), name)

    def __array_ufunc__(self, ufunc: Any, method: str, *operands: Any, **options: Any) -> Any:
        return _on_arrays(ufunc if method == "__call__" else getattr(ufunc, method), operands, options)

    def __array_function__(self, function: Any, _types: object, operands: Any, options: dict[str, Any]) -> Any:
        return _on_arrays(function, operands, options)

    def dot(self, other: Any) -> Any:
        return np.dot(self, other)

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


def _on_arrays(function: Any, operands: Any, options: dict[str, Any]) -> Any:
    arrays, options = _without_rows([*operands]), {name: _without_rows(value) for name, value in options.items()}
    factors = [*arrays[:2], *([options["weights"]] if "weights" in options else [])]
    if function in _WEIGHING and len(factors) == 2:
        for index, operand in enumerate(operands[:2]):
            if isinstance(operand, Row) and np.shape(weights := factors[1 - index]) in ((), operand.shape):
                arrays[index] = np.where(np.equal(weights, 0), 0.0, arrays[index])
    return function(*arrays, **options)


def _without_rows(value: Any) -> Any:
    if isinstance(value, Row):
        return value._array()
    return type(value)(map(_without_rows, value)) if type(value) in (list, tuple) else value


def _operator(name: str, operation: Operation, list_operands: tuple[type, ...]) -> Operation:
    def apply(row: Row, other: Any) -> Any:
        if type(other) in list_operands:
            return getattr(list, name)(row, other) if hasattr(list, name) else NotImplemented
        if not name.startswith("__i"):
            return operation(row, other)
        row[:] = operation(row, other)
        return row

    return apply


def _reflected(operation: Operation) -> Operation:
    return lambda own, other: operation(other, own)


def _add_operators() -> None:
    for word, usual in _ARITHMETIC.items():
        for name, operation in {f"__{word}__": usual, f"__i{word}__": usual, f"__r{word}__": _reflected(usual)}.items():
            setattr(Row, name, _operator(name, operation, (list,) if word == "add" else ()))
    for word, usual in _COMPARISONS.items():
        setattr(Row, f"__{word}__", _operator(f"__{word}__", usual, (list, Row, type(None))))


_add_operators()
