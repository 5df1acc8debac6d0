"""How a claim's results in many mazes become one verdict. No rule gets easier to meet as the trials get noisier."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

from fabl.experiments.statistics import Estimate, Paired

Verdict = Literal["holds", "differs", "depends on the maze", "too few trials to tell"]


class Finding(NamedTuple):
    """What one maze says of one claim."""

    value: float
    side: int
    """0 if the value meets the claim's rule, -1 if it is too low, and 1 if it is too high."""
    clear: bool
    """Whether chance cannot explain a miss."""


def between(found: Estimate, least: float = -math.inf, most: float = math.inf) -> Finding:
    """The average must lie in a fixed range. A miss is clear if its whole interval does not."""
    side = (found.value > most) - (found.value < least)
    return Finding(found.value, side, math.isinf(found.value) or found.low > most or found.high < least)


def always(hits: Sequence[bool]) -> Finding:
    """One trial is enough to refute a claim about every trial."""
    return Finding(sum(hits) / len(hits), -(not all(hits)), not all(hits))


def ahead(pair: Paired) -> Finding:
    """It must win on more seeds than it loses. A miss is clear if it is clearly behind, or ties on every seed."""
    return Finding(pair.wins / pair.trials, -(pair.wins <= pair.losses), pair.verdict in ("behind", "level"))


def worst(*findings: Finding) -> Finding:
    """For a claim with several parts."""
    return max(findings, key=lambda finding: (finding.clear, abs(finding.side), finding.value))


def verdict_of(findings: Sequence[Finding]) -> Verdict:
    sides = {finding.side for finding in findings}
    if len(sides) == 1:
        return "holds" if sides == {0} else "differs"
    return "depends on the maze" if any(finding.clear for finding in findings) else "too few trials to tell"
