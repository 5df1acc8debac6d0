"""Averages, their 95% intervals, and paired comparisons.

A failed trial is an infinite value: it ranks worst, and is never left out.
"""

import math
import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, reduce
from itertools import islice
from statistics import NormalDist
from typing import Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

from fabl.experiments.plans import Average
from fabl.race.judge import about_equal

Values = NDArray[np.float64]
Verdict = Literal["ahead", "behind", "level", "not clear", "too few trials to tell"]

_Key = TypeVar("_Key")

_RISK = 0.05
_TAIL = _RISK / 2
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
class Paired:
    """How one side did against another, seed by seed."""

    wins: int
    ties: int
    losses: int
    p: float
    """The exact sign test: how often equals would split so unevenly, either way. Ties count for neither."""
    adjusted_p: float
    """Allowing for the other comparisons that `judged_together` was given."""
    comparisons: int = 1

    @property
    def trials(self) -> int:
        return self.wins + self.ties + self.losses

    @property
    def trials_needed(self) -> int:
        """With fewer, even winning them all could be chance."""
        return math.ceil(math.log2(self.comparisons / _TAIL))

    @property
    def verdict(self) -> Verdict:
        if self.adjusted_p <= _RISK:
            return "ahead" if self.wins > self.losses else "behind"
        if self.trials < self.trials_needed:
            return "too few trials to tell"
        return "level" if self.ties == self.trials else "not clear"

    def swapped(self) -> "Paired":
        return replace(self, wins=self.losses, losses=self.wins)

    def plain(self) -> dict[str, float | str]:
        return {**vars(self), "verdict": self.verdict}


def paired(ours: Iterable[float], theirs: Iterable[float], more_is_better: bool = False) -> Paired:
    """Both are in the order of their seeds. Two failures tie. A seed with a value that is not known is left out."""
    sign = -1 if more_is_better else 1
    costs = [[math.inf if math.isinf(v) else sign * v for v in pair] for pair in zip(ours, theirs, strict=True)]
    known = [pair for pair in costs if not any(map(math.isnan, pair))]
    won = [bool(our < their) for our, their in known if not about_equal(our, their)]
    wins, losses = won.count(True), won.count(False)
    p = min(1.0, 2 * _chance_of_at_most(min(wins, losses), len(won)))
    return Paired(wins, len(known) - len(won), losses, p, p)


def judged_together(comparisons: Mapping[_Key, Paired]) -> dict[_Key, Paired]:
    """Holm's method: among equals, the chance that any of them names a winner is 5% at most."""
    count, adjusted, highest = len(comparisons), {}, 0.0
    for rank, key in enumerate(sorted(comparisons, key=lambda key: comparisons[key].p)):
        adjusted[key] = highest = max(highest, min(1.0, (count - rank) * comparisons[key].p))
    return {key: replace(pair, adjusted_p=adjusted[key], comparisons=count) for key, pair in comparisons.items()}


def is_worse(ours: Estimate, theirs: Estimate, more_is_better: bool = False) -> bool:
    """Of the two averages alone. It can be so for a side that wins most trials."""
    return paired([ours.value], [theirs.value], more_is_better).losses > 0


def mean_difference(ours: Iterable[float], theirs: Iterable[float]) -> Estimate:
    """Ours less theirs, seed by seed, with Student's interval. It is NaN if either side has a failure."""
    differences = np.array([float(our) - float(their) for our, their in zip(ours, theirs, strict=True)])
    if failed := int((~np.isfinite(differences)).sum()):
        return Estimate(math.nan, math.nan, math.nan, failed, len(differences))
    mean, margin = float(differences.mean()), float(_margin(differences))
    return Estimate(mean, mean - margin, mean + margin, 0, len(differences))


def finite(value: float) -> float | None:
    return value if math.isfinite(value) else None


def added_in_order(values: Iterable[float]) -> float:
    """`sum` rounds floats in another way since Python 3.12, and a report must be the same in every version."""
    return reduce(operator.add, values, 0.0)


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


def has_interval(trials: int, average: Average) -> bool:
    return trials > 1 if average == "mean" else _critical_count(trials) >= 0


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
    return added_in_order(term / degrees**power for power, term in enumerate(terms))


def _median(ranked: Values) -> Values:
    middle: Values = (ranked[(len(ranked) - 1) // 2] + ranked[len(ranked) // 2]) / 2
    return middle


def _mean_with_interval(values: Values) -> tuple[Values, Values, Values]:
    mean, margin = values.mean(axis=0), _margin(values)
    # A few trials with a long tail would otherwise reach below zero steps.
    low = np.where((values > 0).all(axis=0) & (mean - margin <= 0), values.min(axis=0), mean - margin)
    return mean, low, mean + margin


def _margin(values: Values) -> Values | float:
    count = len(values)
    with np.errstate(invalid="ignore"):
        return t_value(count - 1) * values.std(axis=0, ddof=1) / math.sqrt(count) if count > 1 else math.nan


def _chance_of_at_most(heads: int, tosses: int) -> float:
    return next(islice(_chances(tosses), heads, None))


@cache
def _critical_count(tosses: int) -> int:
    """The largest k for which a fair coin shows at most k heads with a chance of 2.5% or less. If there is none, -1."""
    return next(heads for heads, chance in enumerate(_chances(tosses)) if chance > _TAIL) - 1


def _chances(tosses: int) -> Iterator[float]:
    """That a fair coin shows no heads, at most one, at most two, and so on."""
    ways, total, outcomes = 1, 0, 1 << tosses
    for heads in range(tosses + 1):
        total += ways
        yield total / outcomes
        ways = ways * (tosses - heads) // (heads + 1)
