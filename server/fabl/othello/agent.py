"""What self-play learns: a value for each move, kept in a table or in an n-tuple network."""

import numpy as np

from fabl.chance import below, draw, stream_key
from fabl.errors import InputError
from fabl.othello.game import SQUARES, Game
from fabl.othello.kernels.network import DISC_COUNTS, UNIT
from fabl.othello.kernels.rules import Records
from fabl.othello.kernels.store import Store, rate_first
from fabl.othello.kernels.table import ENTRY, MOST_ENTRIES, ValueTable, fill
from fabl.othello.settings import Learner
from fabl.othello.shapes import Layout, standard_layout

# The random streams of one seed.
TRAINING, SCORING, PLAYING = range(3)

_FEWEST_SLOTS = 1024
_NO_LAYOUT = Layout(shapes=(), stages=1)


class OthelloAgent:
    """A network if it has a layout, and otherwise a table. Threads may share one that is not being trained."""

    def __init__(self, size: int, layout: Layout | None = None) -> None:
        self.size, self.layout = size, layout
        self.moves = self.games = 0
        self.network = (layout or _NO_LAYOUT).network(size)
        self.table = ValueTable(np.zeros(0 if layout else _FEWEST_SLOTS, ENTRY), np.zeros(1, np.int64))

    @classmethod
    def untrained(cls, size: int, learner: Learner) -> "OthelloAgent":
        if learner == "table":
            return cls(size)
        agent = cls(size, standard_layout(size))
        # A new network knows one thing only: a side with very few discs may lose them all.
        counts, squared = agent.network.weights[:, : 2 * DISC_COUNTS], np.arange(1, DISC_COUNTS + 1) ** 2
        counts[:, 1:DISC_COUNTS] = -(60 * UNIT // squared[:-1])
        counts[:, DISC_COUNTS:] = 20 * UNIT // squared
        # In the opening both sides have few. Taking the last one still wins.
        counts[0] //= 4
        counts[0, DISC_COUNTS] = 20 * UNIT
        return agent

    @property
    def learner(self) -> Learner:
        return "network" if self.layout else "table"

    @property
    def full(self) -> bool:
        """Whether the table has reached its cap. It then goes on learning only the moves that it holds."""
        return bool(self.table.used[0] >= MOST_ENTRIES)

    def values(self, game: Game) -> dict[str, float | None]:
        """Q for each legal move, from the mover's side. None is a move never tried, which counts as 0 in a choice."""
        if game.size != self.size:
            raise InputError(f"This agent plays on {self.size} × {self.size}, not on {game.size} × {game.size}.")
        store = self.store()
        rate_first(store, game.stack())
        # In a network, a value of exactly 0 means that none of its weights has been trained.
        seen = store.values if self.layout else store.tries
        return {move: float(store.values[SQUARES[move]]) + 0.0 if seen[SQUARES[move]] else None for move in game.legal}

    def choose(self, game: Game, seed: int = 0) -> str:
        """The best move. The seed and the move's number break ties."""
        values = {move: value or 0.0 for move, value in self.values(game).items()}
        if not values:
            raise InputError("The game is over.")
        best = [move for move, value in values.items() if value == max(values.values())]
        with np.errstate(over="ignore"):
            return best[below(draw(stream_key(seed, PLAYING), len(game.moves)), len(best))]

    def store(self) -> Store:
        """For the kernels: the agent's own values, with fresh working space."""
        network = self.network._replace(before=self.network.before.copy(), after=self.network.after.copy())
        return Store(self.table, network, np.zeros(64), np.zeros(64, np.int64))

    def entries(self) -> Records:
        entries: Records = self.table.slots[self.table.slots["tries"] > 0]
        return entries

    def set_entries(self, entries: Records) -> None:
        """Replaces the table with one that these entries fill at most half."""
        slots = max(_FEWEST_SLOTS, 1 << (2 * len(entries)).bit_length())
        self.table = ValueTable(np.zeros(slots, ENTRY), np.zeros(1, np.int64))
        fill(self.table, entries)
