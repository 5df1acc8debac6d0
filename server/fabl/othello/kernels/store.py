"""One interface to the two ways to keep Q, so that one loop serves both."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fabl.othello.kernels import entry_point, network, table
from fabl.othello.kernels.bits import lowest, without_lowest
from fabl.othello.kernels.rules import Record, Records
from fabl.runtime.compiling import inlined


class Store(NamedTuple):
    """Either the table or the network is empty."""

    table: table.ValueTable
    network: network.Network
    values: NDArray[np.float64]
    """By square, for the legal moves of the position last rated."""
    tries: NDArray[np.int64]
    """Likewise. A network counts no tries."""


@inlined
def best_value(values: NDArray[np.float64], moves: int) -> float:
    best = -np.inf
    while moves:
        best, moves = max(best, values[lowest(moves)]), without_lowest(moves)
    return best


@inlined
def near_best(values: NDArray[np.float64], moves: int, margin: float) -> int:
    """Those of the moves that are within the margin of the best of them."""
    least, found = best_value(values, moves) - margin, 0
    while moves:
        square, moves = lowest(moves), without_lowest(moves)
        found |= (values[square] >= least) << square
    return found


@inlined
def least_tried(tries: NDArray[np.int64], moves: int) -> int:
    fewest = found = 0
    while moves:
        square, moves = lowest(moves), without_lowest(moves)
        if not found or tries[square] < fewest:
            fewest, found = tries[square], 0
        found |= (tries[square] == fewest) << square
    return found


@inlined
def rate(store: Store, node: Record) -> None:
    if len(store.table.slots):
        table.rate(store.table, node, store.values, store.tries)
    else:
        network.rate(store.network, node, store.values)


@inlined
def learn(store: Store, node: Record, square: int, target: float, alpha: float) -> tuple[float, float]:
    if len(store.table.slots):
        return table.learn(store.table, node, square, target, alpha)
    return network.learn(store.network, node, square, target, alpha)


@entry_point
def rate_first(store: Store, nodes: Records) -> None:
    rate(store, nodes[0])
