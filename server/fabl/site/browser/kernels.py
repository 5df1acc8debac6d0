"""Calls the kernels that `fabl/site/kernels.py` has compiled to WebAssembly.

A kernel takes one array of 64-bit slots. The first two point to room for its result and for an exception. Then come
its arguments: a slot for each number, the address of each NumPy array object, and the members of each tuple.
"""

import ctypes
import json
import struct
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypedDict

import numpy as np
from numpy.typing import NDArray

from fabl.runtime.compiling.kernels import Entry

LIBRARY, INDEX = "kernels.so", "kernels.json"
_RESULT_BYTES = 256
# numba's statuses for a result, and for None.
_RETURNED = (0, -2)


class ArrayForm(TypedDict):
    kind: str
    itemsize: int
    ndim: int


Form = str | ArrayForm | list["Form"]
"""The type of a value: a number's letter in `struct`, an array, or the members of a tuple."""


class Description(TypedDict):
    symbol: str
    arguments: list[Form]
    result: Form | None


def name_of(function: Entry) -> str:
    return f"{function.__module__}.{function.__name__}"


class ReadyMade:
    def __init__(self, folder: Path) -> None:
        self._library = ctypes.CDLL(str(folder / LIBRARY))
        self._descriptions: dict[str, Description] = json.loads((folder / INDEX).read_bytes())

    def entry_of(self, function: Entry) -> Entry:
        description = self._descriptions[name_of(function)]
        return _Call(getattr(self._library, description["symbol"]), description)


class _Call:
    def __init__(self, code: Callable[[object], int], description: Description) -> None:
        self._code, self._forms, self._result_form = code, description["arguments"], description["result"]
        self._slots = struct.Struct(f"<qq{_slot_format(self._forms)}")
        self._room = ctypes.create_string_buffer(self._slots.size)
        self._result = ctypes.create_string_buffer(_RESULT_BYTES)
        exception = ctypes.addressof(self._result) + _RESULT_BYTES - 8
        self._pointers = (ctypes.addressof(self._result), exception)

    def __call__(self, *arguments: object) -> object:
        slots: list[object] = [*self._pointers]
        widened: list[tuple[NDArray[Any], NDArray[Any]]] = []
        _flatten(arguments, self._forms, slots, widened)
        self._slots.pack_into(self._room, 0, *slots)
        if self._code(self._room) not in _RETURNED:
            raise RuntimeError("A kernel raised an exception.")
        for array, wide in widened:
            if not np.array_equal(array, wide):
                array[...] = wide
        if isinstance(form := self._result_form, list):
            return struct.unpack_from("".join(map(str, form)), self._result)
        return struct.unpack_from(str(form), self._result)[0] if form else None


def _slot_format(form: Form) -> str:
    if isinstance(form, str):
        return f"{form}{8 - struct.calcsize(form)}x"
    return "".join(map(_slot_format, form)) if isinstance(form, list) else "q"


def _flatten(
    values: Sequence[Any], forms: list[Form], slots: list[object], widened: list[tuple[NDArray[Any], NDArray[Any]]]
) -> None:
    for value, form in zip(values, forms, strict=True):
        if isinstance(form, str):
            slots.append(value)
        elif isinstance(form, list):
            _flatten(value, form, slots, widened)
        else:
            if value.itemsize != form["itemsize"] and value.dtype == np.intp and form["itemsize"] == 8:
                # NumPy's indices have 32 bits in a browser, and 64 where the kernel was compiled.
                widened.append((value, value := value.astype(np.int64)))
            fits = value.itemsize == form["itemsize"] and value.dtype.kind == form["kind"]
            if not (fits and value.ndim == form["ndim"] and value.flags.c_contiguous):
                raise TypeError(f"A kernel takes a contiguous {form}, but got {value.dtype} {value.shape}.")
            slots.append(id(value))
