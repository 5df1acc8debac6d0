"""Kernels: functions that numba compiles, and keeps on disk. numba is loaded by the first call, so pages come sooner.

A program compiles a kernel when it first calls it. A server has that done in another process (`service.py`), and
meanwhile runs the same source uncompiled, or lets only that caller wait. A browser has no numba, and is given
every kernel ready made (`fabl/site/kernels.py`).
"""

from collections.abc import Callable
from typing import Any, Literal, TypeVar, cast

import numpy as np

from fabl.runtime.compiling.caller import Caller
from fabl.runtime.compiling.kernels import Kernel
from fabl.runtime.compiling.source import CALLEES, INSTRUCTIONS

__all__ = ["Caller", "Function", "Kernel", "inlined", "instruction", "jitable", "kernel", "quick_kernel", "unsigned"]

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function, *, nogil: bool = True, same_types: bool = False, as_python: bool = True) -> Function:
    """Compile on first call, cache on disk and release the GIL. For functions that only Python calls.

    `same_types` promises that the arguments' types never vary, and skips a check that can cost ten times the call.
    `as_python` promises that it gives the same result uncompiled.
    """
    return cast(Function, Kernel(function, nogil, same_types, as_python))


def quick_kernel(function: Function) -> Function:
    """As `kernel`, for work of microseconds: on a busy server, winning the GIL back would take longer."""
    return kernel(function, nogil=False)


def jitable(function: Function) -> Function:
    """Leave the function as plain Python, and let kernels call it."""
    CALLEES[function] = False
    return function


def inlined(function: Function) -> Function:
    """As `jitable`, for small functions on the hot path."""
    CALLEES[function] = True
    return function


def instruction(name: Literal["ctpop", "cttz"]) -> Callable[[Function], Function]:
    """Kernels use LLVM's instruction of that name in place of the function, which takes and gives one int64."""

    def register(function: Function) -> Function:
        INSTRUCTIONS[function] = name
        return function

    return register


# An index of this type skips the check for negative indices, which costs as much as the look-up.
unsigned = cast(Callable[[Any], int], np.uint64)
