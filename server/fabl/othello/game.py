"""A game of Othello for people to read and play: squares have names such as d3, with a1 at the top left."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from fabl.errors import InputError
from fabl.othello.kernels.rules import LONGEST_GAME, NODE, Records, play_next
from fabl.othello.settings import check_size

Colour: TypeAlias = Literal["black", "white"]
Result: TypeAlias = Literal["black", "white", "draw"]

NAMES = tuple(f"{column}{row}" for row in range(1, 9) for column in "abcdefgh")
SQUARES = {name: square for square, name in enumerate(NAMES)}


def names_of(squares: int) -> tuple[str, ...]:
    return tuple(name for square, name in enumerate(NAMES) if squares >> square & 1)


def _squares_at(cells: Iterable[tuple[int, int]]) -> int:
    return int(np.uint64(sum(1 << 8 * row + column for row, column in cells)).astype(np.int64))


@dataclass(frozen=True)
class Game:
    """A position and the moves that led to it. Passes are forced, so they are made for you and are not moves."""

    size: int
    moves: tuple[str, ...]
    passed: Colour | None
    """The side that has just had to pass."""
    _node: tuple[int, int, int, int, bool]

    @classmethod
    def start(cls, size: int, moves: Iterable[str] = ()) -> "Game":
        check_size(size)
        low, high = size // 2 - 1, size // 2
        black, white = _squares_at([(low, high), (high, low)]), _squares_at([(low, low), (high, high)])
        legal = _squares_at([(low - 1, low), (low, low - 1), (high, high + 1), (high + 1, high)])
        area = _squares_at((row, column) for row in range(size) for column in range(size))
        game = cls(size, (), None, (black, white, area, legal, True))
        for move in moves:
            game = game.play(move)
        return game

    def play(self, move: str) -> "Game":
        move = move.strip().lower()
        if self.turn is None:
            raise InputError(f"The game is over, so {move[:8]!r} cannot be played.")
        if move not in self.legal:
            raise InputError(f"{self.turn.title()} cannot play {move[:8]!r}, only {', '.join(self.legal)}.")
        nodes = np.array([self._node], NODE)
        play_next(nodes, SQUARES[move])
        moves_again = nodes[0]["legal"] and nodes[0]["black"] == (self.turn == "black")
        other: Colour = "white" if self.turn == "black" else "black"
        return Game(self.size, (*self.moves, move), other if moves_again else None, nodes[0].item())

    def undo(self, moves: int = 1) -> "Game":
        return Game.start(self.size, self.moves[: max(0, len(self.moves) - moves)])

    @property
    def turn(self) -> Colour | None:
        """None once the game is over."""
        *_, legal, black = self._node
        return ("black" if black else "white") if legal else None

    @property
    def legal(self) -> tuple[str, ...]:
        return names_of(self._node[3])

    @property
    def rows(self) -> tuple[str, ...]:
        """From the top: `B`, `W` or `.` for each square."""
        black, white = self._black_and_white()
        cells = "".join(".BW"[(black >> square & 1) + 2 * (white >> square & 1)] for square in range(64))
        return tuple(cells[8 * row : 8 * row + self.size] for row in range(self.size))

    @property
    def discs(self) -> tuple[int, int]:
        """Black's and White's."""
        black, white = self._black_and_white()
        return (black % 2**64).bit_count(), (white % 2**64).bit_count()

    @property
    def result(self) -> Result | None:
        """None until the game is over."""
        black, white = self.discs
        return None if self.turn else "draw" if black == white else "black" if black > white else "white"

    def stack(self) -> Records:
        """For the kernels: this position, with room for a search below it."""
        nodes = np.zeros(LONGEST_GAME + 2, NODE)
        nodes[0] = self._node
        return nodes

    def _black_and_white(self) -> tuple[int, int]:
        mine, theirs, *_, black = self._node
        return (mine, theirs) if black else (theirs, mine)
