"""Sets of squares as signed 64-bit integers. Square 8 × row + column is that bit, on boards of every size."""

import numpy as np

from fabl.chance import below
from fabl.runtime.compiling import inlined, instruction, unsigned


@instruction("ctpop")
def count(bits: int) -> int:
    return (int(bits) % 2**64).bit_count()


@instruction("cttz")
def lowest(bits: int) -> int:
    """The first square in the set, or 64 if it is empty."""
    return count(~int(bits) & (int(bits) - 1))


@inlined
def without_lowest(bits: int) -> int:
    # Unsigned, because a signed subtraction from h8 alone overflows, which the compiler takes never to happen.
    return bits & int(np.int64(unsigned(bits) - unsigned(1)))


@inlined
def pick(bits: int, random: int) -> int:
    """A uniform choice from a set that is not empty, made with the high half of `random`."""
    for _ in range(below(random, count(bits))):
        bits = without_lowest(bits)
    return lowest(bits)


@inlined
def happens(chance: float, random: int) -> bool:
    """Decided by the low half of `random`, so that one draw also serves `pick`."""
    return random & unsigned(0xFFFFFFFF) < chance * 2.0**32
