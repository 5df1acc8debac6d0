"""Finds the usual mistake, or the two, that would have made the updates that a student's rule made."""

import math
from collections.abc import Callable, Sequence
from itertools import chain, combinations

from fabl.homework.check.usual.parts import Family, Observed, Parts, Usual
from fabl.homework.check.walks import Step

_OF_A2 = "when a2 is 0, which is the move up"
# Where a rule that is otherwise right may go wrong. The narrower come first.
_OCCASIONS: dict[str, Callable[[Step], bool]] = {
    "when an episode is cut off by the step limit": lambda step: step.cut_off,
    "when an episode ends in a hole": lambda step: step.done and not step.reached_goal,
    "when the agent stays in its cell, so that s2 is s": lambda step: step.s2 == step.s and not step.done,
    "at a goal or a hole": lambda step: step.done,
    _OF_A2: lambda step: step.a2 == 0 and not step.done,
    "in episodes of more than 50 steps": lambda step: len(step.episode) > 50,
    "at steps whose reward is not 0": lambda step: step.r != 0 and not step.episode,
}


def mistakes_in(
    family: Family, wrong: Observed, world: Sequence[Observed], everywhere: Sequence[Observed]
) -> tuple[Usual, ...]:
    """Empty if none fits. Two must fit `everywhere`. Failing that, one may fit just the `world` of the `wrong` step."""
    if all(one.before == one.after for one in everywhere):  # many pairs of mistakes would do nothing too
        return ()
    singles = list(combinations(family.mistakes, 1))
    pairs = [pair for pair in combinations(family.mistakes, 2) if pair[0].part != pair[1].part]
    for candidates, observed in ((singles, everywhere), (pairs, everywhere), (singles, world)):
        for mistakes in candidates:
            parts = {**family.right, **{mistake.part: mistake.instead for mistake in mistakes}}
            if all(explains(family, parts, one) for one in chain([wrong], observed)):
                return mistakes
    return ()


def occasion_of(family: Family, everywhere: Sequence[Observed], knows_a2: bool) -> str | None:
    """What all wrong steps have in common, if the rule also makes right updates on other occasions."""
    judged = [(one, explains(family, family.right, one)) for one in everywhere]
    for occasion, holds in _OCCASIONS.items():
        if occasion == _OF_A2 and not knows_a2:  # it would be a coincidence
            continue
        elsewhere = [(one, right) for one, right in judged if not holds(one.step)]
        if all(right for _, right in elsewhere) and any(one.before != one.after for one, _ in elsewhere):
            return None if all(right for _, right in judged) else occasion
    return None


def explains(family: Family, parts: Parts, observed: Observed) -> bool:
    table = [list(row) for row in observed.before]
    try:
        family.update(parts, table, observed)
    except ZeroDivisionError:  # one mistake of a pair makes α 0, and the other divides by it
        return False
    return all(
        ours == theirs
        or all(math.isclose(*pair, rel_tol=1e-7, abs_tol=1e-9) for pair in zip(ours, theirs, strict=True))
        for ours, theirs in zip(table, observed.after, strict=True)
    )
