"""Training an agent, and playing against it. The page keeps the agent's file, and sends it with each request."""

import base64
from typing import Annotated, TypedDict

from pydantic import Base64Bytes, Field

from fabl.errors import InputError, Model
from fabl.experiments.othello.training import QUICK_SCORING_GAMES, measure, run_in_slices
from fabl.lab.othello import limits
from fabl.lab.othello.scene import Position, position
from fabl.othello.files import from_bytes, to_bytes
from fabl.othello.game import Colour, Game
from fabl.othello.settings import Learner, Settings
from fabl.othello.trainer import Trainer
from fabl.runtime.job import Job


class Training(Model):
    settings: limits.PageSettings | None = None
    """Without them, the defaults for the given agent."""
    agent: Base64Bytes | None = None
    """A file to go on from. With no moves, it is only checked and scored."""
    moves: int = Field(ge=0, le=limits.TRAINED_MOVES)
    seed: limits.Seed = 0


class Trained(TypedDict):
    file: str
    size: int
    learner: Learner
    moves: int
    games: int
    full: bool
    measures: dict[str, float | None]


class Turn(Model):
    agent: Base64Bytes
    moves: tuple[Annotated[str, Field(max_length=8)], ...] = Field(max_length=60)
    you: Colour
    seed: limits.Seed = 0
    """It breaks the agent's ties."""


def train(training: Training, job: Job) -> Trained:
    with job.turn():
        start = None if training.agent is None else from_bytes(training.agent)
        settings = training.settings or (start and Settings.of(start.size, learner=start.learner))
        if not settings:
            raise InputError("Training needs settings, or an agent to go on from.")
        trainer = Trainer(settings, training.seed, start)
        agent, before = trainer.agent, trainer.moves
        for _ in run_in_slices(trainer, before + training.moves):
            job.report(trainer.moves - before, training.moves)
            job.pause()
        return {
            "file": base64.b64encode(to_bytes(agent)).decode(),
            "size": agent.size,
            "learner": agent.learner,
            "moves": agent.moves,
            "games": agent.games,
            "full": agent.full,
            "measures": measure(trainer, QUICK_SCORING_GAMES, training.seed),
        }


def answer(turn: Turn) -> list[Position]:
    """The position after the given moves, and after each of the agent's, until you are to move or the game is over."""
    agent = from_bytes(turn.agent)
    games = [Game.start(agent.size, turn.moves)]
    while games[-1].turn not in (turn.you, None):
        games.append(games[-1].play(agent.choose(games[-1], turn.seed)))
    return [position(game, agent) for game in games]
