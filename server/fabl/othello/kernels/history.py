"""The last few games of self-play, so that their tree can be drawn after any number of steps taken at full speed."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fabl.othello.kernels.bits import count
from fabl.othello.kernels.rules import LONGEST_GAME, Records
from fabl.runtime.compiling import jitable

REMEMBERED_GAMES = 12


class History(NamedTuple):
    """A ring: game n has the slot n modulo their number."""

    squares: NDArray[np.int8]
    """[slot, depth]"""
    black: NDArray[np.bool_]
    """[slot, depth]: whether Black made the move."""
    ends: NDArray[np.int64]
    """[slot]: the number of moves, Black's discs and White's."""


def no_history() -> History:
    shape = (REMEMBERED_GAMES, LONGEST_GAME)
    return History(np.zeros(shape, np.int8), np.zeros(shape, np.bool_), np.zeros((REMEMBERED_GAMES, 3), np.int64))


@jitable
def remember(history: History, game: int, line: Records, choices: Records, moves: int) -> None:
    slot, end = game % REMEMBERED_GAMES, line[moves]
    for depth in range(moves):
        history.squares[slot, depth], history.black[slot, depth] = choices[depth]["square"], line[depth]["black"]
    history.ends[slot, 0] = moves
    history.ends[slot, 1] = count(end["mine"] if end["black"] else end["theirs"])
    history.ends[slot, 2] = count(end["theirs"] if end["black"] else end["mine"])
