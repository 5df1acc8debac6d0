"""Finds the evenly spaced lines on which a picture's edges lie, along one axis."""

from typing import NamedTuple

import numpy as np

from fabl.maze.formats.pictures.colours import Mask, Palette, Pixels, Reals, spread
from fabl.maze.model import MAX_SIDE

_BINS = 48
_FAINTEST = 10
"""The smallest step in brightness that is an edge."""


class Axis(NamedTuple):
    """Cells between evenly spaced lines. Between plain blocks, the lines have no width."""

    first: float
    """The middle of the first line."""
    pitch: float
    cells: int
    width: float = 0.0
    fit: float = 0.0
    """Up to 1, when every edge lies on a line and every line has an edge."""

    @property
    def lines(self) -> Reals:
        return self.first + self.pitch * np.arange(self.cells + 1)

    @property
    def last(self) -> float:
        return self.first + self.pitch * self.cells

    @property
    def within_border(self) -> slice:
        """The pixels between the outer lines."""
        return slice(max(int(self.first + self.width / 2), 0), max(int(self.last - self.width / 2), 0))

    def extended(self, before: int, after: int) -> "Axis":
        return self._replace(first=self.first - before * self.pitch, cells=self.cells + before + after)


class Edges(NamedTuple):
    """The straight edges that cross an axis between `begin` and `end`."""

    begin: int
    end: int
    places: Reals
    weights: Reals
    long: Mask
    """Whether it crosses nearly all of the picture, as a grid line does."""


def edges_of(part: Pixels, palette: Palette, begin: int) -> Edges:
    """The upright edges of a part of the picture. Those of coloured marks weigh little."""
    length = part.shape[1]
    rows = spread(len(part), 256)
    ink, mark = palette.split(part[rows])
    contrast = float(np.abs(palette.ink.astype(int) - palette.ground).max())
    steps = np.diff(ink, axis=1) * contrast
    marked = mark[:, 1:] | mark[:, :-1]
    if length > 40:
        # A mark's smoothed rim is too pale to be known as one.
        near = np.pad(marked, ((0, 0), (1, 1)))
        marked = marked | near[:, 2:] | near[:, :-2]
    found = []
    for rise in (steps, -steps):
        seen = rise > _FAINTEST
        profile = np.pad((seen * rise**2 * np.where(marked, 0.05, 1)).mean(axis=0), 1)
        before, here, after = profile[:-2], profile[1:-1], profile[2:]
        at = np.flatnonzero((here > before) & (here >= after) & (here > 1))
        near = np.sqrt([before[at], here[at], after[at]])
        places = begin + at + 1 + (near[2] - near[0]) / near.sum(axis=0)
        found.append((places, near.sum(axis=0) ** 2, (seen & ~marked)[:, at].mean(axis=0) > 0.7))
    places, weights, long = (np.concatenate(each) for each in zip(*found, strict=True))
    return Edges(begin, begin + length, places, weights, long)


def axes_for(edges: Edges, count: int | None = None, pitch: float | None = None) -> list[Axis]:
    """The few lattices that best explain the edges. A known count or pitch narrows the search."""
    length = edges.end - edges.begin
    if not len(edges.places):
        return []
    if count:
        least, most = max(count - 0.9, 0.7), count + 2.0
    elif pitch:
        least, most = 0.985 * length / pitch, 1.015 * length / pitch
    else:
        least, most = 1.5, min(MAX_SIDE + 1, length / 1.9, 2 * (edges.weights > edges.weights.max() / 400).sum() + 3)
    # From one try to the next, the farthest line moves by less than an edge may be off its line.
    coarse = np.geomspace(least, max(least, most), 64)
    tries = np.cumsum(np.gradient(coarse) / (0.8 * _slack(length / coarse) * coarse / length))
    pitches = length / np.interp(np.arange(tries[0], tries[-1] + 1), tries, coarse)
    folds = [_fold(edges, some) for some in np.array_split(pitches, 1 + len(pitches) * len(edges.places) // 10**6)]
    phases, shares = (np.concatenate(each, axis=1) for each in zip(*folds, strict=True))
    chance = 2 * _slack(pitches) / pitches
    axes: list[Axis] = []
    for sides in (1, 2):
        merit = shares[:sides].sum(axis=0) - sides * chance
        for rank in range(4):
            best = int(merit.argmax())
            if merit[best] < 0.1 or shares[:sides, best].sum() < 0.45:
                break
            merit[np.abs(length / pitches - length / pitches[best]) < 0.4] = 0
            axes += _refined(edges, float(pitches[best]), phases[:sides, best], count)
            if sides == 1 and rank < 2:
                # The two sides of a fine line fall into one window.
                axes += _refined(edges, float(pitches[best]), phases[0, best] + np.array([-1, 1]), count)
    axes.sort(key=lambda axis: -axis.fit)
    distinct: dict[tuple[int, int, int], Axis] = {}
    for axis in axes:
        distinct.setdefault((axis.cells, round(axis.width), round(4 * (axis.first - edges.begin) / axis.pitch)), axis)
    return [axis for axis in distinct.values() if axis.fit > 0.75 * axes[0].fit][:5]


def is_crossed(edges: Edges, axis: Axis) -> bool:
    """Whether a line that is drawn all the way across runs through the cells, and not between them."""
    places = edges.places[edges.long & (edges.places > axis.first) & (edges.places < axis.last)]
    turns = (places - axis.first) / axis.pitch
    return bool((np.abs(turns - turns.round()) * axis.pitch > axis.width / 2 + 3 + 0.05 * axis.pitch).any())


def _slack(pitch: Reals | float) -> Reals:
    """How far scaling and smoothing may move an edge from its line."""
    return np.asarray(np.minimum(0.2 * pitch, 0.8 + 0.015 * pitch))


def _fold(edges: Edges, pitches: Reals) -> tuple[Reals, Reals]:
    """[2, pitch]: the two places within a pitch at which most edges lie, and the share of the edges at each."""
    tries = np.arange(len(pitches))
    bins = ((edges.places - edges.begin) / pitches[:, None] * _BINS).astype(int) % _BINS + _BINS * tries[:, None]
    weights = np.tile(edges.weights / edges.weights.sum(), len(pitches))
    folded = np.bincount(bins.ravel(), weights, _BINS * len(pitches)).reshape(-1, _BINS)
    reach = (_slack(pitches) / pitches * _BINS).round()[:, None]
    away = np.abs(np.arange(-10, 11))
    phases, shares = [], []
    for _ in range(2):
        # The nearer edges count a little more, which centres the window on them.
        windows = np.lib.stride_tricks.sliding_window_view(np.pad(folded, ((0, 0), (10, 10)), "wrap"), 21, axis=1)
        best = np.einsum("pbw,pw->pb", windows, (away <= reach) * (1 - away / 100)).argmax(axis=1)
        taken = np.abs((np.arange(_BINS) - best[:, None] + _BINS // 2) % _BINS - _BINS // 2) <= reach
        phases.append(edges.begin + (best + 0.5) / _BINS * pitches)
        shares.append((folded * taken).sum(axis=1))
        folded = folded * ~taken
    return np.array(phases), np.array(shares)


def _refined(edges: Edges, pitch: float, phases: Reals, count: int | None) -> list[Axis]:
    """Fits the lattice by least squares. Of two sets of edges, either may be the lines' near side."""
    for _ in range(3):
        turns = (edges.places - phases[:, None]) / pitch
        misses = np.abs(turns - turns.round()) * pitch
        on = misses.min(axis=0) <= _slack(pitch) + 0.1
        side = misses.argmin(axis=0)[on]
        numbers = turns.round()[side, np.flatnonzero(on)]
        terms = np.column_stack([numbers, side[:, None] == np.arange(len(phases))])
        trust = edges.weights[on] ** 0.5
        errors = edges.places[on] - phases[side] - numbers * pitch
        change = np.linalg.lstsq(terms * trust[:, None], errors * trust)[0]
        pitch, phases = max(pitch + float(change[0]), 1.0), phases + change[1:]
    expected = max(len(phases) * ((edges.end - edges.begin) / pitch - 1), 1)
    witnessed = min(len(set(zip(numbers.tolist(), side.tolist(), strict=True))) / expected, 1)
    explained = edges.weights[on].sum() / edges.weights.sum()
    if explained < (0.5 if count else 0.7):
        return []
    fit = float(explained * witnessed**0.5)
    axes = []
    for near, far in zip(phases.tolist(), phases[::-1].tolist(), strict=True):
        width = (far - near) % pitch
        # Lines as wide as the cells are cells themselves, unless the user counts otherwise.
        if not count and abs(2 * width - pitch) < min(1 + 0.02 * pitch, pitch / 8):
            continue
        centre = near + width / 2
        first = centre + round((edges.begin - centre) / pitch) * pitch
        cells = count or round((edges.end - first) / pitch)
        if count:
            first = centre + round(((edges.begin + edges.end - count * pitch) / 2 - centre) / pitch) * pitch
        if 1 <= cells <= MAX_SIDE and (not width or (pitch >= 3.4 and pitch - width >= max(1.9, pitch / 6))):
            axes.append(Axis(first, pitch, cells, width, fit))
    return axes
