"""What a race shows about BackTrack against its baselines. A difference counts only if the paired test backs it."""

import math
from collections.abc import Sequence
from typing import Literal, TypeAlias, TypedDict

from fabl.experiments.statistics import Estimate, Paired, judged_together, mean_difference, median, paired
from fabl.experiments.wording import plural

BySeed: TypeAlias = Sequence[float]


class PairVerdict(TypedDict):
    winner: Literal["backtrack", "restart"] | None
    text: str


def judge(pairs: Sequence[tuple[BySeed, BySeed]], more_is_better: bool = False) -> list[Paired]:
    """Each pair holds a baseline's results and BackTrack's. The tests are from BackTrack's side."""
    tests = [paired(backtrack, restart, more_is_better) for restart, backtrack in pairs]
    return list(judged_together(dict(enumerate(tests))).values())


def compare_moves(pairs: Sequence[tuple[BySeed, BySeed, BySeed]]) -> list[PairVerdict]:
    """Each holds the moves to win of the baseline, of BackTrack, and of BackTrack when charged."""
    # A charged comparison is one more chance to name a winner by luck, so all are judged together.
    tests = judge([(restart, moves) for restart, backtrack, charged in pairs for moves in (backtrack, charged)])
    return [
        _on_moves(median(restart), median(backtrack), test, _when_charged(restart, charged, charged_test))
        for (restart, backtrack, charged), test, charged_test in zip(pairs, tests[::2], tests[1::2], strict=True)
    ]


def _on_moves(plain: float, flagged: float, test: Paired, when_charged: str) -> PairVerdict:
    if math.isinf(plain) and math.isinf(flagged):
        return {"winner": None, "text": "With or without BackTrack, most seeds need more moves than this."}
    tally = f"sooner in {_seeds_won(test)}"
    if not _agrees(test, better_on_average=flagged < plain):
        return {"winner": None, "text": _undecided(test, f"BackTrack was {tally}.")}
    if math.isinf(flagged):
        return {"winner": "restart", "text": f"BackTrack loses: it ran out of moves, and was {tally}."}
    if flagged >= plain:
        return {"winner": "restart", "text": f"BackTrack loses: {flagged / plain:.1f} times the moves, and {tally}."}
    if math.isinf(plain):
        return {"winner": "backtrack", "text": f"BackTrack wins: restarting ran out of moves. It was {tally}."}
    text = f"BackTrack wins: {1 - flagged / plain:.0%} fewer moves, and {tally}. "
    text += f"If the moves back to each flag are counted, it {when_charged}."
    return {"winner": "backtrack", "text": text}


def _when_charged(restart: BySeed, charged: BySeed, test: Paired) -> str:
    fewer = median(charged) < median(restart)
    if not _agrees(test, better_on_average=fewer):
        return "has no clear lead"
    return "still needs fewer" if fewer else "needs more"


def compare_scores(pairs: Sequence[tuple[BySeed, BySeed]]) -> list[PairVerdict]:
    return [
        _on_scores(mean_difference(backtrack, restart), test)
        for (restart, backtrack), test in zip(pairs, judge(pairs, more_is_better=True), strict=True)
    ]


def _on_scores(gain: Estimate, test: Paired) -> PairVerdict:
    margin = "" if math.isnan(gain.high) else f"\u00a0±\u00a0{gain.high - gain.value:.1f}"
    points = f"{abs(gain.value):.1f}{margin} points {'more' if gain.value > 0 else 'less'}"
    tally = f"{points}, and was ahead in {_seeds_won(test)}"
    if not _agrees(test, better_on_average=gain.value > 0):
        return {"winner": None, "text": _undecided(test, f"BackTrack scored {tally}.")}
    if gain.value > 0:
        return {"winner": "backtrack", "text": f"BackTrack wins: it scored {tally}."}
    return {"winner": "restart", "text": f"BackTrack loses: it scored {tally}."}


def _agrees(test: Paired, better_on_average: bool) -> bool:
    return test.verdict == ("ahead" if better_on_average else "behind")


def _seeds_won(test: Paired) -> str:
    return f"{test.wins} of {plural(test.trials, 'seed')}"


def _undecided(test: Paired, grounds: str) -> str:
    if test.verdict == "too few trials to tell":
        return f"Too few seeds to tell: {grounds} A verdict needs at least {test.trials_needed}."
    return f"No clear difference: {grounds}"
