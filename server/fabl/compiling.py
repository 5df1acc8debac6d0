"""The one place that sets numba's options. numba is loaded by the first call of a kernel, so that pages come sooner."""

import contextlib
import hashlib
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])

# Reference counting halves the speed, so kernels cannot allocate: callers pass every array in.
# There is no fast-math, because a run must replay alike on any machine.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}


_unregistered: list[tuple[Callable[..., Any], bool]] = []
_registering = threading.Lock()
# numba compiles under one lock, so changes to this never race.
_compilations = 0


def kernel(function: Function, *, nogil: bool = True, same_types: bool = False) -> Function:
    """Compile on first call, cache on disk and release the GIL. For functions that only Python calls.

    `same_types` promises that the arguments' types never vary, and skips a check that can cost ten times the call.
    """
    entry: Callable[..., Any] | None = None

    def call(*arguments: object) -> object:
        nonlocal entry
        if entry is None:
            compiled = _dispatcher(function, nogil)
            entry = compiled.compile(tuple(map(compiled.typeof_pyval, arguments))) if same_types else compiled
        return entry(*arguments)

    return cast(Function, call)


def quick_kernel(function: Function) -> Function:
    """As `kernel`, for work of microseconds: on a busy server, winning the GIL back would take longer."""
    return kernel(function, nogil=False)


def jitable(function: Function) -> Function:
    """Leave the function as plain Python, and let kernels call it."""
    _unregistered.append((function, False))
    return function


def inlined(function: Function) -> Function:
    """As `jitable`, for small functions on the hot path."""
    _unregistered.append((function, True))
    return function


def source_hash(*places: Path) -> str:
    """A digest for a kernel to close over: numba's cache misses edits to a callee in another file."""
    digest = hashlib.sha256()
    for place in places:
        for path in sorted(place.rglob("*.py")) if place.is_dir() else [place]:
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


# An index of this type skips the check for negative indices, which costs as much as the look-up.
unsigned = cast(Callable[[Any], int], np.uint64)


def is_compiling() -> bool:
    return _compilations > 0


def _dispatcher(function: Callable[..., Any], nogil: bool) -> Any:
    with _registering:
        from numba.extending import register_jitable

        _count_compilations()
        while _unregistered:
            callee, inline = _unregistered.pop()
            register_jitable(forceinline=inline, **_OPTIONS)(callee)
        return _one_dispatcher(function, nogil)


@cache
def _one_dispatcher(function: Callable[..., Any], nogil: bool) -> Any:
    """Threads that make a first call together must not each compile."""
    from numba import njit

    compiled = njit(nogil=nogil, **_OPTIONS)(function)
    # numba refuses where it can write neither beside the source nor in the user's cache folder.
    with contextlib.suppress(RuntimeError):
        compiled.enable_caching()
    return compiled


@cache
def _count_compilations() -> None:
    from numba.core import event

    class Counter(event.Listener):  # type: ignore[misc]
        def on_start(self, _: object) -> None:
            global _compilations
            _compilations += 1

        def on_end(self, _: object) -> None:
            global _compilations
            _compilations -= 1

    event.register("numba:compile", Counter())
