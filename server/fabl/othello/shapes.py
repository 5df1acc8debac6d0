"""Which squares an n-tuple network looks at."""

from collections.abc import Iterator
from typing import Annotated

import numpy as np
from pydantic import Field

from fabl.errors import Model
from fabl.othello.game import NAMES, SQUARES
from fabl.othello.kernels.network import DISC_COUNTS, Network

# Ten squares read as a number below 2¹⁶.
Shape = Annotated[tuple[str, ...], Field(min_length=1, max_length=10)]


class Layout(Model):
    shapes: tuple[Shape, ...] = Field(max_length=64)
    """Each is read in all eight images of the board."""
    stages: int = Field(ge=1, le=60)
    """The game is cut into so many equal parts, each with weights of its own."""

    @property
    def weights_a_stage(self) -> int:
        return 2 * DISC_COUNTS + sum(3 ** len(shape) for shape in self.shapes)

    def network(self, size: int) -> Network:
        """With every weight 0."""
        tuples = 8 * len(self.shapes)
        place_value = np.zeros((64, tuples), np.uint16)
        for index, squares in enumerate(image for shape in self.shapes for image in _images(shape, size)):
            place_value[squares, index] = 3 ** np.arange(len(squares))
        starts = np.cumsum([2 * DISC_COUNTS, *(3 ** len(shape) for shape in self.shapes)])[:-1]
        moves_made = np.clip(np.arange(65) - 4, 0, size**2 - 5)
        return Network(
            weights=np.zeros((self.stages, self.weights_a_stage), np.int32),
            stage=(moves_made * self.stages // (size**2 - 4)).astype(np.uint8),
            first_weight=np.repeat(starts, 8).astype(np.uint32),
            place_value=place_value,
            before=np.zeros(tuples, np.uint16),
            after=np.zeros(tuples, np.uint16),
        )


def _images(shape: tuple[str, ...], size: int) -> Iterator[list[int]]:
    cells = [divmod(SQUARES[name], 8) for name in shape]
    for _ in range(4):
        cells = [(column, size - 1 - row) for row, column in cells]
        yield [8 * row + column for row, column in cells]
        yield [8 * column + row for row, column in cells]


def _block(top: int, left: int, rows: int, columns: int) -> tuple[str, ...]:
    return tuple(NAMES[8 * (top + row) + left + column] for row in range(rows) for column in range(columns))


def standard_layout(size: int) -> Layout:
    """Every 2 × 3 rectangle, the edges and the long diagonals."""
    half = size // 2
    rectangles = [_block(top, left, 2, 3) for top in range(half) for left in range(half - 1)]
    diagonal = tuple(NAMES[9 * index] for index in range(size))
    return Layout(shapes=(*rectangles, _block(0, 0, 1, size), diagonal), stages=4)
