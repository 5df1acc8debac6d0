"""What a race shows about BackTrack against its baseline. A difference counts only if a sign test by seed backs it."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import Literal, TypedDict

from fabl.experiments.statistics import SignTest, median, sign_test


class PairVerdict(TypedDict):
    winner: Literal["backtrack", "restart"] | None
    text: str


def compare_moves(restart: Sequence[float], backtrack: Sequence[float], charged: Sequence[float]) -> PairVerdict:
    """Each holds the moves to win, seed by seed."""
    plain, flagged = median(restart), median(backtrack)
    if math.isinf(plain) and math.isinf(flagged):
        return {"winner": None, "text": "With or without BackTrack, most seeds need more moves than this."}
    test = sign_test(backtrack, restart)
    tally = f"sooner in {test.wins} of {len(restart)} seeds"
    if not _agrees(test, better_on_average=flagged < plain):
        return {"winner": None, "text": f"{_undecided(len(restart))}: BackTrack was {tally}."}
    if math.isinf(flagged):
        return {"winner": "restart", "text": f"BackTrack loses: it ran out of moves, and was {tally}."}
    if flagged >= plain:
        return {"winner": "restart", "text": f"BackTrack loses: {flagged / plain:.1f} times the moves, and {tally}."}
    if math.isinf(plain):
        return {"winner": "backtrack", "text": f"BackTrack wins: restarting ran out of moves. It was {tally}."}
    lead = _when_charged(restart, charged)
    text = f"BackTrack wins: {1 - flagged / plain:.0%} fewer moves, and {tally}. "
    text += f"If the moves back to each flag are counted, it {lead}."
    return {"winner": "backtrack", "text": text}


def _when_charged(restart: Sequence[float], charged: Sequence[float]) -> str:
    fewer = median(charged) < median(restart)
    if not _agrees(sign_test(charged, restart), better_on_average=fewer):
        return "has no clear lead"
    return "still needs fewer" if fewer else "needs more"


def compare_scores(restart: Sequence[float], backtrack: Sequence[float]) -> PairVerdict:
    test, gain = sign_test(backtrack, restart, more_is_better=True), fmean(backtrack) - fmean(restart)
    tally = f"{abs(gain):.1f} points {'more' if gain > 0 else 'less'}, and ahead in {test.wins} of {len(restart)} seeds"
    if not _agrees(test, better_on_average=gain > 0):
        return {"winner": None, "text": f"{_undecided(len(restart))}: BackTrack has {tally}."}
    if gain > 0:
        return {"winner": "backtrack", "text": f"BackTrack wins: {tally}."}
    return {"winner": "restart", "text": f"BackTrack loses: {tally}."}


def _agrees(test: SignTest, better_on_average: bool) -> bool:
    return test.clearly_better if better_on_average else test.clearly_worse


def _undecided(seeds: int) -> str:
    return "No clear difference" if SignTest(wins=seeds, losses=0).clearly_better else "Too few seeds to tell"
