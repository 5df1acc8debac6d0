"""Exhaustive searches. Each walks a stack of nodes from the first, and uses `legal` for the moves still to try."""

import numpy as np
from numpy.typing import NDArray

from fabl.othello.kernels import entry_point
from fabl.othello.kernels.bits import count, lowest, without_lowest
from fabl.othello.kernels.rules import Records, lead, play

_BEYOND_ANY_LEAD = 65


@entry_point
def count_leaves(nodes: Records, plies_left: NDArray[np.int64]) -> int:
    """Perft from an unfinished position, to the depth of `plies_left[0]`, which is at least 1."""
    leaves = depth = 0
    while depth >= 0:
        node, child = nodes[depth], nodes[depth + 1]
        if plies_left[depth] == 1 or not node["legal"]:
            leaves += count(node["legal"])
            depth -= 1
            continue
        play(node, lowest(node["legal"]), child)
        node["legal"] = without_lowest(node["legal"])
        plies_left[depth + 1] = plies_left[depth] - (2 if child["black"] == node["black"] else 1)
        if child["legal"] and plies_left[depth + 1]:
            depth += 1
        else:
            leaves += 1
    return leaves


@entry_point
def best_lead(nodes: Records, alpha: NDArray[np.int64], beta: NDArray[np.int64]) -> int:
    """The mover's final lead in discs when both sides play best: negamax with alpha-beta pruning."""
    depth = 0
    alpha[0], beta[0] = -_BEYOND_ANY_LEAD if nodes[0]["legal"] else lead(nodes[0]), _BEYOND_ANY_LEAD
    while True:
        node, child = nodes[depth], nodes[depth + 1]
        if node["legal"] and alpha[depth] < beta[depth]:
            play(node, lowest(node["legal"]), child)
            node["legal"] = without_lowest(node["legal"])
            if child["black"] == node["black"]:
                alpha[depth + 1], beta[depth + 1] = alpha[depth], beta[depth]
            else:
                alpha[depth + 1], beta[depth + 1] = -beta[depth], -alpha[depth]
            depth += 1
            if not child["legal"]:
                alpha[depth] = lead(child)
        elif depth:
            depth -= 1
            same_mover = nodes[depth]["black"] == node["black"]
            alpha[depth] = max(alpha[depth], alpha[depth + 1] if same_mover else -alpha[depth + 1])
        else:
            return int(alpha[0])
