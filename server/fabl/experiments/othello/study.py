"""BackTrack's test on the larger boards: tune every method with the same effort, then judge on fresh seeds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from statistics import fmean
from typing import Self

import numpy as np
from pydantic import Field, model_validator

from fabl.chance import MAX_SEED, draw
from fabl.errors import InputError, Model
from fabl.experiments.othello.race import PAIRS
from fabl.experiments.othello.verdict import judge
from fabl.experiments.rounds import in_rounds
from fabl.experiments.statistics import Estimate, Paired, estimate, mean_difference
from fabl.othello.kernels.rules import LONGEST_GAME
from fabl.othello.opponents import score_vs_heuristic
from fabl.othello.settings import METHODS, SETTINGS, Settings, has_effect
from fabl.othello.trainer import Trainer
from fabl.runtime.job import Job
from fabl.settings import Value
from fabl.wording import Name, must_be

LEARNING: Mapping[str, Sequence[Value]] = {
    "alpha": (0.1, 0.15, 0.2, 0.3, 0.45, 0.6, 0.8, 1.0),
    "epsilon": (0.0, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3),
    "trace": (0.0, 0.3, 0.5, 0.7, 0.9),
}
FLAGGING: Mapping[str, Sequence[Value]] = {
    "margin": (0.005, 0.02, 0.08, 0.3),
    "limit": (1, 4, 16, 64),
    "order": ("newest", "oldest"),
}

_Tried = list[tuple[Settings, float]]

_FINALISTS = 4
_MOST_MOVES_A_SLICE = 5000


class Study(Model):
    size: int
    moves: int = Field(ge=1, le=10**10)
    candidates: int = Field(ge=2, le=18)
    """In each of three rounds. `restart` has too few settings for more."""
    tuning_trials: int = Field(ge=1, le=1000)
    trials: int = Field(ge=2, le=10_000)
    seed: int = Field(ge=0, le=MAX_SEED)
    games: int = Field(ge=2, le=20_000)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.size not in (6, 8):
            raise InputError(Name("size", "Board"), must_be("6 or 8", self.size))
        return self

    @property
    def seeds(self) -> tuple[range, range, range]:
        """For the rounds, the final and the verdict. No two share a seed."""
        final, verdict = self.seed + self.tuning_trials, self.seed + 4 * self.tuning_trials
        return range(self.seed, final), range(final, verdict), range(verdict, verdict + self.trials)


@dataclass(frozen=True)
class Tuned:
    settings: Settings
    charged: bool
    tried: _Tried
    """Each candidate, with its mean score in its round."""
    scores: list[float]
    """On the fresh seeds."""

    @property
    def score(self) -> Estimate:
        return estimate(self.scores, "mean")

    def plain(self) -> dict[str, object]:
        tried = [{"settings": settings.model_dump(), "score": score} for settings, score in self.tried]
        return {**vars(self), "settings": self.settings.model_dump(), "tried": tried, "score": self.score.plain()}


@dataclass(frozen=True)
class Finding:
    baseline: Tuned
    backtrack: Tuned
    gain: Estimate
    test: Paired

    def plain(self) -> dict[str, object]:
        return {name: part.plain() for name, part in vars(self).items()}


def run_study(study: Study, job: Job) -> list[Finding]:
    """For each of `PAIRS`, free and then charged."""
    tuner, matches = _Tuner(study, job), []
    for baseline, method in PAIRS:
        first_round = tuner.round(Settings.of(study.size, baseline), LEARNING, 0, charged=False)
        plain = tuner.tune(baseline, first_round, charged=False)
        matches += [(plain, tuner.tune(method, first_round, charged)) for charged in (False, True)]
    tests = judge([(theirs.scores, ours.scores) for theirs, ours in matches], more_is_better=True)
    return [
        Finding(theirs, ours, mean_difference(ours.scores, theirs.scores), test)
        for (theirs, ours), test in zip(matches, tests, strict=True)
    ]


def score_after(settings: Settings, seed: int, study: Study, charged: bool, job: Job) -> float:
    """If charged, the way from the start to each flag is paid from the budget too."""
    trainer = Trainer(settings, seed)
    while (left := study.moves - (trainer.charged_moves if charged else trainer.moves)) > 0:
        # With the return before it, one move can cost a whole game's.
        trainer.run(min(max(1, left // LONGEST_GAME), _MOST_MOVES_A_SLICE))
        job.pause()
    return score_vs_heuristic(trainer.agent, study.games, seed)


class _Tuner:
    def __init__(self, study: Study, job: Job) -> None:
        self._study, self._job, self._done = study, job, 0
        rounds, final, verdict = map(len, study.seeds)
        a_round = study.candidates * rounds
        self._total = len(PAIRS) * (a_round + 3 * (2 * a_round + _FINALISTS * final + verdict))

    def tune(self, method: str, first_round: _Tried, charged: bool) -> Tuned:
        """Goes on from the baseline's first round. While BackTrack tunes its flags, its baseline tunes on."""
        study = self._study
        start = Settings.of(study.size, method, **_ranked(first_round)[0].model_dump(include=set(LEARNING)))
        if METHODS[method].backtracks:
            tried = self.round(start, FLAGGING, 0, charged)
        else:
            tried = first_round + self.round(start, LEARNING, 1, charged)
        tried += self.round(_ranked(tried)[0], LEARNING, 2, charged)
        # The best of many noisy scores is partly luck, so the leaders meet again on other seeds.
        best = _ranked(self._means(_ranked(tried)[:_FINALISTS], study.seeds[1], charged))[0]
        return Tuned(best, charged, tried, self._scores([best], study.seeds[2], charged)[0])

    def round(self, start: Settings, space: Mapping[str, Sequence[Value]], batch: int, charged: bool) -> _Tried:
        """The space's combinations are shuffled and cut into batches. Tries one batch, with the rest as in `start`."""
        study, names = self._study, [name for name in space if has_effect(SETTINGS[name], start.method)]
        grid = [dict(zip(names, values, strict=True)) for values in product(*(space[name] for name in names))]
        with np.errstate(over="ignore"):
            order = sorted(range(len(grid)), key=lambda index: draw(study.seed, index))
        chosen = order[batch * study.candidates :][: study.candidates]
        return self._means([start.model_copy(update=grid[index]) for index in chosen], study.seeds[0], charged)

    def _means(self, candidates: list[Settings], seeds: range, charged: bool) -> _Tried:
        return list(zip(candidates, map(fmean, self._scores(candidates, seeds, charged)), strict=True))

    def _scores(self, candidates: list[Settings], seeds: range, charged: bool) -> list[list[float]]:
        def trial(settings: Settings, seed: int) -> float:
            return score_after(settings, seed, self._study, charged, self._job)

        scores = in_rounds(self._job, trial, candidates, seeds, done_before=self._done, total=self._total)
        self._done += len(candidates) * len(seeds)
        return scores


def _ranked(tried: _Tried) -> list[Settings]:
    return [settings for settings, _ in sorted(tried, key=lambda candidate: -candidate[1])]
