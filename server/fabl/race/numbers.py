"""Chances and returns in print. Rounding never makes two that differ look alike."""

import math
from collections.abc import Callable, Iterable
from itertools import combinations

from fabl.race.judge import level


def percent(chance: float) -> str:
    """Only certainty is 100%, and only no chance is 0%."""
    chance = min(max(chance, 0), 1)
    rounded = round(100 * chance)
    if rounded == 0 and chance > 0:
        return "under 1%"
    return "over 99%" if rounded == 100 and not level(chance, 1) else f"{rounded}%"


def writer_for(returns: Iterable[float | None]) -> Callable[[float], str]:
    """Writes three digits, or as many as tell these returns apart."""
    pairs = [pair for pair in combinations([value for value in returns if value is not None], 2) if not level(*pair)]
    digits = next((d for d in range(3, 12) if all(_written(a, d) != _written(b, d) for a, b in pairs)), 12)
    return lambda value: _written(value, digits)


def _written(value: float, digits: int) -> str:
    size = abs(value)
    if math.isinf(size):
        text = "∞"
    elif 10 ** (digits - 1) <= size < 1e9:
        text = f"{size:,.0f}"
    else:
        mantissa, _, power = f"{size:.{digits}g}".partition("e")
        text = f"{mantissa}e{int(power)}" if power else mantissa
    return ("-" * (value < 0) + text).replace("-", "−")
