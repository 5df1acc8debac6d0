"""The four methods on an equal budget of moves, seed after seed. Of each trial, only a few numbers are kept."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Literal, Self, TypedDict

import numpy as np
from pydantic import Field, model_validator

from fabl.errors import InputError, Model
from fabl.experiments.charts import figures
from fabl.experiments.othello.training import QUICK_SCORING_GAMES, run_in_slices
from fabl.experiments.othello.verdict import PairVerdict, compare_moves, compare_scores
from fabl.experiments.rounds import in_rounds
from fabl.experiments.statistics import finite, median, middle_half
from fabl.othello.opponents import score_vs_heuristic
from fabl.othello.settings import METHODS, Settings, check_size
from fabl.othello.trainer import Trainer
from fabl.runtime.job import Job
from fabl.wording import shown

# Each baseline, and the same learner with BackTrack.
PAIRS = (("restart", "paper"), ("restart-backward", "improved"))
# A learner colour and a dash for each. Baselines are broken lines.
LOOKS = {"restart": (0, 0), "paper": (2, 2), "restart-backward": (1, 1), "improved": (5, 2)}

# By the board's size. docs/othello.md states these.
MOST_SEEDS = {4: 200, 6: 40, 8: 20}
_MOST_MOVES_IN_ALL = {4: 80_000_000, 6: 40_000_000, 8: 20_000_000}


class Contest(Model):
    size: int = Field(title="Board")
    moves: int = Field(ge=1000, le=5_000_000, title="Moves each")
    seeds: int = Field(ge=1)
    """Seeds 0, 1 and so on, as on the command line."""
    order: Literal["newest", "oldest"] | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        check_size(self.size)
        most = min(MOST_SEEDS[self.size], _MOST_MOVES_IN_ALL[self.size] // (len(METHODS) * self.moves))
        if self.seeds > most:
            raise InputError(
                f"With {self.moves:,} moves on {self.size} × {self.size}, a race can have at most {most} seeds, "
                f"but this has {shown(self.seeds)}."
            )
        return self

    @property
    def marks(self) -> list[int]:
        """The moves at which the curves have a point."""
        marks = np.geomspace(300, self.moves, 80) if self.size == 4 else np.linspace(0, self.moves, 9)
        return [round(mark) for mark in marks]


class ContestResults(TypedDict):
    seeds: int
    """Those that every method has finished so far."""
    rows: dict[str, dict[str, float | None]]
    """By method. On 4 × 4, the median `moves` and `charged` to win, or None. Else `score`, `least` and `most`."""
    verdicts: list[PairVerdict]
    """One for each of `PAIRS`."""
    figure: figures.Figure


@dataclass(frozen=True)
class _MethodTrial:
    scores: list[float]
    """At each mark, on the larger boards."""
    moves_to_win: float
    """Infinite if White did not come to beat every line, as on any board but 4 × 4."""
    charged: float


_Trials = dict[str, list[_MethodTrial]]


def race(contest: Contest, job: Job) -> ContestResults:
    def standings(trials: list[list[_MethodTrial]]) -> ContestResults:
        return _standings(contest, dict(zip(METHODS, trials, strict=True)))

    return standings(in_rounds(job, partial(_trial, contest, job), list(METHODS), range(contest.seeds), standings))


def _trial(contest: Contest, job: Job, method: str, seed: int) -> _MethodTrial:
    order = contest.order if METHODS[method].backtracks else None
    trainer, scores = Trainer(Settings.of(contest.size, method, order=order), seed), []
    for mark in contest.marks if contest.size > 4 else [contest.moves]:
        for _ in run_in_slices(trainer, mark):
            job.pause()
        if contest.size > 4:
            scores.append(score_vs_heuristic(trainer.agent, QUICK_SCORING_GAMES, seed))
    return _MethodTrial(scores, trainer.moves_to_win or math.inf, trainer.charged_moves_to_win or math.inf)


def _standings(contest: Contest, outcomes: _Trials) -> ContestResults:
    rows: dict[str, dict[str, float | None]]
    if contest.size == 4:
        wins = {method: [trial.moves_to_win for trial in trials] for method, trials in outcomes.items()}
        charged = {method: [trial.charged for trial in trials] for method, trials in outcomes.items()}
        rows = {
            method: {"moves": finite(median(wins[method])), "charged": finite(median(charged[method]))}
            for method in METHODS
        }
        verdicts = compare_moves([(wins[base], wins[method], charged[method]) for base, method in PAIRS])
        figure = _share_won(contest, wins)
    else:
        scores = {method: [trial.scores[-1] for trial in trials] for method, trials in outcomes.items()}
        rows = {
            method: {"score": float(np.mean(ends)), "least": min(ends), "most": max(ends)}
            for method, ends in scores.items()
        }
        verdicts = compare_scores([(scores[base], scores[method]) for base, method in PAIRS])
        figure = _mean_scores(contest, outcomes)
    return {"seeds": len(outcomes["restart"]), "rows": rows, "verdicts": verdicts, "figure": figure}


def _share_won(contest: Contest, wins: dict[str, list[float]]) -> figures.Figure:
    marks = contest.marks
    shares = {method: 100 * np.less_equal.outer(moves, marks).mean(axis=0) for method, moves in wins.items()}
    lines = [_line(method, marks, share) for method, share in shares.items()]
    y = figures.axis("Share of the seeds", ticksuffix="%", range=[-2, 102], dtick=25)
    return figures.figure("Seeds in which White has learnt to win every game", lines, _moves_axis(contest), y)


def _mean_scores(contest: Contest, outcomes: _Trials) -> figures.Figure:
    marks, bands, lines = contest.marks, [], []
    for method, trials in outcomes.items():
        curves = np.array([trial.scores for trial in trials])
        low, high = middle_half(curves)
        bands.append(figures.band(METHODS[method].label, marks, low, high, f"learner-{LOOKS[method][0]}"))
        lines.append(_line(method, marks, curves.mean(axis=0)))
    y = figures.axis("Mean and middle half", ticksuffix="%")
    return figures.figure("Score against the weighted-piece player", bands + lines, _moves_axis(contest), y)


def _line(method: str, marks: list[int], values: np.typing.ArrayLike) -> figures.Part:
    colour, dash = LOOKS[method]
    return figures.line(METHODS[method].label, marks, values, f"learner-{colour}", dash)


def _moves_axis(contest: Contest) -> figures.Part:
    if contest.size == 4:
        ticks = [digit * 10**power for power in range(2, 7) for digit in (1, 3)]
        return figures.axis("Moves of self-play (log scale)", "log", tickvals=ticks, tickformat="~s", hoverformat=",d")
    return figures.axis("Moves of self-play", tickformat="~s", hoverformat=",d", range=[0, contest.moves])
