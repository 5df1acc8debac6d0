"""Where in a picture the grid may be: cuts it along plain rows and columns, again and again."""

import heapq
from collections.abc import Iterator

import numpy as np

from fabl.maze.formats.choices import Box
from fabl.maze.formats.pictures.colours import Mask, Pixels, differ, middle

_MOST_BOXES = 24
_PLAIN = (20, 72)
"""How far the colours of a plain row may differ: little, so that pale lines count, or much, to pass over noise."""


def boxes_in(pixels: Pixels, whole: Box) -> Iterator[Box]:
    """Largest first. They end well before a box could be a mere detail of a drawing that cannot be cut."""
    waiting, seen, least = [(0, whole)], {whole}, _area(whole) / 100
    for _ in range(_MOST_BOXES):
        if not waiting or _area(box := heapq.heappop(waiting)[1]) < least:
            return
        yield box
        pieces = {piece for piece in _pieces(pixels, box) if piece != box and _area(piece)}
        if not pieces:
            least = max(least, _area(box) / 2)
        for piece in pieces - seen:
            heapq.heappush(waiting, (-_area(piece), piece))
        seen |= pieces


def inside(pixels: Pixels, box: Box) -> Pixels:
    return pixels[box[1] : box[3], box[0] : box[2]]


def around(pixels: Pixels, box: Box, gap: int = 2) -> Pixels | None:
    """The colour just outside a box, or None if the picture ends there."""
    left, top, right, bottom = box
    rows = [pixels[y, left:right] for y in (top - 1 - gap, bottom + gap) if 0 <= y < pixels.shape[0]]
    cols = [pixels[top:bottom, x] for x in (left - 1 - gap, right + gap) if 0 <= x < pixels.shape[1]]
    return middle(np.concatenate(rows + cols)) if rows or cols else None


def _pieces(pixels: Pixels, box: Box) -> Iterator[Box]:
    left, top, _, _ = box
    part = inside(pixels, box)
    # The outermost pixels are often a blend with what lies outside.
    core = 2 if min(part.shape[:2]) > 60 else 0
    lying, upright = part[:, core : part.shape[1] - core], part[core : part.shape[0] - core]
    channels = [lying[..., channel] for channel in range(3)]
    row_range = np.max([channel.max(axis=1) - channel.min(axis=1) for channel in channels], axis=0)
    col_range = (upright.max(axis=0) - upright.min(axis=0)).max(axis=1)
    for plain in _PLAIN:
        rows, cols = _runs(row_range > plain), _runs(col_range > plain)
        if rows and cols:
            yield left + cols[0][0], top + rows[0][0], left + cols[-1][1], top + rows[-1][1]
            if len(rows) > 1 or len(cols) > 1:
                yield from ((left + x0, top + y0, left + x1, top + y1) for y0, y1 in rows[:40] for x0, x1 in cols[:40])
    # Ticks and arrows touch the grid, but leave most of their rows plain.
    if (paper := around(pixels, box)) is not None:
        drawn = differ(part, paper)
        rows, cols = _runs(drawn.mean(axis=1) > 0.5), _runs(drawn.mean(axis=0) > 0.5)
        if rows and cols:
            yield left + cols[0][0], top + rows[0][0], left + cols[-1][1], top + rows[-1][1]


def _runs(busy: Mask) -> list[list[int]]:
    runs: list[list[int]] = np.flatnonzero(np.diff(busy, prepend=False, append=False)).reshape(-1, 2).tolist()
    return runs


def _area(box: Box) -> int:
    return (box[2] - box[0]) * (box[3] - box[1])
