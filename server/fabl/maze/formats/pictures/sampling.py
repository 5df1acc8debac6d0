"""Reads the cells and walls of a given grid from a picture, and measures how well they explain it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from fabl.maze.formats.choices import Place
from fabl.maze.formats.pictures.colours import Mask, Palette, Pixels, Places, differ, group, middle, samples_at
from fabl.maze.formats.pictures.lattice import Axis
from fabl.maze.formats.pictures.walls import beside_marks, coloured_lines, least_wall, line_strengths, walls_of

_MOST_SMALL_DOTS = 64


@dataclass
class Sample:
    colours: Pixels
    """[row, column]: the colour of the cell, or of the coloured mark in it."""
    upright: Mask
    """[row, line]: the thin walls to the left and right of cells, the border included."""
    level: Mask
    """[line, column]: those above and below."""
    dots: Mask
    """The cells with a dot in the colour of the walls."""
    ruled: bool = False
    """Whether grid lines part all the cells."""
    signs: int = 0
    """How many cells hold something else, such as a letter."""
    route: bool = False
    """Whether a line that is drawn through the cells was passed over."""
    route_on_lines: bool = False
    """Whether such a line runs along the grid's lines, as it does on a grid that is twice too fine."""
    misfit: float = 0.0
    """The share of the cells and walls that are neither one thing nor the other."""
    hiding: Sequence[Place] = ()
    """The coloured cells that are so like the walls that a wall beside them may not show."""

    @property
    def thin(self) -> bool:
        return bool(self.upright[:, 1:-1].any() or self.level[1:-1].any())

    @property
    def border(self) -> list[Mask]:
        return [self.level[0], self.upright[:, 0], self.level[-1], self.upright[:, -1]]


def misfit_of(pixels: Pixels, palette: Palette, down: Axis, across: Axis) -> float:
    """The share of the cells and broad walls whose rim is part ink and part ground, as where the grid misses a wall."""
    downs, acrosses = ([axis, *[_of_lines(axis)] * (axis.width >= max(5, axis.pitch / 5))] for axis in (down, across))
    return float(np.mean([_mixed(pixels, palette, *bands).mean() for bands in product(downs, acrosses)]))


def _of_lines(axis: Axis) -> Axis:
    """The axis whose cells are this one's lines."""
    return Axis(axis.first - axis.pitch / 2, axis.pitch, axis.cells + 1, axis.pitch - axis.width)


def _mixed(pixels: Pixels, palette: Palette, down: Axis, across: Axis) -> Mask:
    mixed = np.zeros((down.cells, across.cells), bool)
    for view, one, other, result in ((pixels, down, across, mixed), (pixels.swapaxes(0, 1), across, down, mixed.T)):
        rows, cols = _within(one, view.shape[0], 2), _within(other, view.shape[1], 64)
        ink, mark = palette.split(samples_at(view, rows, cols))
        most, least = np.where(mark, -1, ink).max(axis=(2, 3)), np.where(mark, 2, ink).min(axis=(2, 3))
        result |= (most.clip(max=1) - least.clip(0) > 0.45) & (mark.mean(axis=(2, 3)) < 0.1)
    return mixed


def sample(pixels: Pixels, palette: Palette, down: Axis, across: Axis) -> Sample:
    most = 11 if down.cells * across.cells < 10_000 else 3
    rows, cols = _within(down, pixels.shape[0], most), _within(across, pixels.shape[1], most)
    seen = samples_at(pixels, rows, cols)
    rim = np.ones(seen.shape[2:4], bool)
    rim[1:-1, 1:-1] = False
    floor = middle(seen[:, :, rim])
    if min(rim.shape) >= 3:
        # A large dot reaches the rim, but not the corners.
        corners = middle(seen[:, :, [0, 0, -1, -1], [0, -1, 0, -1]])
        floor = np.where((palette.split(floor)[1] & ~palette.split(corners)[1])[..., None], corners, floor)
    ink, mark = palette.split(floor)
    if min(down.pitch - down.width, across.pitch - across.width) < 7 and down.pitch > 1:
        # In small cells, smoothing leaves no pixel its true colour.
        floor = np.where(mark[..., None], floor, np.where(ink[..., None] > 0.5, palette.ink, palette.ground))
        unsure = float((~mark & (np.abs(ink - 0.5) < 0.15)).mean())
    else:
        unsure = 0.0
    as_drawn = pixels, palette, rows, across, floor
    turned = pixels.swapaxes(0, 1), palette, cols, down, floor.swapaxes(0, 1)
    upright, level = line_strengths(*as_drawn), line_strengths(*turned)
    if abs(down.pitch / across.pitch - 1) < 0.04:
        # Each is a share of its own lines' width, and one axis may overrate that.
        widths = [max(axis.width, 1.5) for axis in (across, down)]
        upright, level = upright * widths[0] / min(widths), level * widths[1] / min(widths)
    # Beside a coloured cell a line is measured less exactly, so only the others say what a wall is.
    coloured = mark | (palette.split(seen)[1].mean(axis=(2, 3)) > 0.45)
    lines = [
        np.where(cells[:, 1:] | cells[:, :-1], np.nan, each[:, 1:-1])
        for each, cells in ((upright, coloured), (level, coloured.T))
    ]
    inner = np.concatenate([each[~np.isnan(each)] for each in lines])
    limit, doubt = least_wall(np.sort(inner.clip(0)), lines)
    ruled = len(inner) > 3 and bool((np.abs(inner) > 0.03).mean() > 0.995)
    solid = (ink > 0.85) & ~mark
    # Whole rows or columns of blocks may be only a margin.
    blocks = solid[~solid.all(axis=1)][:, ~solid.all(axis=0)]
    of_blocks = blocks.sum() > 0.1 * blocks.size
    if of_blocks and (doubt or (inner < 0.5).all() or (np.abs(inner) > 0.03).mean() > 0.8):
        # Where the walls are blocks, lines that are faint, unclear or between nearly all the cells are grid lines.
        limit = np.inf
    if min(down.width, across.width) >= 4 and ((inner > limit) & (inner < 0.6)).any():
        # A wall fills the width of its line.
        doubt += float(((inner > limit) & (inner < 0.6)).mean())
    walls = walls_of(upright, limit), walls_of(level, limit).T
    result = Sample(floor, *walls, np.zeros(ink.shape, bool), ruled, misfit=doubt + unsure)
    if result.thin:
        result.route_on_lines = coloured_lines(*as_drawn) + coloured_lines(*turned) >= 2
    if result.thin and coloured.any():
        hiding = beside_marks(result.upright, coloured, *as_drawn) | beside_marks(result.level.T, coloured.T, *turned).T
        result.hiding = [(row + 1, col + 1) for row, col in np.argwhere(hiding).tolist()]
    if min(rim.shape) >= 3:
        beside, above = _read_marks(result, seen, rim, palette, lambda row, col: _cell(pixels, rows[row], cols[col]))
        if of_blocks:
            # Between small cells, a route that crosses a line can look like a wall on it.
            result.upright[:, 1:-1] &= ~beside
            result.level[1:-1] &= ~above
    return result


def _cell(pixels: Pixels, rows: Places, cols: Places) -> Pixels:
    return pixels[rows[0] : rows[-1] + 1, cols[0] : cols[-1] + 1]


def _within(axis: Axis, length: int, most: int) -> Places:
    """Up to `most` places in each cell, from rim to rim, clear of the blur along its sides."""
    size = axis.pitch - axis.width
    inset = min(0.38 * size, 1.6 + 0.08 * size) if size >= 3.2 else min(size / 2, 0.76)
    steps = np.linspace(inset, size - inset, min(most, int(size - 2 * inset) + 2 - (size <= 2 * inset)))
    return (axis.lines[:-1, None] + axis.width / 2 + steps).astype(np.intp).clip(0, length - 1)


def _read_marks(
    result: Sample, seen: Pixels, rim: Mask, palette: Palette, cell: Callable[[int, int], Pixels]
) -> tuple[Mask, Mask]:
    """A coloured dot gives its cell its colour. A colour that runs from cell to cell is a route, and does not.

    Gives the upright and the level lines that a route crosses.
    """
    floor = result.colours.copy()
    odd = differ(seen, floor[:, :, None, None], 64)
    _, coloured = palette.split(seen)
    filled = palette.split(floor)[1]
    # A colour that many cells have is a floor, on which a dot may lie.
    filled &= filled.mean() < 0.2
    coloured &= odd & ~filled[:, :, None, None]
    groups = np.full(odd.shape, -1)
    groups[coloured], colours = group(seen[coloured], 64, 12)
    # In a small dot, the commonest shade may be that of its dull rim.
    colours = [middle(seen[groups == number]) for number in range(len(colours))]
    height, width = rim.shape
    centre = (..., slice(height // 3, height - height // 3), slice(width // 3, width - width // 3))
    best = np.zeros(floor.shape[:2])
    routes = np.zeros(floor.shape[:2], bool)
    crossed = np.zeros_like(routes[:, 1:]), np.zeros_like(routes[1:])
    known: list[Palette] = []
    for number, colour in sorted(enumerate(colours), key=lambda each: -_vividness(each[1])):
        # A paler shade of a known colour is its smoothed rim.
        if any(not each.split(colour[None])[1][0] for each in known):
            continue
        shade = Palette(middle(floor[(groups == number).any(axis=(2, 3))]), colour)
        known.append(shade)
        amount, other = shade.split(seen)
        has = coloured & ~other & (amount > 0.4)
        beside = has[:, :-1, :, -1].any(axis=2) & has[:, 1:, :, 0].any(axis=2)
        above = has[:-1, :, -1].any(axis=2) & has[1:, :, 0].any(axis=2)
        cells = has.any(axis=(2, 3))
        if beside.sum() + above.sum() >= max(2, cells.sum() / 3):
            routes |= cells
            crossed = crossed[0] | beside, crossed[1] | above
            continue
        share = has[centre].mean(axis=(2, 3))
        # Only a filled mark counts: a red letter may as well be an S as a G.
        chosen = share > np.maximum(best, 0.7)
        for row, col in np.argwhere(cells & ~chosen & (best == 0))[:_MOST_SMALL_DOTS].tolist():
            amount, other = shade.split(cell(row, col))
            chosen[row, col] = _is_small_dot(~other & (amount > 0.5))
            share[row, col] = 0.7
        result.colours[chosen], best[chosen] = colour, share[chosen]
    plain = (best == 0) & ~routes
    result.route = bool(routes.any())
    result.dots = plain & (odd & ~coloured)[centre].all(axis=(2, 3)) & ~filled
    result.signs = int((plain & ~result.dots & ~filled & (odd[:, :, ~rim].mean(axis=2) > 0.04)).sum())
    return crossed


def _is_small_dot(has: Mask) -> bool:
    """Whether these pixels of a cell are a filled disc or square near its middle."""
    if has.sum() < 16:
        return False
    places = np.argwhere(has)
    low, high = places.min(axis=0), places.max(axis=0) + 1
    sides, centred = high - low, (np.abs((low + high) / has.shape - 1) < 0.4).all()
    return bool(centred and sides.min() > 0.6 * sides.max() and has.sum() > 0.72 * sides.prod())


def _vividness(colour: Pixels) -> int:
    return int(colour.max()) - int(colour.min())
