"""Random numbers: SplitMix64 (Steele, Lea and Flood, 2014), indexed by a counter.

Draw number n of a stream is a pure function of its key and n, so a checkpoint has no generator to save.
"""

import numpy as np

from fabl.runtime.compiling import inlined, jitable, unsigned

MAX_SEED = 2**32 - 1


@inlined
def draw(key: int, index: int) -> int:
    """64 random bits."""
    bits = unsigned(key) + (unsigned(index) + unsigned(1)) * unsigned(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> unsigned(30))) * unsigned(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> unsigned(27))) * unsigned(0x94D049BB133111EB)
    return bits ^ (bits >> unsigned(31))


@inlined
def below(bits: int, count: int) -> int:
    """A whole number from 0 to `count` - 1, from the high half of a draw."""
    return ((bits >> unsigned(32)) * unsigned(count)) >> unsigned(32)


@inlined
def fraction(bits: int) -> float:
    """A number in [0, 1), from the top 53 bits of a draw."""
    return float(bits >> unsigned(11)) * 2.0**-53


@jitable
def normal(key: int, index: int) -> float:
    """A bell-shaped number with mean 0 and standard deviation 1: twelve uniform numbers from 0 to 1, less 6.

    An exactly normal one needs a logarithm, which each platform rounds its own way.
    """
    total = unsigned(0)
    for part in range(3):
        bits = draw(key, 3 * index + part)
        for quarter in range(4):
            total += bits >> unsigned(16 * quarter) & unsigned(0xFFFF)
    return (float(total) + 6.0) / 65536.0 - 6.0


def stream_key(seed: int, stream: int) -> int:
    """The key of one of a seed's independent streams. It fits an int64, so kernels compile for one type only."""
    with np.errstate(over="ignore"):
        return int(draw(seed, stream)) >> 1
