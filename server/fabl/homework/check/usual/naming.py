"""Finds the usual mistake, or the two, that would have made every update that a student's rule made."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain, combinations
from typing import NamedTuple

from fabl.homework.check.usual.parts import Family, Parts, Table, Usual
from fabl.homework.check.walks import Step


class Observed(NamedTuple):
    """One step of the student's rule."""

    step: Step
    alpha: float
    gamma: float
    before: Table
    after: Table


def mistakes_in(family: Family, observed: Sequence[Observed]) -> tuple[Usual, ...]:
    """Empty if none fits. Put a wrong step first, since that rules most of them out."""
    if all(one.before == one.after for one in observed):  # many pairs of mistakes would do nothing too
        return ()
    for mistakes in _candidates(family):
        parts = {**family.right, **{mistake.part: mistake.instead for mistake in mistakes}}
        if all(explains(family, parts, one) for one in observed):
            return mistakes
    return ()


def explains(family: Family, parts: Parts, observed: Observed) -> bool:
    table = [list(row) for row in observed.before]
    family.update(parts, table, observed.step, observed.alpha, observed.gamma)
    return all(
        ours == theirs
        or all(math.isclose(*pair, rel_tol=1e-7, abs_tol=1e-9) for pair in zip(ours, theirs, strict=True))
        for ours, theirs in zip(table, observed.after, strict=True)
    )


def _candidates(family: Family) -> Iterator[tuple[Usual, ...]]:
    pairs = (pair for pair in combinations(family.mistakes, 2) if pair[0].part != pair[1].part)
    return chain(combinations(family.mistakes, 1), pairs)
