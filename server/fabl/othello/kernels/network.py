"""An n-tuple network that values the board just after a move, from the side that made it.

A tuple reads its squares as a number in base 3 (empty, mine, theirs), which picks one weight. The weights are
integers: their sum is the same in any order, so mirror images tie exactly, and on every machine alike.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fabl.othello.kernels.bits import count, lowest, without_lowest
from fabl.othello.kernels.rules import Record, flips
from fabl.runtime.compiling import inlined, jitable

UNIT = 2**22

# A stage's first weights stand for the mover's number of discs, and the next for the other side's. They are never
# trained. Self-play learns to keep few discs and seldom punishes that, so it would unlearn the risk of losing them all.
DISC_COUNTS = 65


class Network(NamedTuple):
    weights: NDArray[np.int32]
    """[stage, weight]"""
    stage: NDArray[np.uint8]
    """For each number of discs before the move."""
    first_weight: NDArray[np.uint32]
    """For each tuple. The eight images of a shape share their weights."""
    place_value: NDArray[np.uint16]
    """[square, tuple]: a power of 3, or 0 where the tuple does not hold the square."""
    before: NDArray[np.uint16]
    """Working space: what each tuple reads before a move."""
    after: NDArray[np.uint16]


@jitable
def _add(readings: NDArray[np.uint16], place_value: NDArray[np.uint16], squares: int, digit: int) -> None:
    while squares:
        places, squares = place_value[lowest(squares)], without_lowest(squares)
        for index in range(len(readings)):
            readings[index] += digit * places[index]


@inlined
def _read_board(network: Network, node: Record) -> int:
    """Fills `before`, and returns the stage of the game."""
    for index in range(len(network.before)):
        network.before[index] = 0
    _add(network.before, network.place_value, node["mine"], 1)
    _add(network.before, network.place_value, node["theirs"], 2)
    return int(network.stage[count(node["mine"] | node["theirs"])])


@inlined
def _sum_after(network: Network, weights: NDArray[np.int32], node: Record, square: int, flipped: int) -> int:
    before, after, places = network.before, network.after, network.place_value[square]
    for index in range(len(after)):
        after[index] = before[index] + places[index]
    _add(after, network.place_value, flipped, -1)
    mine, theirs = count(node["mine"] | flipped) + 1, count(node["theirs"] ^ flipped)
    total: int = weights[mine] + weights[DISC_COUNTS + theirs]
    for index in range(len(after)):
        total += weights[network.first_weight[index] + after[index]]
    return total


@inlined
def _squash(total: int) -> float:
    """Into (−1, 1). Unlike tanh, a square root rounds alike on every platform."""
    scaled = total / UNIT
    return scaled / math.sqrt(1 + scaled * scaled)


@jitable
def rate(network: Network, node: Record, values: NDArray[np.float64]) -> None:
    weights, moves = network.weights[_read_board(network, node)], node["legal"]
    while moves:
        square, moves = lowest(moves), without_lowest(moves)
        flipped = flips(node["mine"], node["theirs"], square)
        values[square] = _squash(_sum_after(network, weights, node, square, flipped))


@jitable
def learn(network: Network, node: Record, square: int, target: float, alpha: float) -> tuple[float, float]:
    """Shares α × the error among the tuples. Returns the value before, and after as if no two shared a weight."""
    weights, tuples = network.weights[_read_board(network, node)], len(network.after)
    flipped = flips(node["mine"], node["theirs"], square)
    total = _sum_after(network, weights, node, square, flipped)
    change = round(alpha * (target - _squash(total)) * UNIT / tuples)
    for index in range(tuples):
        weights[network.first_weight[index] + network.after[index]] += change
    return _squash(total), _squash(total + change * tuples)
