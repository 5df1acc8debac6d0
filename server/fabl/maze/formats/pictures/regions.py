"""Where in a picture the grid may be: cuts it along plain rows and columns, again and again."""

import heapq
from collections.abc import Iterator
from itertools import product

import numpy as np

from fabl.maze.formats.choices import Box
from fabl.maze.formats.pictures.colours import Mask, Pixels, differ, middle, spread

Run = tuple[int, int]
"""The first row or column, and the one after the last."""

_MOST_BOXES = 30
_PLAIN = (20, 72)
"""How far the colours of a plain row may differ: little, so that pale lines count, or much, to pass over noise."""


def boxes_in(pixels: Pixels, whole: Box) -> Iterator[Box]:
    """Largest first. They end well before a box could be a mere detail of a drawing that cannot be cut."""
    waiting, seen, least = [(0, whole)], [whole], area(whole) / 100
    for _ in range(_MOST_BOXES):
        if not waiting or area(box := heapq.heappop(waiting)[1]) < least:
            return
        yield box
        pieces = [piece for piece in _pieces(pixels, box) if piece != box]
        if not pieces:
            least = max(least, area(box) / 2)
        for piece in sorted(pieces, key=area):
            near = min(2, area(piece) ** 0.5 // 50)
            if all(other == box or np.abs(np.subtract(piece, other)).max() > near for other in seen):
                heapq.heappush(waiting, (-area(piece), piece))
                seen.append(piece)


def area(box: Box) -> int:
    return (box[2] - box[0]) * (box[3] - box[1])


def inside(pixels: Pixels, box: Box) -> Pixels:
    return pixels[box[1] : box[3], box[0] : box[2]]


def around(pixels: Pixels, box: Box, gap: int = 2) -> Pixels | None:
    """The colour just outside a box, or None if the picture ends there."""
    left, top, right, bottom = box
    rows = [pixels[y, left:right] for y in (top - 1 - gap, bottom + gap) if 0 <= y < pixels.shape[0]]
    cols = [pixels[top:bottom, x] for x in (left - 1 - gap, right + gap) if 0 <= x < pixels.shape[1]]
    return middle(np.concatenate(rows + cols)) if rows or cols else None


def _pieces(pixels: Pixels, box: Box) -> list[Box]:
    part = inside(pixels, box)
    pieces = [*_cut(part), *_trimmed(part, around(pixels, box))]
    return [(box[0] + cols[0], box[1] + rows[0], box[0] + cols[1], box[1] + rows[1]) for rows, cols in pieces]


def _cut(part: Pixels) -> Iterator[tuple[Run, Run]]:
    """All that is drawn, and the largest things that plain rows and columns set apart."""
    # The outermost pixels are often a blend with what lies outside.
    rim = 2 if min(part.shape[:2]) > 60 else 0
    lying, upright = part[:, rim : part.shape[1] - rim], part[rim : part.shape[0] - rim]
    row_range = np.max([np.ptp(lying[..., channel], axis=1) for channel in range(3)], axis=0)
    col_range = np.ptp(upright, axis=0).max(axis=1)
    for plain in _PLAIN:
        busy_rows, busy_cols = row_range > plain, col_range > plain
        if busy_rows.any() and busy_cols.any():
            yield _span(busy_rows), _span(busy_cols)
            # A table's cells may stand a little apart.
            for gap in (0, 6):
                yield from product(_longest(busy_rows, gap), _longest(busy_cols, gap))


def _trimmed(part: Pixels, paper: Pixels | None) -> Iterator[tuple[Run, Run]]:
    """Without a frame, which lacks the commonest colour, and without ticks, whose rows are mostly paper."""
    some_rows, some_cols = part[spread(part.shape[0], 128)], part[:, spread(part.shape[1], 128)]
    common = middle(some_rows[:, spread(part.shape[1], 64)].reshape(-1, 3))
    kept = [((~differ(some_cols, common)).mean(axis=1) > 0.15, (~differ(some_rows, common)).mean(axis=0) > 0.15)]
    if paper is not None:
        kept.append((differ(some_cols, paper).mean(axis=1) > 0.6, differ(some_rows, paper).mean(axis=0) > 0.6))
    yield from ((_span(rows), _span(cols)) for rows, cols in kept if rows.any() and cols.any())


def _span(busy: Mask) -> Run:
    return int(busy.argmax()), len(busy) - int(busy[::-1].argmax())


def _longest(busy: Mask, gap: int) -> list[Run]:
    """The longest run, and the next if it is a rival. Runs go on across gaps of up to `gap`."""
    places = np.flatnonzero(busy)
    runs = sorted(np.split(places, np.flatnonzero(np.diff(places) > gap + 1) + 1), key=len, reverse=True)
    return [(int(run[0]), int(run[-1]) + 1) for run in runs[:2] if len(run) > len(runs[0]) / 2]
