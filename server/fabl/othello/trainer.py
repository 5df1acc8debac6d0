"""Self-play that can stop after any move or event, and go on to the same result."""

import math
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

from fabl.chance import stream_key
from fabl.errors import InputError
from fabl.othello.agent import TRAINING, OthelloAgent
from fabl.othello.game import NAMES, Colour, Game, Result, names_of
from fabl.othello.kernels.history import REMEMBERED_GAMES, no_history
from fabl.othello.kernels.rules import LONGEST_GAME, NODE
from fabl.othello.kernels.selfplay import CHOICE, NOT_YET, STATE, Flags, Run, SelfPlayRule, advance
from fabl.othello.settings import METHODS, MOST_RETURNS, Settings

Kind: TypeAlias = Literal["restart", "move", "explore", "flag", "end", "drop", "return"]
_KINDS: tuple[Kind, ...] = get_args(Kind)

# A network's α is α₀ / (1 + moves / this). It follows the moves made, so a budget never changes what comes before it.
_ALPHA_HALVED_AT = 500_000.0
_NEVER = 2**62


@dataclass(frozen=True)
class Flag:
    line: tuple[str, ...]
    """The moves from the start to the flagged position."""
    remaining: tuple[str, ...]


@dataclass(frozen=True)
class PastGame:
    line: tuple[str, ...]
    movers: str
    """`B` or `W` for each move."""
    discs: tuple[int, int]
    """Black's and White's at the end."""


@dataclass(frozen=True)
class Event:
    kind: Kind
    line: tuple[str, ...]
    """The moves from the start to the position where it happened: for a move, the one that it was played in."""
    move: str | None = None
    """The move played, or for `flag` and `return` the one about to be."""
    others: tuple[str, ...] = ()
    """For `flag` and `return`, the moves that remain on the flag. For `drop`, those dropped from it."""
    result: Result | None = None
    """For `end`."""


class Trainer:
    """Trains a new agent, or the given one in place. It releases the GIL, and is for one thread at a time."""

    def __init__(self, settings: Settings, seed: int = 0, agent: OthelloAgent | None = None) -> None:
        size, tabular = settings.size, settings.learner == "table"
        self.settings = settings
        self.agent = agent or OthelloAgent.untrained(size, settings.learner)
        if (self.agent.size, self.agent.learner) != (size, settings.learner):
            raise InputError(
                f"The agent is a {self.agent.learner} for {self.agent.size} × {self.agent.size}, "
                f"but the settings are for a {settings.learner} on {size} × {size}."
            )
        self._rule = SelfPlayRule(
            key=stream_key(seed, TRAINING),
            alpha=settings.alpha,
            alpha_halved_at=math.inf if tabular else _ALPHA_HALVED_AT,
            gamma=settings.gamma,
            epsilon=settings.epsilon,
            trace=settings.trace,
            margin=settings.margin,
            limit=settings.limit,
            oldest_first=settings.order == "oldest",
            recheck=settings.recheck,
            backward=METHODS[settings.method].backward,
            watches_for_win=size == 4,
        )
        start = Game.start(size)
        line = start.stack()
        choices, chances = np.zeros(len(line), CHOICE), np.zeros(len(line))
        self._run = Run(np.zeros(1, STATE), line, choices, _no_flags(settings), no_history(), start.stack(), chances)
        self._store = self.agent.store()
        self._state = state = self._run.state[0]
        state["moves"], state["games"], state["won_at"] = self.agent.moves, self.agent.games, NOT_YET
        # An agent that has trained before goes on with fresh draws, and may have won already.
        state["draws"], state["changed"] = 2 * self.agent.moves, True

    @property
    def moves(self) -> int:
        """Discs placed in all the agent's training. Going back to a flag is free."""
        return self.agent.moves

    @property
    def charged_moves(self) -> int:
        """The same if each of this trainer's returns had to replay the way from the start to its flag."""
        return self.moves + int(self._state["retraced"])

    @property
    def games(self) -> int:
        """Lines played to their end, whether from the start or from a flag."""
        return self.agent.games

    @property
    def steps(self) -> int:
        """This trainer's events so far."""
        return int(self._state["steps"])

    @property
    def returns(self) -> int:
        return int(self._state["returns"])

    @property
    def moves_to_win(self) -> int | None:
        """On 4 × 4, the moves since when greedy White has beaten every Black line, judged at each game's end."""
        return None if self._state["won_at"] == NOT_YET else int(self._state["won_at"])

    @property
    def charged_moves_to_win(self) -> int | None:
        """The same if each return had to replay the way from the start to its flag."""
        return self.moves_to_win and self.moves_to_win + int(self._state["retraced_at_win"])

    @property
    def line(self) -> tuple[str, ...]:
        return _names(self._run.choices["square"][: self._state["depth"]])

    @property
    def movers(self) -> str:
        """`B` or `W` for each move of the line."""
        return _movers(self._run.line["black"][: self._state["depth"]])

    @property
    def game(self) -> Game:
        return self.game_at(int(self._state["depth"]))

    def game_at(self, depth: int) -> Game:
        """The position after so many moves of the line."""
        node, before = self._run.line[depth], self._run.line[depth - 1]
        moves_again = depth and node["legal"] and node["black"] == before["black"]
        other: Colour = "white" if node["black"] else "black"
        return Game(self.settings.size, self.line[:depth], other if moves_again else None, node.item())

    @property
    def recent_games(self) -> list[PastGame]:
        """The last few, oldest first."""
        history = self._run.history
        slots = [(self.games + index) % REMEMBERED_GAMES for index in range(REMEMBERED_GAMES)]
        return [
            PastGame(_names(history.squares[slot, :depth]), _movers(history.black[slot, :depth]), (black, white))
            for slot in slots
            for depth, black, white in [history.endings[slot].item()]
            if depth
        ]

    @property
    def flag_count(self) -> int:
        return int(self._state["end_flag"] - self._state["first_flag"])

    @property
    def flags(self) -> list[Flag]:
        """Oldest first."""
        return [self.flag(index) for index in range(self.flag_count)]

    def flag(self, index: int) -> Flag:
        flag = self._state["first_flag"] + index
        return Flag(self._way_to(flag), names_of(int(self._run.flags.remaining[flag])))

    def run(self, moves: int) -> None:
        """Makes exactly so many more moves. With 0 it only compiles, if that is still to do."""
        until = self.moves + moves
        self._advance(self.moves)
        while self.moves < until:
            self._advance(until)

    def skip(self, steps: int, most_moves: int = _NEVER) -> None:
        """As so many calls of `step`, but it stops once `moves` reaches `most_moves`."""
        until = self.steps + steps
        self._advance(most_moves, until)
        while self.steps < until and self.moves < most_moves:
            self._advance(most_moves, until)

    def step(self) -> Event:
        self.skip(1)
        return self.event

    @property
    def event(self) -> Event:
        """The last step. Before the first, it is a restart."""
        kind, line, others = _KINDS[self._state["event"]], self.line, names_of(int(self._state["squares"]))
        match kind:
            case "move" | "explore":
                return Event(kind, line[:-1], line[-1])
            case "flag" | "return":
                return Event(kind, line, NAMES[self._run.choices[len(line)]["square"]], others)
            case "drop":
                return Event(kind, self._way_to(self._state["flag"]), others=others)
            case "end":
                return Event(kind, line, result=self.game.result)
        return Event(kind, line)

    def _advance(self, until: int, until_steps: int = _NEVER) -> None:
        agent = self.agent
        if agent.learner == "table":
            # A kernel cannot grow the table. A move adds one entry at most, so stop before it could fill up.
            if 2 * agent.table.used[0] > len(agent.table.slots):
                agent.set_entries(agent.entries())
                self._store = agent.store()
            until = min(until, self.moves + len(agent.table.slots) // 4)
        advance(self._run, self._store, self._rule, until, until_steps)
        agent.moves, agent.games = int(self._state["moves"]), int(self._state["games"])

    def _way_to(self, flag: int) -> tuple[str, ...]:
        flags = self._run.flags
        return _names(flags.squares[flag, : flags.depth[flag]])


def _names(squares: NDArray[Any]) -> tuple[str, ...]:
    return tuple(NAMES[square] for square in squares.tolist())


def _movers(black: NDArray[Any]) -> str:
    return "".join("WB"[is_black] for is_black in black.tolist())


def _no_flags(settings: Settings) -> Flags:
    # Newest first, every flag is on the current line. Oldest first, each line before the limit may add its own.
    room = min(MOST_RETURNS, LONGEST_GAME * (settings.limit if settings.order == "oldest" else 1))
    return Flags(
        nodes=np.zeros(room, NODE),
        remaining=np.zeros(room, np.int64),
        depth=np.zeros(room, np.int64),
        squares=np.zeros((room, LONGEST_GAME), np.int8),
        explored=np.zeros((room, LONGEST_GAME), np.bool_),
    )
