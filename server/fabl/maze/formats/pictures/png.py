"""Our own pictures, which state their grid, since an open room shows none."""

import re
import struct
import zlib

import numpy as np
from numpy.typing import NDArray

from fabl.errors import InputError
from fabl.maze.drawing import has_thin_walls, inner_walls
from fabl.maze.formats.pictures.colours import Pixels, differ
from fabl.maze.formats.pictures.sampling import Sample
from fabl.maze.formats.reading import MEANINGS
from fabl.maze.model import MAX_SIDE, Maze
from fabl.wording import too_new

VERSION = 1
COLOURS = {
    "wall": "#000000",
    "open": "#ffffff",
    "start": "#0072b2",
    "goal": "#009e73",
    "hole": "#cc79a7",
    "cliff": "#d55e00",
}
"""What we write. A picture that uses these colours needs no legend."""

_BITS, _USES_PALETTE = 4, 3
# The version, rows, columns and width of the walls.
_HINT = re.compile(r"(\d{1,9}) ([1-9]\d{0,2}) ([1-9]\d{0,2}) (\d{1,2})")


def write(maze: Maze) -> bytes:
    pitch = min(32, max(4, 2048 // max(maze.rows, maze.cols)))
    wall = max(1, pitch // 8) if has_thin_walls(maze) else 0
    inks = sum(ink * maze.where(MEANINGS[meaning]) for ink, meaning in enumerate(COLOURS))
    bands = np.reshape(inks, (maze.rows, maze.cols)).astype(np.uint8)
    if wall:
        right, below = inner_walls(maze)
        cells, bands = bands, np.zeros((2 * maze.rows + 1, 2 * maze.cols + 1), np.uint8)
        bands[1::2, 1::2], bands[1::2, 2:-1:2], bands[2:-1:2, 1::2] = cells, ~right[:, :-1], ~below[:-1]
    for axis, count in enumerate((maze.rows, maze.cols)):
        bands = bands.repeat(_band_widths(count * pitch + wall, count, wall), axis)
    height, width = bands.shape
    # A byte holds two pixels. Each row begins with a byte of 0, which says that it is not filtered.
    padded = np.pad(bands, ((0, 0), (2, width % 2)))
    chunks = {
        b"IHDR": struct.pack(">2I2B3x", width, height, _BITS, _USES_PALETTE),
        b"PLTE": bytes.fromhex("".join(COLOURS.values()).replace("#", "")),
        b"tEXt": f"FABL\0{VERSION} {maze.rows} {maze.cols} {wall}".encode(),
        b"IDAT": zlib.compress((padded[:, ::2] << _BITS | padded[:, 1::2]).tobytes()),
        b"IEND": b"",
    }
    return b"\x89PNG\r\n\x1a\n" + b"".join(_chunk(kind, body) for kind, body in chunks.items())


def stated_cells(pixels: Pixels, hint: str) -> Sample | None:
    """The cells of the grid that the picture states, if it still fits that grid."""
    if not (stated := _HINT.match(hint)):
        return None
    version, rows, cols, wall = map(int, stated.groups())
    if version > VERSION:
        raise InputError(too_new("This picture", version))
    height, width, _ = pixels.shape
    if (
        (height - wall) * cols != (width - wall) * rows
        or width - wall < cols * (wall + 1)
        or max(rows, cols) > MAX_SIDE
    ):
        return None
    heights, widths = _band_widths(height, rows, wall), _band_widths(width, cols, wall)
    bands = pixels[np.ix_(*(sizes.cumsum() - (sizes + 1) // 2 for sizes in (heights, widths)))]
    if differ(bands.repeat(heights, 0).repeat(widths, 1), pixels).any():
        return None
    no_dots = np.zeros((rows, cols), bool)
    if not wall:
        return Sample(bands, np.zeros((rows, cols + 1), bool), np.zeros((rows + 1, cols), bool), no_dots)
    walls = ~differ(bands, bands[0, 0])
    return Sample(bands[1::2, 1::2], walls[1::2, ::2], walls[::2, 1::2], no_dots)


def _chunk(kind: bytes, body: bytes) -> bytes:
    return len(body).to_bytes(4) + kind + body + zlib.crc32(kind + body).to_bytes(4)


def _band_widths(length: int, cells: int, wall: int) -> NDArray[np.intp]:
    """In pixels. With thin walls, every other band is a wall."""
    starts = (np.arange(cells + 1) * (length - wall) / cells).round().astype(np.intp)
    return np.diff(np.stack([starts, starts + wall], axis=1).ravel() if wall else starts)
