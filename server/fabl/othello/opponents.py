"""Fixed players, and the measures of an agent's strength. No agent ever trains against them."""

import numpy as np

from fabl.chance import stream_key
from fabl.errors import InputError
from fabl.othello.agent import SCORING, OthelloAgent
from fabl.othello.game import NAMES, Game
from fabl.othello.kernels.network import DISC_COUNTS, UNIT
from fabl.othello.kernels.scoring import failure_chance, play_match
from fabl.othello.shapes import Layout

SCORING_GAMES = 2000

# Between two fixed players, random moves make the games differ.
_NOISE = 0.1

# The standard weighted-piece counter, in hundredths, from a corner to the centre. Smaller boards take its outer part.
_PIECE_WEIGHTS = ((100, -25, 10, 5), (-25, -25, 1, 1), (10, 1, 5, 2), (5, 1, 2, 1))


def weighted_piece_player(size: int) -> OthelloAgent:
    """It makes the move that leaves it the greatest weighted count of discs: a network of single squares."""
    cells = [(row, column) for row in range(size // 2) for column in range(row + 1)]
    agent = OthelloAgent(size, Layout(shapes=tuple((NAMES[8 * row + column],) for row, column in cells), stages=1))
    # The eight images of a square on a diagonal cover four squares twice.
    weights = [_PIECE_WEIGHTS[row][column] * (1 if row == column else 2) for row, column in cells]
    agent.network.weights[0, 2 * DISC_COUNTS :] = np.outer(weights, [0, 1, -1]).ravel() * (UNIT // 1000)
    return agent


def score(
    agent: OthelloAgent,
    opponent: OthelloAgent,
    games: int,
    seed: int = 0,
    epsilons: tuple[float, float] = (_NOISE, _NOISE),
) -> float:
    """Wins and half the draws, per cent, with colours alternating. Each side moves at random with its own ε."""
    if agent.size != opponent.size or games < 1:
        raise InputError("A match needs two agents for the same board, and at least one game.")
    players, key = (agent.store(), opponent.store()), stream_key(seed, SCORING)
    return 50 * (games + play_match(players, epsilons, Game.start(agent.size).stack(), games, key)) / games


def score_vs_random(agent: OthelloAgent, games: int = SCORING_GAMES, seed: int = 0) -> float:
    return score(agent, OthelloAgent(agent.size), games, seed, epsilons=(0.0, 1.0))


def score_vs_heuristic(agent: OthelloAgent, games: int = SCORING_GAMES, seed: int = 0) -> float:
    return score(agent, weighted_piece_player(agent.size), games, seed)


def white_win_chance(agent: OthelloAgent) -> float:
    """On 4 × 4, exactly how often greedy White beats a random Black, per cent. Only at 100 does it beat every line."""
    if (agent.size, agent.learner) != (4, "table"):
        raise InputError("Only a table for 4 × 4 can be played against every line.")
    nodes = Game.start(4).stack()
    return 100 * (1 - failure_chance(agent.store(), nodes, np.zeros(len(nodes))))
