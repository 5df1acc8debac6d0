"""What a race shows about BackTrack against its baseline. A difference counts only if a sign test by seed backs it."""

import math
import statistics
from collections.abc import Sequence
from typing import Literal, TypedDict

_SIGNIFICANCE = 0.05


class Verdict(TypedDict):
    winner: Literal["backtrack", "restart"] | None
    text: str


def median(moves: Sequence[float]) -> float:
    """Infinite if half of the trials did not win."""
    return float(statistics.median(moves))


def sign_test(ahead: int, behind: int) -> float:
    """The chance of a split at least so uneven, either way, if each seed were a toss of a coin."""
    tail = sum(math.comb(ahead + behind, count) for count in range(min(ahead, behind) + 1))
    return min(1.0, 2 * tail / (1 << ahead + behind))


def compare_moves(restart: Sequence[float], backtrack: Sequence[float], charged: Sequence[float]) -> Verdict:
    """Each holds the moves to win, seed by seed."""
    plain, flagged = median(restart), median(backtrack)
    if math.isinf(plain) and math.isinf(flagged):
        return {"winner": None, "text": "With or without BackTrack, most seeds need more moves than this."}
    sooner, later = _count_below(backtrack, restart), _count_below(restart, backtrack)
    tally = f"sooner in {sooner} of {len(restart)} seeds"
    if sign_test(sooner, later) > _SIGNIFICANCE or (sooner > later) != (flagged < plain):
        return {"winner": None, "text": f"{_undecided(len(restart))}: BackTrack was {tally}."}
    if math.isinf(flagged):
        return {"winner": "restart", "text": f"BackTrack loses: it ran out of moves, and was {tally}."}
    if flagged >= plain:
        return {"winner": "restart", "text": f"BackTrack loses: {flagged / plain:.1f} times the moves, and {tally}."}
    if math.isinf(plain):
        return {"winner": "backtrack", "text": f"BackTrack wins: restarting ran out of moves. It was {tally}."}
    fee = _when_charged(restart, charged)
    text = f"BackTrack wins: {1 - flagged / plain:.0%} fewer moves, and {tally}. Charged for the way back, it {fee}."
    return {"winner": "backtrack", "text": text}


def _when_charged(restart: Sequence[float], charged: Sequence[float]) -> str:
    sooner, later = _count_below(charged, restart), _count_below(restart, charged)
    if sign_test(sooner, later) > _SIGNIFICANCE or (sooner > later) != (median(charged) < median(restart)):
        return "has no clear lead"
    return "still needs fewer" if sooner > later else "needs more"


def compare_scores(restart: Sequence[float], backtrack: Sequence[float]) -> Verdict:
    ahead, behind = _count_below(restart, backtrack), _count_below(backtrack, restart)
    gain = statistics.fmean(backtrack) - statistics.fmean(restart)
    tally = f"{abs(gain):.1f} points {'more' if gain > 0 else 'less'}, and ahead in {ahead} of {len(restart)} seeds"
    if sign_test(ahead, behind) > _SIGNIFICANCE or (ahead > behind) != (gain > 0):
        return {"winner": None, "text": f"{_undecided(len(restart))}: BackTrack has {tally}."}
    if gain > 0:
        return {"winner": "backtrack", "text": f"BackTrack wins: {tally}."}
    return {"winner": "restart", "text": f"BackTrack loses: {tally}."}


def _undecided(seeds: int) -> str:
    return "Too few seeds to tell" if sign_test(seeds, 0) > _SIGNIFICANCE else "No clear difference"


def _count_below(these: Sequence[float], those: Sequence[float]) -> int:
    return sum(this < that for this, that in zip(these, those, strict=True))
