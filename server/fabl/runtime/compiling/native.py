"""The one place that sets numba's options, and turns a function into machine code and back."""

import pickle
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numba
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.serialize import dumps
from numba.core.types.containers import BaseTuple
from numba.extending import lower_builtin, register_jitable, type_callable

from fabl.runtime.compiling.source import CALLEES, INSTRUCTIONS, fingerprint

# Reference counting halves the speed, so kernels cannot allocate: callers pass every array in.
# There is no fast-math, because a run must replay alike on any machine.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}

_registered: set[Callable[..., Any]] = set()
_starting = threading.Lock()


@dataclass(frozen=True)
class Variant:
    """A kernel for one signature: all that any process needs to compile it."""

    function: Callable[..., Any]
    nogil: bool
    signature: tuple[Any, ...]

    def file_name(self) -> str:
        """Its name, the version of its source, and then the types and the machine that it is for."""
        name = f"{self.function.__module__}.{self.function.__name__}.{sys.implementation.cache_tag}"
        source = fingerprint(self.function, self.nogil, _OPTIONS)
        return f"{name}-{source}-{fingerprint(machine(), *map(_described, self.signature))}"

    def pickled(self) -> bytes:
        pickled: bytes = dumps(self)
        return pickled

    def compile(self) -> bytes:
        with global_compiler_lock:
            for callee in CALLEES.keys() - _registered:
                register_jitable(forceinline=CALLEES[callee], **_OPTIONS)(callee)
                _registered.add(callee)
            for function in INSTRUCTIONS.keys() - _registered:
                _register_instruction(function, INSTRUCTIONS[function])
                _registered.add(function)
            compiled = dispatcher(self.function, self.nogil)
            compiled.compile(self.signature)
            code: bytes = dumps(compiled.overloads[self.signature]._reduce())
            return code


def _register_instruction(function: Callable[[int], int], name: str) -> None:
    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        zero_is_poison = [context.get_constant(numba.boolean, False)] if name == "cttz" else []
        return getattr(builder, name)(*values, *zero_is_poison)

    type_callable(function)(lambda _context: lambda bits: numba.int64(numba.int64))
    lower_builtin(function, numba.int64)(emit)


def dispatcher(function: Callable[..., Any], nogil: bool) -> Any:
    with _starting:  # the first one sets numba up
        return numba.njit(nogil=nogil, **_OPTIONS)(function)


def load(into: Any, code: bytes) -> Callable[..., Any]:
    """Gives a dispatcher the result of `Variant.compile`. Returns the entry point, which checks no types."""
    with global_compiler_lock:
        into.targetctx.refresh()
        result = CompileResult._rebuild(into.targetctx, *pickle.loads(code))
        into.add_overload(result)
    entry: Callable[..., Any] = result.entry_point
    return entry


@cache
def machine() -> tuple[object, ...]:
    """What machine code depends on, beside its source."""
    return numba.__version__, sys.implementation.cache_tag, dispatcher(load, False).targetctx.codegen().magic_tuple()


def _described(kind: Any) -> tuple[object, ...]:
    """The name of a named tuple's type leaves out its fields."""
    if isinstance(kind, BaseTuple):
        return str(kind), getattr(kind, "fields", ()), *map(_described, kind.types)
    return (str(kind),)
