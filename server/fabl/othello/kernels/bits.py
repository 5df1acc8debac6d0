"""Sets of squares as signed 64-bit integers. Square 8 × row + column is that bit, on boards of every size."""

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from fabl.chance import below
from fabl.runtime.compiling import inlined, unsigned


def _count(_typing: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda _context, builder, _signature, values: builder.ctpop(values[0])


def _lowest(_typing: Any, bits: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], context.get_constant(types.boolean, False))

    return types.int64(types.int64), emit


count = intrinsic(_count)
lowest = intrinsic(_lowest)


@inlined
def without_lowest(bits: int) -> int:
    # Unsigned, because a signed subtraction from h8 alone overflows, which the compiler takes never to happen.
    return bits & int(np.int64(unsigned(bits) - unsigned(1)))


@inlined
def pick(bits: int, random: int) -> int:
    """A uniform choice from a set that is not empty, made with the high half of `random`."""
    for _ in range(below(random, count(bits))):
        bits = without_lowest(bits)
    square: int = lowest(bits)
    return square


@inlined
def happens(chance: float, random: int) -> bool:
    """Decided by the low half of `random`, so that one draw also serves `pick`."""
    return random & unsigned(0xFFFFFFFF) < chance * 2.0**32
