"""The same training over many seeds, on every core."""

import copy
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from pydantic import Field, model_validator

from fabl.chance import MAX_SEED
from fabl.errors import InputError, Model
from fabl.othello.agent import Agent
from fabl.othello.opponents import SCORING_GAMES, score_vs_heuristic, score_vs_random, white_win_chance
from fabl.othello.settings import Settings
from fabl.othello.trainer import Trainer
from fabl.runtime.parallel import map_in_threads

USUAL_MOVES = {4: 200_000, 6: 5_000_000, 8: 5_000_000}

# About 10 ms of the slowest learner.
_MOVES_A_SLICE = 5000


class Plan(Model):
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


@dataclass(frozen=True)
class Trial:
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


def run_trials(
    settings: Settings,
    plan: Plan,
    start: Agent | None = None,
    progress: Callable[[float], None] = lambda _trials_done: None,
    workers: int | None = None,
) -> tuple[list[Trial], Agent]:
    """Returns the trials and the first one's agent. Each begins from a copy of `start`, if that is given."""
    cancelled, shares = threading.Event(), [0.0] * plan.trials
    kept: list[Agent] = []

    def run_one(index: int) -> Trial:
        seed = plan.seed + index
        trainer = Trainer(settings, seed, copy.deepcopy(start))
        trainer.run(0)
        moves_before, games_before, began = trainer.moves, trainer.games, time.thread_time()
        while shares[index] < 1 and not cancelled.is_set():
            if plan.seconds:
                trainer.run(_MOVES_A_SLICE)
                shares[index] = min(1, (time.thread_time() - began) / plan.seconds)
            elif plan.moves:
                trainer.run(min(_MOVES_A_SLICE, moves_before + plan.moves - trainer.moves))
                shares[index] = (trainer.moves - moves_before) / plan.moves
            else:
                shares[index] = 1
            progress(sum(shares))
        seconds, games = time.thread_time() - began, trainer.games - games_before
        if index == 0:
            kept.append(trainer.agent)
        measures = {} if cancelled.is_set() else measure(trainer, plan.games, seed)
        rate = games / seconds if games and seconds else None
        return Trial(seed, trainer.moves, trainer.games, trainer.returns, seconds, rate, trainer.agent.full, measures)

    try:
        return list(map_in_threads(run_one, range(plan.trials), workers)), kept[0]
    finally:
        cancelled.set()
