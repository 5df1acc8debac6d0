"""Pictures of mazes: blocks or thin walls on a regular grid, with whatever a screenshot or a plot adds.

`regions` proposes boxes, `lattice` proposes grids for each, `sampling` reads a grid, and `search` judges it.
"""

from collections.abc import Callable

import numpy as np

from fabl.errors import InputError
from fabl.maze.drawing import thin_rows
from fabl.maze.formats import ends
from fabl.maze.formats.choices import Box, Choices
from fabl.maze.formats.pictures import pillow, png
from fabl.maze.formats.pictures.colours import differ
from fabl.maze.formats.pictures.decoding import Decoded, recognises
from fabl.maze.formats.pictures.meanings import MOST_COLOURS, OURS, names_of, usual_meanings
from fabl.maze.formats.pictures.regions import around
from fabl.maze.formats.pictures.sampling import Sample
from fabl.maze.formats.pictures.search import Found, Wanted, find
from fabl.maze.formats.reading import GridNeededError, Legend, LegendError, Part, Reading, translate
from fabl.maze.model import MAX_SIDE, OPEN, WALL, Maze

__all__ = ["png", "read", "recognises"]

decode: Callable[[bytes], Decoded] = pillow.decode
"""A browser has no Pillow, and puts its own decoder here."""


def read(data: bytes, given: Legend, choices: Choices) -> Reading:
    decoded = decode(data)
    pixels, picture = decoded.pixels, decoded.picture
    wanted = Wanted(_crop(decoded, choices.crop), choices.rows, choices.cols, given.get("white") == "wall")
    stated = png.stated_cells(pixels, decoded.hint)
    if stated and not any(wanted[:3]):
        return _reading(_read_at(decoded, (0, 0, pixels.shape[1], pixels.shape[0])), stated, given, stated=True)
    if not (wanted.rows and wanted.cols) and (pixels[0] == pixels[0, 0]).all() and (pixels == pixels[0]).all():
        raise GridNeededError("The picture is blank.", picture)
    found = find(pixels, wanted)
    if isinstance(found, str):
        raise GridNeededError(found, picture.model_copy(update={"crop": choices.crop}))
    if found.sample.hiding and not (wanted.rows and wanted.cols):
        read_at = _read_at(decoded, (found.across.first, found.down.first, found.across.last, found.down.last))
        raise GridNeededError(_hidden_wall(found.sample), read_at.picture)
    whole, parts = _with_parts(decoded, found, choices.keep)
    seen = whole.sample
    decoded = _read_at(decoded, (whole.across.first, whole.down.first, whole.across.last, whole.down.last))
    reading = _reading(decoded, seen, given, by_force=bool(wanted.rows and wanted.cols))
    maze = reading.maze
    walls = seen.border if seen.thin else [maze.where(WALL)[side] for side in ends.rim(maze.rows, maze.cols)]
    reading = ends.at_gaps(reading, [(~side).tolist() for side in walls])
    if not (parts or any(wanted[:3]) or seen.thin or seen.ruled) and _has_open_rim(reading.maze):
        reading = reading.noting("All the outer cells are read as open. If they are only a margin, crop the picture.")
    return reading.model_copy(update={"parts": parts}).noting(*_cautions(found))


def _has_open_rim(maze: Maze) -> bool:
    return all(maze.where(OPEN)[side].all() for side in ends.rim(maze.rows, maze.cols))


def _crop(decoded: Decoded, crop: Box | None) -> Box | None:
    """The crop in the pixels that are searched. It may reach past the picture."""
    if crop is None:
        return None
    picture, scale = decoded.picture, decoded.scale
    left, top = max(crop[0], 0), max(crop[1], 0)
    right, bottom = min(crop[2], picture.width), min(crop[3], picture.height)
    if left >= right or top >= bottom:
        size = f"{picture.width} × {picture.height} pixels"
        raise GridNeededError(f"The crop holds no part of the picture, which has {size}.", picture)
    return left // scale, top // scale, -(-right // scale), -(-bottom // scale)


def _read_at(decoded: Decoded, lines: tuple[float, float, float, float]) -> Decoded:
    """Records the grid's outer lines, in the file's pixels."""
    picture = decoded.picture
    box = np.clip(np.round(lines) * decoded.scale, 0, [picture.width, picture.height] * 2).astype(int)
    return decoded._replace(picture=picture.model_copy(update={"crop": tuple(box.tolist())}))


def _reading(decoded: Decoded, seen: Sample, given: Legend, stated: bool = False, by_force: bool = False) -> Reading:
    if (named := names_of(seen, by_force)) is None:
        message = f"The picture is no regular grid of a maze: its cells have more than {MOST_COLOURS} colours."
        raise GridNeededError(message, decoded.picture)
    usual, customs = (OURS, {}) if stated else usual_meanings(*named, seen.thin)
    try:
        rows, legend = translate(named[0].tolist(), usual, given)
    except LegendError as error:
        error.picture = decoded.picture
        raise
    notes = [f"{entry.symbol.capitalize()} is read as a wall." for entry in legend if entry.meaning == "wall"]
    notes += [customs[entry.symbol] for entry in legend if entry.symbol in customs and entry.symbol not in given]
    maze = Maze(grid=rows, thin=thin_rows(seen.upright[:, 1:], seen.level[1:]))
    return Reading(maze=maze, format=decoded.format, legend=legend, notes=notes, picture=decoded.picture)


def _with_parts(decoded: Decoded, found: Found, keep: tuple[str, ...]) -> tuple[Found, list[Part]]:
    """What lies outside the grid. If it is put back, it becomes cells of the colour beside the grid."""
    pixels, seen = decoded.pixels, found.sample
    left, top, right, bottom = found.whole_pixels
    gap = 0 if found.down.pitch < 4 else 3
    if (paper := around(pixels, (left, top, right, bottom), gap)) is None:
        return found, []
    other = differ(pixels, paper, 64)
    other[max(top - gap, 0) : bottom + gap, max(left - gap, 0) : right + gap] = False
    id, name = ("outside", "A caption or frame") if other.any() else ("margin", "The margin")
    parts = [Part(id=id, name=f"{name} around the grid", kept=id in keep)]
    if id not in keep:
        return found, parts
    spare = ((top, pixels.shape[0] - bottom), found.down), ((left, pixels.shape[1] - right), found.across)
    more = [[max(round(side / axis.pitch), 1) * (side > gap) for side in sides] for sides, axis in spare]
    dots = np.pad(seen.dots, more)
    if max(dots.shape) > MAX_SIDE:
        raise InputError(f"With its margin, the maze would pass the limit of {MAX_SIDE} × {MAX_SIDE} cells.")
    colours = np.stack([np.pad(seen.colours[..., at], more, constant_values=paper[at]) for at in range(3)], axis=2)
    wider = Sample(colours, np.pad(seen.upright & seen.thin, more), np.pad(seen.level & seen.thin, more), dots)
    return Found(found.down.extended(*more[0]), found.across.extended(*more[1]), wider), parts


def _cautions(found: Found) -> list[str]:
    down, across, seen = found
    cautions = {
        "The picture does not fit this grid well. Compare the maze with the picture.": seen.misfit,
        "The cells in the picture are not square.": abs(down.pitch / across.pitch - 1) > 0.1,
        "A coloured line through the cells is taken to be a route, and is not read.": seen.route,
        "Letters and other signs are not read, and the picture seems to have some.": seen.signs,
    }
    hidden = [f"{_hidden_wall(seen)} Compare the maze with the picture."] if seen.hiding else []
    return [caution for caution, holds in cautions.items() if holds] + hidden


def _hidden_wall(seen: Sample) -> str:
    row, col = seen.hiding[0]
    return f"The coloured cell in row {row}, column {col} is too dark to show whether a wall stands beside it."
