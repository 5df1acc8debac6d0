"""The same training over many seeds, on every core."""

import copy
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Self

from pydantic import Field, model_validator

from fabl.chance import MAX_SEED
from fabl.errors import InputError, Model
from fabl.experiments.rounds import in_rounds
from fabl.othello.agent import OthelloAgent
from fabl.othello.opponents import SCORING_GAMES, score_vs_heuristic, score_vs_random, white_win_chance
from fabl.othello.settings import Settings
from fabl.othello.trainer import Trainer
from fabl.runtime.job import Job
from fabl.runtime.slices import SliceSize

USUAL_MOVES = {4: 200_000, 6: 5_000_000, 8: 5_000_000}
QUICK_SCORING_GAMES = 400
"""Against each opponent, where a page waits for the score."""

_MOST_MOVES_A_SLICE = 1 << 16
_ENDLESS = 2**62


class TrainingPlan(Model):
    """Each trial trains for so many moves, or for so many seconds of its own thread's CPU time."""

    moves: int | None = Field(None, ge=0, le=10**10)
    seconds: float | None = Field(None, gt=0, le=86_400)
    trials: int = Field(1, ge=1, le=10_000)
    seed: int = Field(0, ge=0, le=MAX_SEED)
    games: int = Field(SCORING_GAMES, ge=2, le=20_000)
    """Against each opponent, for the scores."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.moves is None) == (self.seconds is None):
            raise InputError("Give a budget in moves or in seconds, but not both.")
        return self

    @property
    def seeds(self) -> range:
        return range(self.seed, self.seed + self.trials)


@dataclass(frozen=True)
class TrainingResult:
    seed: int
    moves: int
    games: int
    returns: int
    seconds: float
    games_per_second: float | None
    table_full: bool
    measures: dict[str, float | None]


def measure(trainer: Trainer, games: int = SCORING_GAMES, seed: int = 0) -> dict[str, float | None]:
    """A point of the learning curves. It does not disturb the training."""
    agent = trainer.agent
    if agent.size == 4:
        return {
            "moves_to_win": trainer.moves_to_win,
            "charged_moves_to_win": trainer.charged_moves_to_win,
            "white_win_chance": white_win_chance(agent),
        }
    return {
        "score_vs_random": score_vs_random(agent, games, seed),
        "score_vs_heuristic": score_vs_heuristic(agent, games, seed),
    }


def warm_up(settings: Settings) -> None:
    """Compiles, or loads from the cache, the kernels that training and measuring with these settings need."""
    trainer = Trainer(settings)
    trainer.run(3000)
    measure(trainer, games=2)


def run_in_slices(trainer: Trainer, until: int) -> Iterator[None]:
    """Trains until the agent has made so many moves, and yields about every 10 ms."""
    size = SliceSize(_MOST_MOVES_A_SLICE)
    while trainer.moves < until:
        moves, began = min(size.steps, until - trainer.moves), time.perf_counter()
        trainer.run(moves)
        size.adapt(moves, time.perf_counter() - began)
        yield


def run_trials(
    settings: Settings,
    plan: TrainingPlan,
    job: Job,
    start: OthelloAgent | None = None,
    progress: Callable[[float], None] = lambda _trials_done: None,
) -> tuple[list[TrainingResult], OthelloAgent]:
    """Returns the trials and the first one's agent. Each begins from a copy of `start`, if that is given.

    A trial can take minutes, so `progress` also counts the part that is done of each one under way.
    """
    shares: dict[int, float] = dict.fromkeys(plan.seeds, 0)
    kept: list[OthelloAgent] = []
    unknown = _forgotten_measures(start)

    def trial(settings: Settings, seed: int) -> TrainingResult:
        trainer = Trainer(settings, seed, copy.deepcopy(start))
        trainer.run(0)
        moves_before, games_before, began = trainer.moves, trainer.games, time.thread_time()
        moves = _ENDLESS if plan.moves is None else plan.moves
        for _ in run_in_slices(trainer, moves_before + moves):
            job.pause()
            seconds = time.thread_time() - began
            done = seconds / plan.seconds if plan.seconds else (trainer.moves - moves_before) / moves
            shares[seed] = min(1, done)
            progress(sum(shares.values()))
            if done >= 1:
                break
        # With no moves to make there was no slice, and the trial is only scored.
        shares[seed] = 1
        progress(sum(shares.values()))
        seconds, games = time.thread_time() - began, trainer.games - games_before
        if seed == plan.seed:
            kept.append(trainer.agent)
        rate, measures = games / seconds if games and seconds else None, measure(trainer, plan.games, seed)
        measures = {name: value for name, value in measures.items() if name not in unknown}
        return TrainingResult(
            seed, trainer.moves, trainer.games, trainer.returns, seconds, rate, trainer.agent.full, measures
        )

    (results,) = in_rounds(job, trial, [settings], plan.seeds)
    return results, kept[0]


def _forgotten_measures(start: OthelloAgent | None) -> set[str]:
    """An agent keeps neither what its earlier returns would have cost, nor when it first won."""
    if start is None or start.size > 4:
        return set()
    return {"charged_moves_to_win", "moves_to_win"} if white_win_chance(start) == 100 else {"charged_moves_to_win"}
