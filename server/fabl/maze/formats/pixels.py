"""Finds the regular grid in a picture, or finds that there is none."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fabl.maze.model import MAX_SIDE

Pixels = NDArray[np.uint8]
"""[row, column, red/green/blue]"""

ALIKE = 48
"""Colours that differ by no more than this in any channel count as one."""


class Grid(NamedTuple):
    """Where the bands of rows and of columns begin and end. With thin walls, every other band is a wall."""

    across: NDArray[np.float64]
    down: NDArray[np.float64]
    thin: bool
    slack: float
    """How far, in pixels, scaling may have moved or blurred an edge."""
    evidence: float = 1.0
    """The share of the grid's lines on which the picture has an edge."""


def bounds(length: int, count: int, wall: int = 0) -> NDArray[np.float64]:
    starts = np.arange(count + 1) * (length - wall) / count
    return np.stack([starts, starts + wall], axis=1).ravel() if wall else starts


def differ(one: Pixels, other: Pixels) -> NDArray[np.bool_]:
    far = np.maximum(one, other) - np.minimum(one, other) > ALIKE
    result: NDArray[np.bool_] = far[..., 0] | far[..., 1] | far[..., 2]
    return result


def candidates(pixels: Pixels) -> Iterator[Grid]:
    """Grids of square cells that have a line at each of the picture's edges: thin walls first, then coarsest first."""
    height, width, _ = pixels.shape
    xs, ys = _edges(pixels)
    thickness = int(min(xs[0], ys[0])) if len(xs) and len(ys) else 0
    for wall in (thickness, 0) if thickness else (0,):
        for cols in range(2 if wall else 1, MAX_SIDE + 1):
            pitch = (width - wall) / cols
            # Blocks scaled by a fraction alternate in width too, but by a pixel only.
            if pitch < (max(2.5 * wall, 2 * wall + 1.5) if wall else 1):
                break
            rows = round((height - wall) / pitch)
            slack = (1.0 if pitch >= 8 and pitch % 1 else 0.0) if wall else min(1.5, pitch / 4) * (pitch >= 3)
            if not 1 <= rows <= MAX_SIDE or abs(height - wall - rows * pitch) > slack * (1 + rows / cols) + 1e-6:
                continue
            across, down = bounds(width, cols, wall), bounds(height, rows, wall)
            seen = _lines_seen(xs, across, slack) + _lines_seen(ys, down, slack)
            evidence = seen / max(len(across) + len(down) - 4, 1)
            if seen >= 0 and (not wall or (evidence > 0.7 and rows > 1)):
                yield Grid(across, down, bool(wall), slack, evidence)


def colours_in(pixels: Pixels, grid: Grid) -> Pixels | None:
    """The colour where each two bands cross, or None unless all are flat, but for blends along their edges."""
    height, width, _ = pixels.shape
    colours: Pixels = pixels[np.ix_(*(((ends[:-1] + ends[1:]) / 2).astype(int) for ends in (grid.down, grid.across)))]
    columns, top = _bands_near(width, grid.across, grid.slack), 0
    for bands, run in groupby(_bands_near(height, grid.down, grid.slack).tolist()):
        strip = pixels[top : top + len(list(run))]
        top += len(strip)
        near = colours[bands].astype(np.int16)
        least, most = near.min(axis=0)[columns.T].min(axis=0), near.max(axis=0)[columns.T].max(axis=0)
        if (strip.min(axis=0) < least - ALIKE).any() or (strip.max(axis=0) > most + ALIKE).any():
            return None
    return colours


def _edges(pixels: Pixels) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The columns and the rows at which the colour changes somewhere."""
    columns, rows = differ(pixels[0, 1:], pixels[0, :-1]), []
    for row in range(1, len(pixels)):
        if not np.array_equal(pixels[row], pixels[row - 1]):
            columns |= differ(pixels[row, 1:], pixels[row, :-1])
            rows += [row] if differ(pixels[row], pixels[row - 1]).any() else []
    return np.flatnonzero(columns) + 1, np.array(rows, np.intp)


def _lines_seen(edges: NDArray[np.intp], lines: NDArray[np.float64], slack: float) -> float:
    """How many of `lines` have an edge on them, or -inf if an edge is on none."""
    nearest = np.searchsorted((lines[:-1] + lines[1:]) / 2, edges)
    return len(np.unique(nearest)) if (np.abs(lines[nearest] - edges) <= slack + 1e-6).all() else -np.inf


def _bands_near(length: int, ends: NDArray[np.float64], slack: float) -> NDArray[np.intp]:
    """[pixel, 3]: the band that it lies in, and those within the slack on either side."""
    reach = np.arange(length)[:, None] + 0.5 + np.array([-slack, 0, slack])
    return np.asarray(np.searchsorted(ends, reach) - 1).clip(0, len(ends) - 2)
