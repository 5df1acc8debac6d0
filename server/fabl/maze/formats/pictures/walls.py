"""Measures the lines between a grid's cells, and says which of them are thin walls."""

import numpy as np

from fabl.maze.formats.pictures.colours import Mask, Palette, Pixels, Places, Reals, samples_at
from fabl.maze.formats.pictures.lattice import Axis


def line_strengths(pixels: Pixels, palette: Palette, rows: Places, across: Axis, floor: Pixels) -> Reals:
    """[row, line]: how much more ink the line has than the cells beside it, or NaN where those hide it."""
    if not across.width and across.pitch < 6:
        return np.zeros((len(rows), across.cells + 1))
    reach, cols = _across_lines(across, len(rows), pixels.shape[1])
    seen, beside = samples_at(pixels, rows, cols), np.pad(floor, ((0, 0), (1, 1), (0, 0)), "edge")
    (ink, route), (cell_ink, tinted) = palette.split(seen, 80), palette.split(beside)
    solid, by_mark = (cell_ink > 0.85) & ~tinted, tinted[:, :-1] | tinted[:, 1:]
    # JPEG turns a fine line grey, whereas a route stays vivid.
    ink[route] *= np.ptp(seen[route], axis=-1) < 64
    ink[by_mark], cell_ink[tinted] = palette.least_ink(seen[by_mark]), palette.least_ink(beside[tinted])
    past = (cols + 1 - across.lines[:, None]).clip(0, 1)
    under = (cell_ink[:, :-1, None] * (1 - past) + cell_ink[:, 1:, None] * past)[:, :, None]
    amounts = (ink - under).mean(axis=3) / (1 - under.mean(axis=3)).clip(0.2) * 2 * reach / max(across.width, 1.5)
    # A wall runs the whole way along, but a route that passes through does not.
    strengths = np.take_along_axis(amounts, np.abs(amounts).argsort(axis=2), axis=2)[:, :, rows.shape[1] // 5]
    return np.where(solid[:, :-1] | solid[:, 1:], np.nan, strengths)


def least_wall(inner: Reals, lines: list[Reals]) -> tuple[float, float]:
    """The strength that parts walls from blank lines and grid lines, and the share of the lines that is in doubt."""
    if len(inner) < 2 or inner[-1] < 0.2 or inner[0] > 0.6 * inner[-1]:
        return np.inf, 0.0
    gaps = np.diff(inner)
    clear = np.flatnonzero(gaps > max(0.2 * inner[-1], 0.6 * gaps.max()))
    limit = float(inner[clear[0]] + gaps[clear[0]] / 2 if len(clear) else (inner[0] + inner[-1]) / 2)
    if (inner > limit).mean() > 0.8:
        return np.inf, 0.0
    # Some grid lines may be bolder than others, but from end to end.
    if not any(((each > 1.2 * limit).any(0) & (each < 0.8 * limit).any(0)).any() for each in lines):
        return np.inf, 0.0
    return limit, 0.0 if len(clear) else max(float((np.abs(inner - limit) < 0.15 * inner[-1]).mean()), 1 / len(inner))


def walls_of(strengths: Reals, limit: float) -> Mask:
    walls = strengths > limit
    # A canvas cuts off half of a line along its side.
    border, blank = strengths[:, [0, -1]], strengths[:, 1:-1][strengths[:, 1:-1] <= limit]
    walls[:, [0, -1]] = np.isnan(border) | (border > ((limit + blank.max()) / 2 if len(blank) else limit))
    return walls


def beside_marks(
    walls: Mask, mark: Mask, pixels: Pixels, palette: Palette, rows: Places, across: Axis, floor: Pixels
) -> Mask:
    """Corrects the `walls` beside coloured cells. Gives the coloured cells beside which that cannot be done.

    A line's strength there depends on just where the colour ends. Its darkest pixel does not.
    """
    inner, by_mark = walls[:, 1:-1], mark[:, :-1] | mark[:, 1:]
    if (inner | by_mark).all() or not (inner & ~by_mark).any():
        return np.zeros_like(mark)
    seen = samples_at(pixels, rows, _across_lines(across, len(rows), pixels.shape[1])[1][1:-1])

    def ridges(ink: Reals, cell_ink: Reals) -> tuple[Reals, Reals]:
        """How far each line stands out from its cells and from a line with no wall, and how far a wall would."""
        peaks = np.quantile(ink.max(axis=3), 0.2, axis=2)
        base = np.maximum(cell_ink[:, :-1], cell_ink[:, 1:]).clip(np.median(peaks[~inner & ~by_mark]))
        return peaks - base, np.median(peaks[inner & ~by_mark]) - base

    ink = palette.split(seen)[0]
    if np.median(ink.max(axis=3)[~inner & ~by_mark]) > 0.5:
        return np.zeros_like(mark)  # the grid lines are dark too, and only narrower than the walls
    darker, possible = ridges(ink, palette.split(floor)[0])
    plain = by_mark & (possible > 0.2)
    inner[plain] = (darker > np.maximum(0.11, 0.4 * possible))[plain]
    # A mark that is as dark as the walls differs from them only in hue, which JPEG blurs.
    duller, possible = ridges(palette.least_ink(seen), palette.least_ink(floor))
    inner[by_mark & ~plain & ((darker > 0.11) | (duller > np.maximum(0.27, 0.55 * possible)))] = True
    unclear = by_mark & ~plain & ~inner & (duller > np.maximum(0.14, 0.4 * possible))
    hiding: Mask = mark & (np.pad(unclear, ((0, 0), (0, 1))) | np.pad(unclear, ((0, 0), (1, 0))))
    return hiding


def coloured_lines(pixels: Pixels, palette: Palette, rows: Places, across: Axis, floor: Pixels) -> int:
    """How many lines between two plain cells have a vivid colour from end to end."""
    seen = samples_at(pixels, rows, across.lines[1:-1, None].astype(np.intp).clip(0, pixels.shape[1] - 1))
    vivid, plain = palette.split(seen, 80)[1] & (np.ptp(seen, axis=-1) > 100), ~palette.split(floor)[1]
    return int((vivid.all(axis=(2, 3)) & plain[:, :-1] & plain[:, 1:]).sum())


def _across_lines(across: Axis, rows: int, length: int) -> tuple[float, Places]:
    """How far to each side of a line its ink may reach, and the places at which to look for it."""
    reach = max(across.width, 1) / 2 + min(1.5, (across.pitch - across.width) / 4)
    offsets = np.linspace(-reach, reach, min(int(4 * reach) + 2, 24 if rows * across.cells < 10_000 else 6))
    return reach, (across.lines[:, None] + offsets).astype(np.intp).clip(0, length - 1)
