"""Exact answers: counts of the game tree, and best play."""

from collections.abc import Callable

import numpy as np

from fabl.errors import InputError
from fabl.othello.game import Game
from fabl.othello.kernels.search import best_lead, count_leaves

MOST_EMPTY_SQUARES = 12
DEEPEST_PERFT = {4: 60, 6: 14, 8: 13}

# Python sees Ctrl-C, and reports progress, only between calls of the kernel.
_PLIES_A_CALL = 8


def perft(size: int, depth: int, progress: Callable[[float], None] = lambda _share: None) -> int:
    """The leaves of the game tree at a depth. A pass is a ply, and a finished game stays a leaf."""
    start = Game.start(size)
    if not 0 <= depth <= DEEPEST_PERFT[size]:
        raise InputError(f"On {size} × {size} the depth must be from 0 to {DEEPEST_PERFT[size]}, but it is {depth}.")

    def leaves(game: Game, plies: int, done: float, share: float) -> int:
        progress(done)
        if plies <= 0 or game.turn is None:
            return 1
        if plies <= _PLIES_A_CALL or size == 4:
            nodes = game.stack()
            return count_leaves(nodes, np.full(len(nodes), plies))
        children = [game.play(move) for move in game.legal]
        share /= len(children)
        return sum(
            leaves(child, plies - (2 if child.passed else 1), done + index * share, share)
            for index, child in enumerate(children)
        )

    return leaves(start, depth, 0.0, 1.0)


def solvable(game: Game) -> bool:
    return game.size**2 - sum(game.discs) <= MOST_EMPTY_SQUARES


def solve(game: Game) -> dict[str, int]:
    """For each legal move, the mover's final lead in discs if both sides play best from there."""
    if game.turn and not solvable(game):
        raise InputError(f"The solver needs a position with at most {MOST_EMPTY_SQUARES} empty squares.")
    leads = {}
    for move in game.legal:
        nodes = game.play(move).stack()
        same_mover = nodes[0]["black"] == (game.turn == "black")
        lead = best_lead(nodes, np.zeros(len(nodes), np.int64), np.zeros(len(nodes), np.int64))
        leads[move] = lead if same_mover else -lead
    return leads
