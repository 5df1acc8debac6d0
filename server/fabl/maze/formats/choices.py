"""What the user says about a file, where the file alone is not enough."""

from pydantic import Field

from fabl.errors import Model
from fabl.maze.model import MAX_SIDE

Place = tuple[int, int]
"""A row and a column, counted from 1."""
Box = tuple[int, int, int, int]
"""Left, top, right and bottom, in the pixels of an upright picture. The last two lie just outside the box."""


class Choices(Model):
    legend: str | None = None
    scenario: int = 1
    """Which one to read, in a file with several scenarios, mazes or sheets."""
    keep: tuple[str, ...] = Field(default=(), max_length=64)
    """The ids of parts to put back; see `Part`."""
    start: Place | None = None
    goals: tuple[Place, ...] = Field(default=(), max_length=64)
    crop: Box | None = None
    rows: int | None = Field(default=None, ge=1, le=MAX_SIDE)
    cols: int | None = Field(default=None, ge=1, le=MAX_SIDE, title="Columns")
