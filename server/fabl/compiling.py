"""The one place that sets numba's options."""

import contextlib
import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit, typeof
from numba.core import event
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

# Reference counting halves the speed, so kernels cannot allocate: callers pass every array in.
# There is no fast-math, because a run must replay alike on any machine.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}


def kernel(function: Function, nogil: bool = True) -> Function:
    """Compile on first call, cache on disk and release the GIL. For functions that Python calls."""
    compiled = njit(nogil=nogil, **_OPTIONS)(function)
    # numba refuses where it can write neither beside the source nor in the user's cache folder.
    with contextlib.suppress(RuntimeError):
        compiled.enable_caching()
    return cast(Function, compiled)


def quick_kernel(function: Function) -> Function:
    """As `kernel`, for work of microseconds: on a busy server, winning the GIL back would take longer."""
    return kernel(function, nogil=False)


def same_types(compiled: Function) -> Function:
    """Skips the check of a kernel's argument types, which can cost ten times the call. They must never vary."""
    entry: Callable[..., Any] | None = None

    def call(*arguments: object) -> object:
        nonlocal entry
        entry = entry or cast(Any, compiled).compile(tuple(map(typeof, arguments)))
        return entry(*arguments)

    return cast(Function, call)


def jitable(function: Function) -> Function:
    """Leave the function as plain Python, and let kernels call it."""
    return cast(Function, register_jitable(**_OPTIONS)(function))


def inlined(function: Function) -> Function:
    """As `jitable`, for small functions on the hot path."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))


def source_hash(*places: Path) -> str:
    """A digest for a kernel to close over: numba's cache misses edits to a callee in another file."""
    digest = hashlib.sha256()
    for place in places:
        for path in sorted(place.rglob("*.py")) if place.is_dir() else [place]:
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


# An index of this type skips the check for negative indices, which costs as much as the look-up.
unsigned = cast(Callable[[Any], int], np.uint64)


class _Compilations(event.Listener):  # type: ignore[misc]
    # numba compiles under one lock, so these never race.
    under_way = 0

    def on_start(self, _: object) -> None:
        self.under_way += 1

    def on_end(self, _: object) -> None:
        self.under_way -= 1


_compilations = _Compilations()
event.register("numba:compile", _compilations)


def is_compiling() -> bool:
    return _compilations.under_way > 0
