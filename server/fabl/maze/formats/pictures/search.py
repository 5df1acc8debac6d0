"""Tries grids on a picture, and takes the first that explains it."""

from itertools import product
from typing import NamedTuple

import numpy as np

from fabl.maze.formats.choices import Box
from fabl.maze.formats.pictures.colours import (
    ALIKE,
    WHITE,
    Palette,
    Pixels,
    differ,
    is_darker,
    middle,
    palette_of,
)
from fabl.maze.formats.pictures.lattice import Axis, Edges, axes_for, edges_of, is_crossed
from fabl.maze.formats.pictures.patterns import (
    has_inner_border,
    has_light_border,
    has_passages,
    is_border,
    is_closed,
    is_smoothed,
    is_too_fine,
    keeps_to_every_few,
    sides_of,
    skips_in_turn,
)
from fabl.maze.formats.pictures.regions import area, around, boxes_in, inside
from fabl.maze.formats.pictures.sampling import Sample, misfit_of, sample
from fabl.maze.model import MAX_SIDE

NO_GRID = f"The lab finds no regular grid of up to {MAX_SIDE} × {MAX_SIDE} cells in the picture."
NO_BORDER = "The lab finds no border around the maze in the picture, so it cannot tell where the maze ends."
SEVERAL = "The lab finds more than one grid in the picture, and cannot tell which is the maze."


class Wanted(NamedTuple):
    """What the user has said."""

    crop: Box | None
    rows: int | None
    cols: int | None
    light_walls: bool


class Found(NamedTuple):
    down: Axis
    across: Axis
    sample: Sample

    @property
    def box(self) -> tuple[float, float, float, float]:
        x, y = self.across.width / 2, self.down.width / 2
        return self.across.first - x, self.down.first - y, self.across.last + x, self.down.last + y

    @property
    def whole_pixels(self) -> Box:
        left, top, right, bottom = (max(round(side), 0) for side in self.box)
        return left, top, right, bottom


class Region:
    """A box of the picture, which the grid may fill."""

    def __init__(self, pixels: Pixels, box: Box, wanted: Wanted) -> None:
        self.pixels, self.box, self.wanted = pixels, box, wanted
        part = inside(pixels, box)
        self.palette = palette_of(part)
        self.paper = around(pixels, box)
        self.down = edges_of(part.swapaxes(0, 1), self.palette, box[1])
        self.across = edges_of(part, self.palette, box[0])
        dark, light = self.palette if is_darker(*self.palette) else self.palette[::-1]
        self.blocks = Palette(dark, light) if wanted.light_walls else Palette(light, dark)
        """The colours of open cells and of wall cells."""
        self.best: list[Axis] = []
        """The lattices that fit the edges best, whether or not they fill the box."""

    def grids(self) -> list[tuple[Axis, Axis]]:
        """The grids that fill the box and have the wanted counts, best first."""
        _, rows, cols, _ = self.wanted
        downs, acrosses = axes_for(self.down, rows), axes_for(self.across, cols)
        self.best = downs[:1] + acrosses[:1]
        # Where one axis has few edges, the other lends its pitch.
        for axes, edges, lender, count in ((downs, self.down, acrosses, rows), (acrosses, self.across, downs, cols)):
            if lender and not count and not any(abs(axis.pitch / lender[0].pitch - 1) < 0.02 for axis in axes):
                axes += axes_for(edges, pitch=lender[0].pitch)
        downs = [axis for axis in downs if self._fills(axis, self.down, rows)]
        acrosses = [axis for axis in acrosses if self._fills(axis, self.across, cols)]
        if self.box == self.wanted.crop or self.paper is None:
            downs += [_even(self.down, rows)] if rows else []
            acrosses += [_even(self.across, cols)] if cols else []
        grids = [(down, across) for down, across in product(downs, acrosses) if _match(down, across)]
        grids = sorted(dict.fromkeys(grids), key=lambda grid: -grid[0].fit - grid[1].fit)
        height, width = self.down.end - self.down.begin, self.across.end - self.across.begin
        if max(height, width) <= MAX_SIDE and rows in (None, height) and cols in (None, width):
            grids.append((_even(self.down, height), _even(self.across, width)))
        return grids

    def read(self, down: Axis, across: Axis) -> Found:
        palette = self._palette_within(down, across) if self.box == self.wanted.crop else self.palette
        if down.width > 0.15 * down.pitch:
            # Broad lines cover more of the picture than the cells do.
            rows, cols = ((axis.lines[1:] - axis.pitch / 2).astype(int) for axis in (down, across))
            centres = self.pixels.take(rows, 0, mode="clip").take(cols, 1, mode="clip")
            ink, mark = palette.split(centres)
            if ((ink > 0.5) & ~mark).sum() > 0.5 * (~mark).sum():
                palette = Palette(palette.ink, palette.ground)
        seen = sample(self.pixels, palette, down, across)
        if seen.ruled and not seen.thin and differ(palette.ground, self.blocks.ground):
            # Lines between the walls say nothing of where the floor ends.
            seen.ruled = sample(self.pixels, self.blocks, down, across).ruled
        return Found(down, across, seen)

    def has_true_walls(self, found: Found) -> bool:
        """Broad lines may as well be the corridors between the walls, so their colour or the margin must tell."""
        down, across, seen = found
        breadth = max(down.width / down.pitch, across.width / across.pitch)
        if not seen.thin:
            # Lines that are not drawn would only hide that walls and corridors differ in width.
            return breadth < (0.25 if seen.ruled else 0.1)
        on_light = (self.blocks.split(seen.colours)[0] < 0.5).mean() > 0.5
        within = down.first > self.down.begin - 1 and across.first > self.across.begin - 1
        on_dark_paper = self.paper is not None and not differ(self.paper, self.blocks.ink)
        closed = np.concatenate(seen.border).mean() > 0.85
        return bool(on_light or (within and (breadth < 0.23 or (breadth < 0.5 and on_dark_paper and closed))))

    def is_shown(self, found: Found) -> bool:
        """Whether the picture itself shows this grid. Every finer grid explains it as well as the true one does."""
        down, across, seen = found
        if is_crossed(self.down, down) or is_crossed(self.across, across) or min(down.cells, across.cells) < 2:
            return False
        if (seen.thin or seen.dots.any() or seen.signs) and min(down.cells, across.cells) < 3:
            return False
        finer = list(map(_is_finer, (down, across), self.best)) if len(self.best) == 2 else [False]
        if (self.paper is not None and all(finer)) or (seen.thin and any(finer)):
            return False
        if seen.ruled:
            # Between grid lines, a wall that is about as broad as a cell is a cell.
            return down.width < 0.4 * down.pitch
        ink, mark = self.blocks.split(seen.colours)
        wall = (ink > 0.5) & ~mark
        used = [
            differ(seen.colours[1:], seen.colours[:-1]).any(axis=1) | seen.level[1:-1].any(axis=1),
            differ(seen.colours[:, 1:], seen.colours[:, :-1]).any(axis=0) | seen.upright[:, 1:-1].any(axis=0),
        ]
        if 1 < down.pitch < 1.9:
            return False  # a cell is one pixel, or enough of them to show its sides
        if 3 < down.pitch < 7.5 and 0 < min(down.fit, across.fit) < 0.85:
            return False
        # Thin walls among blocks that are all two cells wide are a route, in a colour like that of the blocks.
        sides_by_line = (np.diff(wall, axis=at, prepend=True, append=True).sum(axis=1 - at) for at in (0, 1))
        square, mixed = abs(down.pitch / across.pitch - 1) < 0.04, seen.thin and wall.mean() > 0.1
        if mixed and all(map(keeps_to_every_few, sides_by_line)):
            return False
        # Along an axis that is twice too fine, thick walls look like blocks.
        if mixed and not square:
            return False
        shares = [each.mean() for each in used]
        if not square and (min(shares) < 0.85 or min(down.cells, across.cells) < 4):
            return False
        if down.pitch == 1 and is_smoothed(ink, mark):
            return False
        if down.pitch < 4 and not seen.thin:
            return has_passages(~differ(seen.colours, self.blocks.ground)) or (
                max(wall.shape) <= 16 and min(shares) >= 0.5
            )
        if any(np.gcd.reduce(np.diff(np.flatnonzero(np.pad(each, 1, constant_values=True)))) > 1 for each in used):
            return False
        # Walls of one width and corridors of another are blocks too, on a grid that leaves lines unused in turn.
        if is_closed(sides_of(wall)) and all(skips_in_turn(np.asarray(each)) for each in used):
            return False
        if seen.thin and not (seen.level[1:-1].any() and seen.upright[:, 1:-1].any()):
            return False  # walls that all run one way do not show how long a cell is
        return bool(np.mean(shares) >= (0.7 if seen.thin else 0.6))

    def has_margin(self, found: Found) -> bool:
        """Whether the grid's outer cells are only a margin around a border, which a smaller box will leave out."""
        seen = found.sample
        if seen.thin and any(
            side.all() for side in sides_of(differ(seen.colours, middle(seen.colours.reshape(-1, 3))))
        ):
            return True
        if seen.ruled:
            return False
        if seen.thin:
            sides = [seen.level[1], seen.upright[:, 1], seen.level[-2], seen.upright[:, -2]]
            spokes = [seen.upright[0], seen.level[:, 0], seen.upright[-1], seen.level[:, -1]]
            lines = zip(seen.border, sides, spokes, strict=True)
            if has_inner_border(seen) or any(
                not (spoke[1:-1].any() or (out.any() and spoke.any()) or 0 < side.mean() < 0.5)
                for out, side, spoke in lines
            ):
                return True
        # The thin walls beside a maze of blocks may be the letters of a caption.
        wall = ~differ(seen.colours, self.blocks.ink)
        if min(wall.shape) >= 7 and all(side.all() for side in sides_of(wall)):
            return is_border(wall[1:-1, 1:-1])
        drawn = differ(seen.colours, self.blocks.ground)
        rows, cols = np.flatnonzero(drawn.any(axis=1)), np.flatnonzero(drawn.any(axis=0))
        if not len(rows) or (self.paper is not None and differ(self.blocks.ground, WHITE)):
            return False
        core = drawn[rows[0] : rows[-1] + 1, cols[0] : cols[-1] + 1]
        on_dark_page = self.paper is not None and not differ(self.paper, self.blocks.ink)
        if on_dark_page and np.array_equal(core, drawn[1:-1, 1:-1]):
            return False  # a ring of one cell is as likely the border of a maze with light walls
        return core.shape != drawn.shape and min(core.shape) >= 5 and is_border(core)

    def goes_on(self, found: Found) -> bool:
        """Whether walls lead on out of the grid, so that it is only a piece of the maze."""
        left, top, right, bottom = found.whole_pixels
        paper = around(self.pixels, found.whole_pixels)
        if paper is None or self.box == self.wanted.crop:
            return False
        # Grid lines may be pale.
        paper, alike = (self.blocks.ground, 14) if found.sample.ruled else (paper, ALIKE)
        reach = round(max(14, 0.7 * min(found.down.pitch, found.across.pitch)))
        upright, lying = self.pixels[:, left:right], self.pixels[top:bottom].swapaxes(0, 1)
        strips = upright[:top][::-1], upright[bottom:], lying[:left][::-1], lying[right:]
        beside = [strip[2:5] for strip in strips if len(strip) >= 5]
        floored, walled = ([differ(side, colour).mean() < 0.2 for side in beside] for colour in self.blocks)
        # A margin has one colour, so with floor on one side and wall on another, one of them is the maze's.
        if any(walled) and (not all(walled) if found.sample.ruled else any(floored) and not found.sample.thin):
            return True
        for strip, axis in zip(strips, (found.across, found.across, found.down, found.down), strict=True):
            drawn = differ(strip[:reach], paper, alike).sum(axis=0) > 0.8 * reach
            on_line = (np.arange(len(drawn)) / axis.pitch + 0.15) % 1 < 0.3 + axis.width / axis.pitch
            if (drawn & on_line).any() and drawn.mean() < 0.9:
                return True
        return False

    def bounded(self, found: Found) -> Found | None:
        """The grid with any border that a margin of the same colour hid, or None if nothing shows where it ends."""
        down, across, seen = found
        paper = around(self.pixels, self.box, int(min(2, down.pitch / 3, across.pitch / 3)))
        in_wall = paper is not None and not seen.thin and not differ(paper, self.blocks.ink)
        if (seen.ruled and not in_wall) or self.box == self.wanted.crop:
            return found
        # A blank side is floor only if the picture, or its frame, ends just where the cells do.
        blanks = [not seen.thin and side.all() for side in sides_of(~differ(seen.colours, self.blocks.ground))]
        blank = any(blanks)
        off = np.abs(np.subtract(found.box, self.box)).max()
        if blank and off > (1.5 if paper is None else 2.5):
            return None
        if paper is None:
            # A margin can happen to be a whole number of cells wide. A picture made cell by cell fits more exactly.
            whole = all(abs(axis.pitch - round(axis.pitch)) * axis.cells < 0.5 for axis in (down, across))
            return found if whole or not all(blanks) else None
        if blank and self._meets_floor() and not self._is_framed(self.blocks.ground):
            return None
        if seen.thin:
            return found if is_closed(seen.border) else None
        wall = ~differ(seen.colours, self.blocks.ink)
        if in_wall and has_light_border(~differ(seen.colours, self.blocks.ground)):
            return found  # the user is asked which colour is the wall
        if in_wall:
            top, left, bottom, right = (int((~side).sum() > max(1, len(side) / 5)) for side in sides_of(wall))
            down, across = down.extended(top, bottom), across.extended(left, right)
            if max(down.cells, across.cells) > MAX_SIDE or misfit_of(self.pixels, self.palette, down, across):
                return None
            found = self.read(down, across)
            return found if is_closed(sides_of(~differ(found.sample.colours, paper))) else None
        drawn = differ(seen.colours, paper)
        hidden = not differ(paper, self.blocks.ground, 20) and not self._is_framed(paper)
        return None if hidden and not is_closed(sides_of(drawn)) else found

    def _palette_within(self, down: Axis, across: Axis) -> Palette:
        """A loose crop takes in colours that are not the maze's, such as those of a margin or a plot's axes."""
        within = self.pixels[down.within_border, across.within_border]
        if not within.size:
            return self.palette
        palette = palette_of(within)
        ink = ~differ(within, palette.ink)
        # In an open room, only the border shows the walls' colour.
        return palette if min(ink.any(axis=0).mean(), ink.any(axis=1).mean()) > 1 / 3 else self.palette

    def _meets_floor(self) -> bool:
        """Whether the floor's colour goes on past the box, above and below it or to its left and right."""
        left, top, right, bottom = self.box
        height, width = self.pixels.shape[:2]
        papers = around(self.pixels, (0, top, width, bottom)), around(self.pixels, (left, 0, right, height))
        return any(paper is not None and not differ(paper, self.blocks.ground, 20) for paper in papers)

    def _is_framed(self, paper: Pixels) -> bool:
        """Whether a line runs all round the box, as a plot's axes do."""
        part = inside(self.pixels, self.box)
        sides = part[:3], part[-3:], part[:, :3].swapaxes(0, 1), part[:, -3:].swapaxes(0, 1)
        return all(differ(side, paper).any(axis=0).mean() > 0.95 for side in sides)

    def _fills(self, axis: Axis, edges: Edges, count: int | None) -> bool:
        inward = outward = min(0.45 * axis.pitch, 2.5 + 0.04 * axis.pitch)
        if self.box == self.wanted.crop:
            # Without a count, more than half of a cell to spare is another cell.
            inward, outward = (1 if count else 0.5) * axis.pitch, 0.5 * axis.pitch
        spare = axis.first - edges.begin, edges.end - axis.last
        return max(spare) <= axis.width / 2 + inward and -min(spare) <= axis.width / 2 + outward


def find(pixels: Pixels, wanted: Wanted) -> Found | str:
    """The grid, or the reason why none was found."""
    height, width = pixels.shape[:2]
    found = _first(pixels, wanted, wanted.crop or (0, 0, width, height))
    if isinstance(found, str) or wanted.crop:
        return found
    left, top, right, bottom = found.whole_pixels
    least = area(found.whole_pixels) / 3
    for rest in (0, 0, left, height), (right, 0, width, height), (0, 0, width, top), (0, bottom, width, height):
        if area(rest) > least and isinstance(_first(pixels, wanted, rest, least), Found):
            return SEVERAL
    return found


def _first(pixels: Pixels, wanted: Wanted, whole: Box, least: float = 0) -> Found | str:
    """The largest grid within `whole` that covers at least `least` pixels."""
    counted = bool(wanted.rows or wanted.cols)
    reason = NO_GRID
    tried: list[tuple[Region, Axis, Axis]] = []
    # Grids that the edges show plainly, though a few cells do not fit.
    flawed: list[tuple[Axis, Axis]] = []
    for box in boxes_in(pixels, whole):
        if area(box) < least:
            break
        region, fills_crop = Region(pixels, box, wanted), area(box) > area(whole) / 2
        grids = region.grids()
        if fills_crop or not wanted.crop:
            tried += [(region, *grid) for grid in grids]
        for down, across in grids:
            if misfit_of(pixels, region.palette, down, across):
                if min(down.fit, across.fit) > 0.97:
                    flawed.append((down, across))
                continue
            found = region.read(down, across)
            if is_too_fine(found.sample) or not region.has_true_walls(found):
                continue
            if found.sample.misfit:
                # A plainer grid would pass over the walls that are in doubt.
                break
            if wanted.rows and wanted.cols and fills_crop:
                return found
            if not region.is_shown(found) and not (counted and abs(down.pitch / across.pitch - 1) < 0.04):
                continue
            if region.goes_on(found) or any(_is_piece_of(grid, down, across) for grid in flawed):
                break
            if counted and (fills_crop or not wanted.crop):
                return found
            if region.has_margin(found):
                break
            if bounded := region.bounded(found):
                return bounded
            reason, least = NO_BORDER, max(least, area(box) / 2)
            break
    return (_nearest(tried) or NO_GRID) if wanted.rows and wanted.cols else reason


def _nearest(tried: list[tuple[Region, Axis, Axis]]) -> Found | None:
    """The user has counted the cells, so the best fit is read. Within a crop it may be however poor."""
    best, least = None, np.inf
    for region, down, across in tried:
        misfit = misfit_of(region.pixels, region.palette, down, across)
        cost = misfit - 0.1 * (down.fit + across.fit)
        if cost >= least or not (region.wanted.crop or (misfit < 0.02 and min(down.fit, across.fit) > 0.85)):
            continue
        found = region.read(down, across)
        # Doubt counts only so far, because a grid that passes over the walls has none.
        cost += min(found.sample.misfit + found.sample.route_on_lines, 0.1)
        if cost < least and region.has_true_walls(found):
            found.sample.misfit += misfit
            # On a poor grid, any corner of a wall looks like a dot.
            found.sample.dots &= not misfit
            best, least = found, cost
    return best


def _match(down: Axis, across: Axis) -> bool:
    """Whether the two axes can be those of one grid."""
    unlike = abs(down.width / down.pitch - across.width / across.pitch)
    return 0.25 < down.pitch / across.pitch < 4 and unlike < 0.05 + 1.5 / max(down.pitch, across.pitch)


def _is_piece_of(grid: tuple[Axis, Axis], *axes: Axis) -> bool:
    pairs = list(zip(axes, grid, strict=True))
    alike = all(abs(axis.pitch / whole.pitch - 1) < 0.02 and abs(axis.width - whole.width) < 1 for axis, whole in pairs)
    return alike and any(axis.cells < whole.cells for axis, whole in pairs)


def _even(edges: Edges, cells: int) -> Axis:
    return Axis(edges.begin, (edges.end - edges.begin) / cells, cells)


def _is_finer(axis: Axis, best: Axis) -> bool:
    return axis.pitch < 0.7 * best.pitch and 0 < axis.fit < best.fit - 0.07
