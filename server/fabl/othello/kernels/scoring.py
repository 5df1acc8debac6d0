"""How well an agent plays. Nothing here learns."""

import numpy as np
from numpy.typing import NDArray

from fabl.chance import draw
from fabl.othello.kernels import entry_point, table
from fabl.othello.kernels.bits import count, happens, lowest, pick, without_lowest
from fabl.othello.kernels.rules import LONGEST_GAME, Records, outcome, play
from fabl.othello.kernels.store import Store, near_best, rate
from fabl.runtime.compiling import jitable


@jitable
def walk_lines(store: Store, nodes: Records, chances: NDArray[np.float64], stop_at_failure: bool) -> float:
    """The chance that a table's greedy White fails to beat a random Black, over every line and tie-break."""
    failure, depth = 0.0, 1
    nodes[1], chances[1] = nodes[0], 1 / count(nodes[0]["legal"])
    while depth:
        node, child = nodes[depth], nodes[depth + 1]
        if not node["legal"]:
            depth -= 1
            continue
        play(node, lowest(node["legal"]), child)
        node["legal"] = without_lowest(node["legal"])
        if child["legal"]:
            if not child["black"]:
                table.rate(store.table, child, store.values, store.tries)
                child["legal"] = near_best(store.values, child["legal"], 0.0)
            depth += 1
            chances[depth] = chances[depth - 1] / count(child["legal"])
        elif outcome(child, False) <= 0:
            failure += chances[depth]
            if stop_at_failure:
                break
    return failure


@entry_point
def failure_chance(store: Store, nodes: Records, chances: NDArray[np.float64]) -> float:
    return walk_lines(store, nodes, chances, False)


@entry_point
def play_match(
    players: tuple[Store, Store], epsilons: tuple[float, float], nodes: Records, games: int, key: int
) -> int:
    """The first player's wins less its losses. It is Black in the even games."""
    balance = 0
    for game in range(games):
        nodes[1] = nodes[0]
        node, plays_black, index = nodes[1], game % 2 == 0, game * LONGEST_GAME
        while node["legal"]:
            mover = 0 if node["black"] == plays_black else 1
            random, moves = draw(key, index), node["legal"]
            if not happens(epsilons[mover], random):
                rate(players[mover], node)
                moves = near_best(players[mover].values, moves, 0.0)
            play(node, pick(moves, random), node)
            index += 1
        balance += outcome(node, plays_black)
    return balance
