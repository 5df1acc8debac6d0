"""The four methods on an equal budget of moves, seed after seed. Only a trial's few numbers outlive it."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from fabl.errors import InputError, Model
from fabl.experiments.charts import figures
from fabl.lab.othello import limits
from fabl.lab.othello.play import SCORING_GAMES, run_in_slices
from fabl.lab.othello.verdict import compare_moves, compare_scores, median
from fabl.othello.opponents import score_vs_heuristic
from fabl.othello.settings import METHODS, Settings, check_size
from fabl.othello.trainer import Trainer
from fabl.runtime.job import Job
from fabl.wording import shown

# Each baseline, and the same learner with BackTrack.
PAIRS = (("restart", "paper"), ("restart-backward", "improved"))
# A learner colour and a dash for each. Baselines are broken lines.
LOOKS = {"restart": (0, 0), "paper": (2, 2), "restart-backward": (1, 1), "improved": (5, 2)}


class Contest(Model):
    size: int = Field(title="Board")
    moves: int = Field(ge=1000, le=limits.TRAINED_MOVES, title="Moves each")
    seeds: int = Field(ge=1)
    """Seeds 0, 1 and so on, as on the command line."""
    order: Literal["newest", "oldest"] | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        check_size(self.size)
        most = min(limits.RACE_SEEDS[self.size], limits.RACE_MOVES[self.size] // (len(METHODS) * self.moves))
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


@dataclass(frozen=True)
class Outcome:
    scores: list[float]
    """At each mark, on the larger boards."""
    moves_to_win: float
    """Infinite if White did not come to beat every line, as on any board but 4 × 4."""
    charged: float


Outcomes = dict[str, list[Outcome]]


def race(contest: Contest, job: Job) -> dict[str, object]:
    tasks = [(method, seed) for seed in range(contest.seeds) for method in METHODS]
    outcomes: Outcomes = {method: [] for method in METHODS}
    trials = job.map(lambda task: _trial(contest, *task, job), tasks)
    for done, ((method, _), outcome) in enumerate(zip(tasks, trials, strict=True), 1):
        outcomes[method].append(outcome)
        # Only whole seeds are shown, so that all methods always stand on the same ones.
        whole = done % len(METHODS) == 0
        job.report(done, len(tasks), partial(_standings, contest, outcomes) if whole else None)
    return _standings(contest, outcomes)


def _trial(contest: Contest, method: str, seed: int, job: Job) -> Outcome:
    order = contest.order if METHODS[method].backtracks else None
    trainer, scores = Trainer(Settings.of(contest.size, method, order=order), seed), []
    for mark in contest.marks if contest.size > 4 else [contest.moves]:
        for _ in run_in_slices(trainer, mark):
            job.pause()
        if contest.size > 4:
            scores.append(score_vs_heuristic(trainer.agent, SCORING_GAMES, seed))
    return Outcome(scores, trainer.moves_to_win or math.inf, trainer.charged_moves_to_win or math.inf)


def _standings(contest: Contest, outcomes: Outcomes) -> dict[str, object]:
    if contest.size == 4:
        wins = {method: [trial.moves_to_win for trial in trials] for method, trials in outcomes.items()}
        charged = {method: [trial.charged for trial in trials] for method, trials in outcomes.items()}
        rows = {method: {"moves": median(wins[method]), "charged": median(charged[method])} for method in METHODS}
        verdicts = [compare_moves(wins[base], wins[method], charged[method]) for base, method in PAIRS]
        figure = _share_won(contest, wins)
    else:
        scores = {method: [trial.scores[-1] for trial in trials] for method, trials in outcomes.items()}
        rows = {
            method: {"score": float(np.mean(ends)), "least": min(ends), "most": max(ends)}
            for method, ends in scores.items()
        }
        verdicts = [compare_scores(scores[base], scores[method]) for base, method in PAIRS]
        figure = _mean_scores(contest, outcomes)
    return {"seeds": len(outcomes["restart"]), "rows": rows, "verdicts": verdicts, "figure": figure}


def _share_won(contest: Contest, wins: dict[str, list[float]]) -> figures.Figure:
    marks = contest.marks
    shares = {method: 100 * np.less_equal.outer(moves, marks).mean(axis=0) for method, moves in wins.items()}
    lines = [_line(method, marks, share) for method, share in shares.items()]
    y = figures.axis("Share of the seeds", ticksuffix="%", range=[-2, 102], dtick=25)
    return figures.figure("Seeds in which White has learnt to win every game", lines, _moves_axis(contest), y)


def _mean_scores(contest: Contest, outcomes: Outcomes) -> figures.Figure:
    marks, bands, lines = contest.marks, [], []
    for method, trials in outcomes.items():
        curves = np.array([trial.scores for trial in trials])
        low, high = np.percentile(curves, [25, 75], axis=0)
        bands.append(figures.band(METHODS[method].label, marks, low, high, f"learner-{LOOKS[method][0]}"))
        lines.append(_line(method, marks, curves.mean(axis=0)))
    y = figures.axis("Mean, and middle half of the seeds", ticksuffix="%")
    return figures.figure("Score against the weighted-piece player", bands + lines, _moves_axis(contest), y)


def _line(method: str, marks: list[int], values: np.typing.ArrayLike) -> figures.Part:
    colour, dash = LOOKS[method]
    return figures.line(METHODS[method].label, marks, values, f"learner-{colour}", dash)


def _moves_axis(contest: Contest) -> figures.Part:
    if contest.size == 4:
        ticks = [digit * 10**power for power in range(2, 7) for digit in (1, 3)]
        return figures.axis("Moves of self-play (log scale)", "log", tickvals=ticks, tickformat="~s", hoverformat=",d")
    return figures.axis("Moves of self-play", tickformat="~s", hoverformat=",d", range=[0, contest.moves])
