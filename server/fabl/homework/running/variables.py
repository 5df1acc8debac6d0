"""What a rule keeps beside Q. Top-level variables are saved with each pane; state anywhere else is refused."""

import io
import pickle
import random
from collections.abc import Iterator
from functools import cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from fabl.homework.running.mistakes import Mistake

MOST_BYTES = 16 * 2**20
_THE_GENERATOR = -1
_NOT_PICKLED = (TypeError, AttributeError, pickle.PicklingError)


class SortedSet(set[Any]):
    """Stands in for `set`, whose order depends on its history and so would not survive a rewind."""

    def __iter__(self) -> Iterator[Any]:
        return iter(sorted(super().__iter__(), key=repr))

    def pop(self) -> Any:
        for first in self:
            self.remove(first)
            return first
        return super().pop()


class Variables:
    def __init__(self, module: ModuleType, compiled: CodeType) -> None:
        """`module` has just been run."""
        self._names, self._module_name = vars(module), module.__name__
        self._codes = list(_codes_in(compiled))
        self._fixed = {
            name: value
            for name, value in self._names.items()
            if isinstance(value, ModuleType) or (callable(value) and type(value).__module__ != self._module_name)
        }
        self._first_state_elsewhere = dict(self._state_elsewhere())
        self.cannot_rewind = self._why_not_saved()
        if self.cannot_rewind:
            # A check needs no rewinding. It gives each world a new copy of whatever can be copied.
            self._fixed |= {name: self._names[name] for name, _ in self._unsaved(any_set=True)}
        self.first = self._pickled(any_set=True)

    def save(self) -> bytes:
        for where, content in self._state_elsewhere():
            if content != self._first_state_elsewhere.get(where):
                raise Mistake(f"It keeps something in {where}, which rewinding cannot undo. Use a top-level variable.")
        return pickle.dumps((self._pickled(), random.getstate(), np.random.get_state()))

    def load(self, saved: bytes, seed: int) -> None:
        if saved:
            pickled, python_state, numpy_state = pickle.loads(saved)
            random.setstate(python_state)
            np.random.set_state(numpy_state)
        else:
            pickled = self.first
            seed_generators(seed)
        for name in self._values():
            del self._names[name]
        self._names.update(self._fixed)
        self._names.update(_Unpickler(pickled, self._codes, self._names).load())

    def _values(self) -> dict[str, Any]:
        return {
            name: value
            for name, value in self._names.items()
            if not name.startswith("__") and not (name in self._fixed and self._fixed[name] is value)
        }

    def _unsaved(self, any_set: bool) -> Iterator[tuple[str, Exception]]:
        for name, value in self._values().items():
            try:
                _Pickler(self._codes, any_set).dumps(value)
            except _NOT_PICKLED as error:
                yield name, error

    def _why_not_saved(self) -> str | None:
        for name, error in self._unsaved(any_set=False):
            return f"The variable {name} cannot be saved for rewinding: {error}."
        return None

    def _pickled(self, any_set: bool = False) -> bytes:
        try:
            pickled = _Pickler(self._codes, any_set).dumps(self._values())
        except _NOT_PICKLED as error:
            raise Mistake(self._why_not_saved() or str(error)) from None
        if len(pickled) > MOST_BYTES:
            raise Mistake(f"Its variables take more than {MOST_BYTES // 2**20} MiB. Does a list grow without end?")
        return pickled

    def _state_elsewhere(self) -> Iterator[tuple[str, str]]:
        for name, value in self._fixed.items():
            if not isinstance(value, FunctionType | type) or value.__module__ != self._module_name:
                continue
            attributes = {key: item for key, item in vars(value).items() if not key.startswith("_")}
            yield f"an attribute of {name}", repr(attributes)
            if isinstance(value, FunctionType):
                yield f"a default argument of {name}", repr((value.__defaults__, value.__kwdefaults__))
                yield f"the closure of {name}", repr([cell.cell_contents for cell in value.__closure__ or ()])


def seed_generators(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed % 2**32)


@cache
def seeded_generator() -> "np.random.Generator":
    """Makes `default_rng()` draw from NumPy's one seeded stream, where it would take a seed from the system."""
    shared, with_seed = np.random.Generator(np.random.mtrand.get_bit_generator()), np.random.default_rng
    np.random.default_rng = lambda seed=None: shared if seed is None else with_seed(seed)
    return shared


class _Pickler(pickle.Pickler):
    """Also takes the file's lambdas, as in `defaultdict(lambda: 0)`."""

    def __init__(self, codes: list[CodeType], any_set: bool) -> None:
        self._codes, self._any_set, self._buffer = codes, any_set, io.BytesIO()
        super().__init__(self._buffer)

    def dumps(self, value: object) -> bytes:
        self.dump(value)
        return self._buffer.getvalue()

    def persistent_id(self, value: Any) -> int | None:
        if value is seeded_generator():
            return _THE_GENERATOR
        if type(value) is set and not self._any_set:
            raise TypeError("it holds a set that has no fixed order. Remove it, or use set(...) in place of braces")
        if type(value) is FunctionType and value.__name__ == "<lambda>" and value.__code__ in self._codes:
            return None if value.__closure__ or value.__defaults__ else self._codes.index(value.__code__)
        return None


class _Unpickler(pickle.Unpickler):
    def __init__(self, pickled: bytes, codes: list[CodeType], names: dict[str, Any]) -> None:
        super().__init__(io.BytesIO(pickled))
        self._codes, self._names = codes, names

    def persistent_load(self, index: int) -> object:
        return seeded_generator() if index == _THE_GENERATOR else FunctionType(self._codes[index], self._names)


def _codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes_in(constant)
