"""Patterns in the cells and walls that a grid gives, which show whether it is the maze's own grid."""

import numpy as np
from numpy.typing import NDArray

from fabl.maze.formats.pictures.colours import Mask, Reals
from fabl.maze.formats.pictures.sampling import Sample


def sides_of(cells: Mask) -> list[Mask]:
    return [cells[0], cells[:, 0], cells[-1], cells[:, -1]]


def skips_in_turn(used: Mask) -> bool:
    return any(not used[at::step].any() for step in (3, 4, 5) if len(used) >= 3 * step for at in range(step))


def is_too_fine(seen: Sample) -> bool:
    walls_by_line = seen.level.sum(axis=1), seen.upright.sum(axis=0)
    return seen.route_on_lines or (not seen.ruled and any(map(keeps_to_every_few, walls_by_line)))


def keeps_to_every_few(walls: NDArray[np.intp]) -> bool:
    """Whether nearly all the walls are on every second line, or third and so on. A route can suggest such a grid."""
    cells = len(walls) - 1
    steps = [step for step in range(2, 6) if cells % step == 0 and cells > 2 * step]
    return any(walls[step:-1:step].sum() > 0.8 * walls[1:-1].sum() for step in steps)


def is_closed(sides: list[Mask]) -> bool:
    """Whether walls run all round, but for a few gaps."""
    gaps = sum(int(np.diff(~side, prepend=False, append=False).sum()) // 2 for side in sides)
    return bool(gaps <= 4 and min(side.mean() for side in sides) >= 0.5 and np.concatenate(sides).mean() > 0.8)


def is_border(wall: Mask) -> bool:
    return bool(wall[:: len(wall) - 1, :: wall.shape[1] - 1].all()) and is_closed(sides_of(wall))


def has_inner_border(seen: Sample) -> bool:
    """Whether the outermost of the inner walls are a border, so that the grid's own is only a frame."""
    rows, cols = (1 + np.flatnonzero(walls[1:-1].any(axis=1)) for walls in (seen.level, seen.upright.T))
    if min(len(rows), len(cols)) < 3:
        return False
    down, across = slice(rows[0], rows[-1]), slice(cols[0], cols[-1])
    return is_closed([*seen.level[rows[[0, -1]], across], *seen.upright.T[cols[[0, -1]], down]])


def has_light_border(light: Mask) -> bool:
    """Whether light cells run all round, but for an entrance and an exit, and dark ones touch them on every side."""
    gaps = sum(int((~side).sum()) for side in sides_of(light))
    return min(light.shape) > 4 and gaps <= 2 and not any(map(np.all, sides_of(light[1:-1, 1:-1])))


def is_smoothed(ink: Reals, mark: Mask) -> bool:
    """Whether many pixels have several shades between floor and wall, as the sides of small blocks do."""
    between = ink[~mark & (np.abs(ink - 0.5) < 0.35)]
    return len(between) > max(0.05 * ink.size, 20) and len(np.unique((between * 10).round())) > 3


def has_passages(light: Mask) -> bool:
    """Any drawing is a grid of pixels, so small blocks must show passages or pillars that are one cell wide."""
    centre = light[1:-1, 1:-1]
    flat = (light[1:-1, :-2] != centre) & (light[1:-1, 2:] != centre)
    upright = (light[:-2, 1:-1] != centre) & (light[2:, 1:-1] != centre)
    return bool((((flat | upright) & centre) | (flat & upright)).sum() > 0.03 * light.sum())
