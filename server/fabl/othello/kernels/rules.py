"""Legal moves, flips and passes."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fabl.othello.kernels import entry_point
from fabl.othello.kernels.bits import count
from fabl.runtime.compiling import inlined, jitable

Records: TypeAlias = NDArray[Any]
Record: TypeAlias = Any

LONGEST_GAME = 60

# A position on a line of play, from the side of the player to move.
NODE = np.dtype(
    [
        ("mine", np.int64),
        ("theirs", np.int64),
        ("area", np.int64),  # the squares of the board
        ("legal", np.int64),  # none once the game is over
        ("black", np.bool_),  # whether the mover is Black
    ],
    align=True,
)

# A disc on the rim cannot be flipped across it. These masks also clear the bits that a signed shift brings in.
_INNER_COLUMNS = 0x7E7E7E7E7E7E7E7E
_INNER_ROWS = 0x00FFFFFFFFFFFF00
_INNER = _INNER_COLUMNS & _INNER_ROWS
_DIRECTIONS = ((1, _INNER_COLUMNS), (8, _INNER_ROWS), (7, _INNER), (9, _INNER))


@inlined
def _runs(origins: int, flippable: int, step: int) -> tuple[int, int]:
    """The unbroken runs of flippable discs that lead up and down from the origins."""
    up, down = origins << step & flippable, origins >> step & flippable
    for _ in range(5):
        up |= up << step & flippable
        down |= down >> step & flippable
    return up, down


@jitable
def legal_moves(mine: int, theirs: int, area: int) -> int:
    ends = 0
    for step, inner in _DIRECTIONS:
        up, down = _runs(mine, theirs & inner, step)
        ends |= up << step | down >> step
    return ends & area & ~(mine | theirs)


@jitable
def flips(mine: int, theirs: int, square: int) -> int:
    flipped = 0
    for step, inner in _DIRECTIONS:
        up, down = _runs(1 << square, theirs & inner, step)
        flipped |= (up if up << step & mine else 0) | (down if down >> step & mine else 0)
    return flipped


@jitable
def play(node: Record, square: int, after: Record) -> None:
    """Writes the next position to `after`, which may be `node`. At a pass, and at the end, the mover stays."""
    flipped, area, black = flips(node["mine"], node["theirs"], square), node["area"], node["black"]
    mine, theirs = node["mine"] | flipped | 1 << square, node["theirs"] ^ flipped
    legal = legal_moves(theirs, mine, area)
    if legal:
        mine, theirs, black = theirs, mine, not black
    else:
        legal = legal_moves(mine, theirs, area)
    after["mine"], after["theirs"], after["area"], after["legal"], after["black"] = mine, theirs, area, legal, black


@inlined
def lead(node: Record) -> int:
    """The mover's discs less the other side's."""
    discs: int = count(node["mine"]) - count(node["theirs"])
    return discs


@inlined
def outcome(node: Record, black: bool) -> int:
    """1, 0 or −1 for the given side, in a finished game."""
    sign = (lead(node) > 0) - (lead(node) < 0)
    return sign if node["black"] == black else -sign


@entry_point
def play_next(nodes: Records, square: int) -> None:
    play(nodes[0], square, nodes[0])
