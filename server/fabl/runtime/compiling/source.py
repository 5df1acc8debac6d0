"""What a kernel is made of. numba's own cache misses an edit to a callee or a constant in another file."""

import dis
import hashlib
import inspect
import re
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

CALLEES: dict[Callable[..., Any], bool] = {}
"""The functions that kernels may call, and whether each is inlined."""
INSTRUCTIONS: dict[Callable[[int], int], str] = {}
"""The functions that a kernel replaces with one of the processor's instructions, and LLVM's name for it."""


def fingerprint(*things: object) -> str:
    """Changes with a function's code, and with every function, constant and named tuple that it can reach."""
    text = "\n".join(_words(things, (), set()))
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _words(thing: Any, names: tuple[str, ...], seen: set[object]) -> Iterator[str]:
    """`names` are those in the code at hand, which it may look up in a module."""
    parts: list[object] = []
    if callable(thing) and isinstance(function := inspect.unwrap(thing), FunctionType):
        yield f"{function.__qualname__} {CALLEES.get(function, INSTRUCTIONS.get(function))}"
        if function not in seen:
            seen.add(function)
            uses = list(_uses(function.__code__))
            names = tuple(use.argval for use in uses)
            parts += [
                function.__code__,
                function.__defaults__,
                *(cell.cell_contents for cell in function.__closure__ or ()),
            ]
            parts += [function.__globals__.get(use.argval) for use in uses if use.opname == "LOAD_GLOBAL"]
    elif isinstance(thing, CodeType):
        parts += [thing.co_code, thing.co_names, *thing.co_consts]
    elif isinstance(thing, ModuleType):
        parts += [part for name in names if not isinstance(part := vars(thing).get(name, thing), ModuleType)]
    elif isinstance(thing, tuple):
        yield f"({len(thing)}"
        parts += thing
    elif isinstance(thing, np.ndarray):
        parts += [thing.dtype, thing.shape, thing.tobytes()]
    elif isinstance(thing, type):
        yield f"{thing} {getattr(thing, '_fields', '')} {getattr(thing, '_field_defaults', '')}"
    else:
        yield re.sub(r" at 0x\w+", "", repr(thing))
    for part in parts:
        yield from _words(part, names, seen)


def _uses(code: CodeType) -> Iterator[dis.Instruction]:
    """The instructions that use a global name or an attribute."""
    yield from (instruction for instruction in dis.get_instructions(code) if instruction.opcode in dis.hasname)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _uses(constant)
