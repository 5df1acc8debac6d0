"""What a server's thread does when it calls a kernel that is still being compiled."""

import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextvars import ContextVar
from types import FrameType
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fabl.runtime.compiling.source import CALLEES

Wait = Callable[[Future[Any]], object]

UNCOMPILED_SECONDS = 0.3
_LINES_BETWEEN_CHECKS = 500

_present: ContextVar["Caller"] = ContextVar("caller")


class GaveUp(Exception):
    """The uncompiled function did not finish, and its arguments are as they were."""


class Caller:
    """It runs kernels uncompiled, for so many seconds of the processor in all, and after that it waits for them.

    Inside `with`, it is the caller of every kernel on this thread. `wait` returns once the future is done. It can let
    go of what others need meanwhile, or raise.
    """

    def __init__(self, wait: Wait = Future.exception, seconds: float = UNCOMPILED_SECONDS) -> None:
        self.wait, self._allowed = wait, seconds
        self.uncompiled_seconds = 0.0

    @staticmethod
    def present() -> "Caller":
        return _present.get(None) or Caller()

    def __enter__(self) -> Self:
        self._token = _present.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        _present.reset(self._token)

    def run_uncompiled(self, function: Callable[..., Any], arguments: tuple[object, ...]) -> object:
        """A kernel changes nothing but the arrays that it is given, so a call that takes too long can be undone."""
        if self.uncompiled_seconds >= self._allowed:
            raise GaveUp
        began, tracer = time.thread_time(), sys.gettrace()
        copies = [(array, array.copy()) for array in _arrays(arguments) if array.flags.writeable]
        try:
            # Machine code wraps round and overflows in silence.
            with np.errstate(all="ignore"):
                sys.settrace(_alarm(function, began + self._allowed - self.uncompiled_seconds))
                return _plain(function(*arguments))
        except (GaveUp, ArithmeticError, ValueError):  # Python also refuses sums that machine code makes infinite
            for array, copy in copies:
                array[...] = copy
            raise GaveUp from None
        finally:
            sys.settrace(tracer)
            self.uncompiled_seconds += time.thread_time() - began


def _alarm(function: Callable[..., Any], deadline: float) -> Callable[[FrameType, str, object], Any]:
    """A trace function that raises `GaveUp` after the deadline, and only in a kernel's own lines."""
    files = {callee.__code__.co_filename for callee in (function, *CALLEES)}
    lines = 0

    def on_line(_frame: FrameType, _event: str, _value: object) -> Any:
        nonlocal lines
        lines += 1
        if not lines % _LINES_BETWEEN_CHECKS and time.thread_time() > deadline:
            raise GaveUp
        return on_line

    return lambda frame, _event, _value: on_line if frame.f_code.co_filename in files else None


def _arrays(arguments: tuple[object, ...]) -> Iterator[NDArray[Any]]:
    for argument in arguments:
        if isinstance(argument, np.ndarray):
            yield argument
        elif isinstance(argument, tuple):
            yield from _arrays(argument)


def _plain(result: object) -> object:
    """Compiled code returns Python's own numbers."""
    if isinstance(result, tuple):
        return tuple(map(_plain, result))
    return result.item() if isinstance(result, np.generic) else result
