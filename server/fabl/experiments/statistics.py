"""Averages, their 95% intervals, and the sign test.

A failed trial is an infinite value: it ranks worst, and is never left out.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from fabl.experiments.plans import Average

Values = NDArray[np.float64]

_TAIL = 0.025
_FIRST_T = (12.7062, 4.3027, 3.1824, 2.7764)


@dataclass(frozen=True)
class Estimate:
    value: float
    """Infinite if failures decide it: one does for a mean, and half do for a median. NaN if a trial is not known."""
    low: float
    high: float
    """NaN, as is `low`, where there are too few trials for an interval."""
    failed: int
    trials: int

    def plain(self) -> dict[str, float | None]:
        return {name: finite(value) for name, value in vars(self).items()}


@dataclass(frozen=True)
class SignTest:
    """How one side did against another, seed by seed. Ties count for neither."""

    wins: int
    losses: int

    @property
    def clearly_better(self) -> bool:
        """Whether so few losses would be unlikely between equals."""
        return self.losses <= _critical_count(self.wins + self.losses)

    @property
    def clearly_worse(self) -> bool:
        return self.wins <= _critical_count(self.wins + self.losses)


def sign_test(ours: Iterable[float], theirs: Iterable[float], more_is_better: bool = False) -> SignTest:
    pairs = list(zip(ours, theirs, strict=True))
    below, above = sum(our < their for our, their in pairs), sum(our > their for our, their in pairs)
    return SignTest(above, below) if more_is_better else SignTest(below, above)


def finite(value: float) -> float | None:
    return value if math.isfinite(value) else None


def estimate(values: Iterable[float], average: Average) -> Estimate:
    ranked = np.sort(np.fromiter(values, np.float64))
    count, failed = len(ranked), int(np.isinf(ranked).sum())
    if np.isnan(ranked).any():
        return Estimate(math.nan, math.nan, math.nan, failed, count)
    if average == "mean":
        value, low, high = (float(row[0]) for row in _mean_with_interval(ranked[:, None]))
        return Estimate(value, low, high, failed, count)
    rank = _critical_count(count)
    low, high = (float(ranked[rank]), float(ranked[-1 - rank])) if rank >= 0 else (math.nan, math.nan)
    return Estimate(float(_median(ranked)), low, high, failed, count)


def line_and_band(values: Values, average: Average) -> tuple[Values, Values, Values]:
    """For [trial, point]: the median and the middle half, or the mean and its interval."""
    if average == "mean":
        return _mean_with_interval(values)
    return _median(np.sort(values, axis=0)), *middle_half(values)


def median(values: Sequence[float]) -> float:
    return estimate(values, "median").value


def middle_half(values: Values) -> tuple[Values, Values]:
    """For [trial, point]: the least and the most, without the lowest quarter of the trials and the highest."""
    ranked, quarter = np.sort(values, axis=0), len(values) // 4
    return ranked[quarter], ranked[-1 - quarter]


def t_value(degrees: int) -> float:
    """Student's t for a 95% interval. Past the table, Fisher's series is good to three decimals."""
    if degrees <= len(_FIRST_T):
        return _FIRST_T[degrees - 1]
    z = NormalDist().inv_cdf(1 - _TAIL)
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return float(sum(term / degrees**power for power, term in enumerate(terms)))


def _median(ranked: Values) -> Values:
    middle: Values = (ranked[(len(ranked) - 1) // 2] + ranked[len(ranked) // 2]) / 2
    return middle


def _mean_with_interval(values: Values) -> tuple[Values, Values, Values]:
    count, mean = len(values), values.mean(axis=0)
    with np.errstate(invalid="ignore"):
        margin = t_value(count - 1) * values.std(axis=0, ddof=1) / math.sqrt(count) if count > 1 else math.nan
    # A few trials with a long tail would otherwise reach below zero steps.
    low = np.where((values > 0).all(axis=0) & (mean - margin <= 0), values.min(axis=0), mean - margin)
    return mean, low, mean + margin


@cache
def _critical_count(tosses: int) -> int:
    """The largest k for which a fair coin shows at most k heads with a chance of 2.5% or less. If there is none, -1."""
    heads, ways, total = 0, 1, 1
    while total * round(1 / _TAIL) <= 2**tosses:
        ways = ways * (tosses - heads) // (heads + 1)
        heads, total = heads + 1, total + ways
    return heads - 1
