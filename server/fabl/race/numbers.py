"""Formats chances and returns. Rounding never makes two different numbers look the same."""

import math
from collections.abc import Callable, Iterable
from itertools import combinations

from fabl.race.judge import about_equal


def percent(chance: float) -> str:
    """Only certainty is 100%, and only no chance is 0%."""
    chance = min(max(chance, 0), 1)
    rounded = round(100 * chance)
    if rounded == 0 and chance > 0:
        return "under 1%"
    return "over 99%" if rounded == 100 and not about_equal(chance, 1) else f"{rounded}%"


def formatter_for(returns: Iterable[float | None]) -> Callable[[float], str]:
    """A function that formats a return to three digits, or to as many as it takes to tell these returns apart."""
    known = [value for value in returns if value is not None]
    pairs = [pair for pair in combinations(known, 2) if not about_equal(*pair)]
    digits = next((d for d in range(3, 12) if all(_formatted(a, d) != _formatted(b, d) for a, b in pairs)), 12)
    return lambda value: _formatted(value, digits)


def _formatted(value: float, digits: int) -> str:
    size = abs(value)
    if math.isinf(size):
        text = "∞"
    elif 10 ** (digits - 1) <= size < 1e9:
        text = f"{size:,.0f}"
    else:
        mantissa, _, power = f"{size:.{digits}g}".partition("e")
        text = f"{mantissa}e{int(power)}" if power else mantissa
    return ("-" * (value < 0) + text).replace("-", "−")
