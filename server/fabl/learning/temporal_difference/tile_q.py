"""Semi-gradient Q-learning with tile coding: Sutton and Barto, sections 9.5.4 and 10.1.

Each tiling covers the grid with square tiles, and pays no heed to walls. Q(s,a) is the sum of one weight from each
tiling, and an update adds α δ / tilings to each of them. So a cell that shares k tiles with s moves by α δ k / tilings.
The rule makes just that change to Q, and need not keep the weights.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fabl.learning.learner import BOOK, CHAPTER, Formula, Learner, Square, Workings
from fabl.learning.log import Log
from fabl.learning.rule import Rule, Transition
from fabl.learning.settings import ALPHA, COMMON, GAMMA
from fabl.learning.state import ActionValues, Int, IntWindow
from fabl.learning.temporal_difference import q_learning
from fabl.learning.values import ILLEGAL, best_value, capped, set_value, signed
from fabl.runtime.compiling import inlined, jitable
from fabl.settings import Setting

OWN_STEP, SHARED = range(2)


class TileQ(NamedTuple):
    q: ActionValues
    column_tilings: IntWindow
    """Room for `tilings_holding` of each column near the step."""
    last_state: Int
    """The state of the last update, plus 1. Only the page reads it."""
    cols: int
    alpha: float
    gamma: float
    tilings: int
    tile_size: int


@inlined
def learn(agent: TileQ, log: Log, step: Transition) -> None:
    q, alpha, gamma = agent.q, agent.alpha, agent.gamma
    value = q[step.state, step.action]
    next_value = 0.0 if step.terminal else best_value(q, step.next_state)
    td_error = step.reward + gamma * next_value - value
    terms = (alpha, step.reward, gamma, next_value)
    set_value(log, q, step.state, step.action, capped(value + alpha * td_error), terms, OWN_STEP)
    agent.last_state[0] = signed(step.state) + 1
    if td_error != 0.0:
        update_neighbours(agent, log, signed(step.state), signed(step.action), td_error)


@jitable
def update_neighbours(agent: TileQ, log: Log, state: int, action: int, td_error: float) -> None:
    q, cols, size, tilings = agent.q, agent.cols, agent.tile_size, float(agent.tilings)
    row, col = divmod(state, cols)
    left, right = max(0, col - size + 1), min(cols, col + size)
    for other_col in range(left, right):
        agent.column_tilings[other_col - left] = tilings_holding(agent, col, other_col)
    for other_row in range(max(0, row - size + 1), min(len(q) // cols, row + size)):
        row_tilings = tilings_holding(agent, row, other_row)
        for other_col in range(left, right):
            other = other_row * cols + other_col
            both, shared = row_tilings & agent.column_tilings[other_col - left], 0.0
            while both:
                both, shared = both & (both - 1), shared + 1.0
            if shared and other != state:
                new = capped(q[other, action] + agent.alpha * td_error * shared / tilings)
                terms = (agent.alpha, td_error, shared, tilings, float(row + 1), float(col + 1))
                set_value(log, q, other, action, new, terms, SHARED)


@inlined
def tile_start(agent: TileQ, tiling: int, place: int) -> int:
    """The first row of the tile that holds a row, and likewise for columns. The tilings are shifted evenly."""
    shift = tiling * agent.tile_size // agent.tilings
    return place - (place + shift) % agent.tile_size


@inlined
def tilings_holding(agent: TileQ, place: int, other: int) -> int:
    """A mask of the tilings in which two rows, or two columns, lie in the same tiles."""
    mask = 0
    for tiling in range(agent.tilings):
        mask |= int(0 <= other - tile_start(agent, tiling, place) < agent.tile_size) << tiling
    return mask


def tiles_of(agent: TileQ, state: int) -> list[Square]:
    row, col = divmod(state, agent.cols)
    return [(tile_start(agent, t, row), tile_start(agent, t, col), agent.tile_size) for t in range(agent.tilings)]


def last_shares(agent: TileQ, log: Log) -> NDArray[np.float64]:
    shared = np.zeros(len(agent.q))
    for top, left, size in tiles_of(agent, agent.last_state.item() - 1) if agent.last_state[0] else ():
        shared.reshape(-1, agent.cols)[max(0, top) : top + size, max(0, left) : left + size] += 1
    has_that_move = agent.q[:, log.final_action[agent.last_state.item() - 1]] != ILLEGAL
    return np.asarray(shared * has_that_move / agent.tilings)


SHARED_UPDATE = Formula(
    "Q(s,a) ← Q(s,a) + α δ k / tilings",
    "{old} + {alpha} × {td_error} × {shared} / {tilings}",
    "From a step in row {row}, column {col}, whose error δ was {td_error}. Tiles that hold both cells, k: {shared}.",
)
TILE_SETTINGS = (
    Setting(
        "tilings",
        "Tilings",
        "How many grids of tiles lie over the maze, each shifted a little.",
        3,
        kind="integer",
        least=1,
        most=8,
        restarts=True,
    ),
    Setting(
        "tile_size",
        "Tile size",
        "The cells along a tile's side. With one tiling of size 1, it is Q-learning.",
        3,
        kind="integer",
        least=1,
        most=16,
        restarts=True,
    ),
)

LEARNER = Learner(
    name="tile-q",
    label="Q-learning with tiles",
    summary="Q-learning in which nearby cells share weights, so that one update also moves its neighbours.",
    source=f"{BOOK}, sections 9.5.4 and 10.1",
    group=CHAPTER[9],
    rule=Rule(TileQ, step=learn, fast_path=False),
    settings=(ALPHA, GAMMA, *TILE_SETTINGS, *COMMON),
    formulas=(q_learning.UPDATE, SHARED_UPDATE),
    workings=Workings(
        "Tiles", "The tiles of the last update. Every cell in them that has that move shares it.", last_shares, tiles_of
    ),
)
