"""Positions, and a moment of self-play, as the page draws them."""

from itertools import accumulate
from typing import TypedDict

from fabl.lab.othello import limits
from fabl.othello.agent import OthelloAgent
from fabl.othello.game import Colour, Game, Result
from fabl.othello.settings import Settings
from fabl.othello.trainer import Event, Flag, PastGame, Trainer

# Of more flags than twice this, only the oldest and the newest are sent. One line never has more.
_FLAGS_AT_EACH_END = 60


class Position(TypedDict):
    moves: tuple[str, ...]
    rows: tuple[str, ...]
    discs: tuple[int, int]
    turn: Colour | None
    passed: Colour | None
    result: Result | None
    values: dict[str, float | None]
    """Q for each legal move, from the mover's side, or None for one never tried."""


class SelfPlayScene(TypedDict):
    settings: Settings
    seed: int
    finished: bool
    step: int
    moves: int
    returns: int
    games: int
    flag_count: int
    event: Event
    position: Position
    before: Position | None
    """Where the move was made, if the event is a move."""
    movers: str
    recent: list[PastGame]
    flags: list[Flag]
    rewind: list[tuple[str, ...]]
    """The boards that a return passes, while it is animated."""
    moves_to_win: int | None


def position(game: Game, agent: OthelloAgent) -> Position:
    return {
        "moves": game.moves,
        "rows": game.rows,
        "discs": game.discs,
        "turn": game.turn,
        "passed": game.passed,
        "result": game.result,
        "values": agent.values(game),
    }


def scene(trainer: Trainer, seed: int, close_up: bool) -> SelfPlayScene:
    """It depends on the trainer's state alone, so a step looks the same however it was reached."""
    event, count, games = trainer.event, trainer.flag_count, trainer.recent_games
    ends = {*range(min(count, _FLAGS_AT_EACH_END)), *range(max(0, count - _FLAGS_AT_EACH_END), count)}
    moved = event.kind in ("move", "explore")
    return {
        "settings": trainer.settings,
        "seed": seed,
        "finished": trainer.moves >= limits.WATCHED_MOVES,
        "step": trainer.steps,
        "moves": trainer.moves,
        "returns": trainer.returns,
        "games": trainer.games,
        "flag_count": count,
        "event": event,
        "position": position(trainer.game, trainer.agent),
        "before": position(trainer.game_at(len(event.line)), trainer.agent) if moved else None,
        "movers": trainer.movers,
        "recent": games,
        "flags": [trainer.flag(index) for index in sorted(ends)],
        "rewind": _rewind(trainer, event, games[-1].line) if close_up and event.kind == "return" else [],
        "moves_to_win": trainer.moves_to_win,
    }


def _rewind(trainer: Trainer, event: Event, ended: tuple[str, ...]) -> list[tuple[str, ...]]:
    """The boards from the end of the last game back to where it parts from the way to the flag."""
    shared = next(depth for depth, move in enumerate((*event.line, None)) if ended[depth] != move)
    games = accumulate(ended[shared:], Game.play, initial=trainer.game_at(shared))
    return [game.rows for game in games][::-1]
