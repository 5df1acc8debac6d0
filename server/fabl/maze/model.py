"""The maze: one immutable value that files, recipes, messages and the Python API share."""

from typing import Annotated, Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import AfterValidator, Field, field_validator, model_validator

from fabl.errors import InputError, Model
from fabl.wording import shown

MAX_SIDE = 512
_MOST_CELLS_AS_TEXT = 64 * 64

OPEN, WALL, START, GOAL, HOLE, CLIFF = SYMBOLS = tuple(".#SGHC")
# A digit of `Maze.thin` is a sum of these.
THIN_RIGHT, THIN_BELOW = 1, 2

# Actions are numbered in this order everywhere.
MOVES = "URDL"
MOVE_NAMES = ("up", "right", "down", "left")

MAX_WIND = 9

LAYERS = {
    "rewards": "painted reward",
    "noise": "noisy reward",
    "wind": "wind",
    "portals": "portal",
    "policy": "painted arrow",
}
"""The fields of `Maze` that hold (cell, value) pairs, and what people call one such pair."""


def checked_moves(moves: str) -> str:
    """Moves as people type them, in either case and with spaces or commas, as letters of `MOVES`."""
    letters = "".join(moves.replace(",", " ").split()).upper()
    if unknown := [letter for letter in letters if letter not in MOVES]:
        raise InputError(f"Moves are the letters U, R, D and L, but these hold {shown(unknown[0])}.")
    return letters


def _checked_wind(wind: str) -> str:
    letters = checked_moves(wind)
    if len(set(letters)) != 1 or len(letters) > MAX_WIND:
        raise InputError(f'A wind is one letter, 1 to {MAX_WIND} times, such as "UU", but this is {shown(wind)}.')
    return letters


def _checked_arrows(arrows: str) -> str:
    if not (letters := checked_moves(arrows)):
        raise InputError('A painted arrow needs at least one move, such as "R" or "UR", but this has none.')
    return "".join(move for move in MOVES if move in letters)


def unless_used(default: object) -> Any:
    """For a field that the first release lacks. It is written only where it is used, so older labs read the rest."""
    return Field(default=default, exclude_if=lambda value: value == default)


Reward = Annotated[float, Field(ge=-1e6, le=1e6)]
Noise = Annotated[float, Field(gt=0, le=1e6)]
"""A standard deviation."""
Wind = Annotated[str, AfterValidator(_checked_wind)]
"""A move's letter for each cell that it pushes: "UU" is two cells up."""
Portal = tuple[int, Reward]
"""The cell that it leads to, and what it pays on top of the reward for entering that cell."""
PaintedMoves = Annotated[str, AfterValidator(_checked_arrows)]
"""The letters of the moves that a policy takes, with equal chances."""


class Rules(Model):
    """What a move costs and where it leads. The defaults are the FABL paper's task."""

    step_reward: Reward = 0.0
    """For a move that earns none of the rewards below."""
    goal_reward: Reward = 1.0
    hole_reward: Reward = 0.0
    cliff_reward: Reward = -100.0
    slip: float = Field(default=0.0, ge=0, le=1)
    """The chance that a move goes sideways, half of it to each side."""
    bump: bool = False
    """Whether a move into a wall is an action, which leaves the agent where it is."""
    bump_reward: Reward | None = unless_used(None)
    """For such a move, in place of the step reward."""
    endless: bool = unless_used(False)
    """Whether only the step limit ends an episode. No goal is needed, and a goal or a hole leads to the start."""

    @property
    def version(self) -> int:
        return 2 if self.endless or self.bump_reward is not None else 1


class Maze(Model):
    """A grid and its rules. Cell `row * cols + col` keeps that index across edits.

    The start or the goals may be missing, as they are in many files; `require_ends` says so.
    """

    grid: tuple[str, ...]
    """One string a row, in `SYMBOLS`."""
    thin: tuple[str, ...] = ()
    """Walls between cells: one digit a cell, shaped like `grid`, or empty if there are none."""
    rewards: tuple[tuple[int, Reward], ...] = ()
    """Painted (cell, reward) pairs. Each replaces the usual reward for entering its cell."""
    noise: tuple[tuple[int, Noise], ...] = unless_used(())
    """The reward for entering such a cell is random. Its mean is what the cell would pay without noise."""
    wind: tuple[tuple[int, Wind], ...] = unless_used(())
    """It pushes every move that leaves its cell."""
    portals: tuple[tuple[int, Portal], ...] = unless_used(())
    """Every move from such a cell goes through its portal."""
    policy: tuple[tuple[int, PaintedMoves], ...] = unless_used(())
    """Painted arrows, for the learners that predict. They alter no move."""
    rules: Rules = Rules()
    name: str = Field(default="", max_length=80)
    note: str = Field(default="", max_length=300)
    """A sentence on what the maze shows."""
    settings: dict[str, dict[str, float]] = Field(default={}, max_length=32)
    """Defaults that suit this world, by learner name or under "all"."""

    @field_validator(*LAYERS)
    @classmethod
    def _one_value_a_cell(cls, pairs: tuple[tuple[int, Any], ...]) -> tuple[tuple[int, Any], ...]:
        return tuple(sorted(dict(pairs).items()))

    @model_validator(mode="after")
    def _check(self) -> Self:
        check_size(self.rows, self.cols if self.grid else 0)
        for number, row in enumerate(self.grid, start=1):
            if len(row) != self.cols:
                raise InputError(f"Row {number} has {len(row)} cells, but row 1 has {self.cols}.")
        cells = "".join(self.grid)
        if unknown := sorted(set(cells) - set(SYMBOLS)):
            raise InputError(f"A maze is made of {' '.join(SYMBOLS)}, but this one holds {unknown[0]!r}.")
        if cells.count(START) > 1:
            raise InputError(f"A maze has one start, but this one has {cells.count(START)}.")
        if self.thin:
            shaped = len(self.thin) == self.rows and all(len(row) == self.cols for row in self.thin)
            if not shaped or set("".join(self.thin)) - set("0123"):
                raise InputError("Thin walls need one digit from 0 to 3 for each cell.")
        size = self.size
        for layer, noun in LAYERS.items():
            if any(not 0 <= cell < size for cell, _ in getattr(self, layer)):
                raise InputError(f"A {noun} lies outside the maze.")
        if any(not 0 <= exit < size for _, (exit, _) in self.portals):
            raise InputError("A portal leads outside the maze.")
        return self

    @property
    def rows(self) -> int:
        return len(self.grid)

    @property
    def cols(self) -> int:
        return len(self.grid[0])

    @property
    def size(self) -> int:
        return self.rows * self.cols

    @property
    def start(self) -> int | None:
        cell = "".join(self.grid).find(START)
        return cell if cell >= 0 else None

    @property
    def open_cells(self) -> int:
        """Cells that the agent can stand on, and goals."""
        return int(self.where(OPEN, START, GOAL).sum())

    @property
    def version(self) -> int:
        """The oldest version of our maze format that can hold it."""
        return 2 if self.noise or self.wind or self.portals or self.policy else self.rules.version

    def missing_ends(self) -> list[Literal["start", "goal"]]:
        missing: list[Literal["start", "goal"]] = ["start"] if self.start is None else []
        return missing if self.rules.endless or self.where(GOAL).any() else [*missing, "goal"]

    def where(self, *symbols: str) -> NDArray[np.bool_]:
        """For each cell, whether it holds one of `symbols`."""
        wanted = np.zeros(128, np.bool_)
        wanted[[ord(symbol) for symbol in symbols]] = True
        return wanted[_codes(self.grid)]

    def thin_walls(self) -> NDArray[np.uint8]:
        """For each cell, the sum of `THIN_RIGHT` and `THIN_BELOW` for its thin walls."""
        return _codes(self.thin) - np.uint8(ord("0")) if self.thin else np.zeros(self.size, np.uint8)

    def require_ends(self) -> int:
        """The start's cell, or an error that says which of start and goal is missing."""
        start, missing = self.start, [f"{end} ({end[0].upper()})" for end in self.missing_ends()]
        if start is None or missing:
            raise InputError(f"The maze has no {' and no '.join(missing)}. Place what is missing, then try again.")
        return start

    def _repr_html_(self) -> str:
        """Its picture in a notebook."""
        from fabl.maze.picture import maze_html

        return maze_html(self)

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        """A notebook stores this text beside the picture."""
        printer.text(repr(self) if self.size <= _MOST_CELLS_AS_TEXT else f"<Maze of {self.rows} × {self.cols} cells>")


def check_size(rows: int, cols: int) -> None:
    if rows < 1 or cols < 1:
        raise InputError("The maze has no cells.")
    if rows > MAX_SIDE or cols > MAX_SIDE:
        raise InputError(f"The maze has {rows} × {cols} cells; the limit is {MAX_SIDE} × {MAX_SIDE}.")


def _codes(rows: tuple[str, ...]) -> NDArray[np.uint8]:
    return np.frombuffer("".join(rows).encode("ascii"), np.uint8)
