"""The last few games of self-play, so that their tree can be drawn after any number of steps taken at full speed."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fabl.othello.kernels.bits import count
from fabl.othello.kernels.rules import LONGEST_GAME, Records
from fabl.runtime.compiling import jitable

REMEMBERED_GAMES = 12

_ENDING = np.dtype([("moves", np.int64), ("black_discs", np.int64), ("white_discs", np.int64)], align=True)


class History(NamedTuple):
    """A ring: game n has the slot n modulo their number."""

    squares: NDArray[np.int8]
    """[slot, depth]"""
    black: NDArray[np.bool_]
    """[slot, depth]: whether Black made the move."""
    endings: Records
    """[slot]"""


def no_history() -> History:
    shape = (REMEMBERED_GAMES, LONGEST_GAME)
    return History(np.zeros(shape, np.int8), np.zeros(shape, np.bool_), np.zeros(REMEMBERED_GAMES, _ENDING))


@jitable
def remember(history: History, game: int, line: Records, choices: Records, moves: int) -> None:
    slot, end = game % REMEMBERED_GAMES, line[moves]
    for depth in range(moves):
        history.squares[slot, depth], history.black[slot, depth] = choices[depth]["square"], line[depth]["black"]
    ending = history.endings[slot]
    ending["moves"] = moves
    ending["black_discs"] = count(end["mine"] if end["black"] else end["theirs"])
    ending["white_discs"] = count(end["theirs"] if end["black"] else end["mine"])
