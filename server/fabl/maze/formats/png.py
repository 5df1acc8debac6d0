"""Pictures of mazes: a pixel a cell, evenly scaled blocks, or thin lines between cells."""

import io
import re
import struct
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from fabl.errors import InputError
from fabl.maze.drawing import has_thin_walls, inner_walls, thin_rows
from fabl.maze.formats import ends
from fabl.maze.formats.pixels import Grid, Pixels, bounds, candidates, colours_in, differ
from fabl.maze.formats.reading import MEANINGS, Cells, Legend, Reading, count_symbols, translate
from fabl.maze.model import MAX_SIDE, WALL, Maze
from fabl.wording import too_new

SIGNATURE = b"\x89PNG\r\n\x1a\n"
MAX_PIXELS = 4200
"""The longest side of a picture."""
VERSION = 1

# What we write. A picture that uses these colours needs no legend.
_COLOURS = {
    "wall": "#000000",
    "open": "#ffffff",
    "start": "#0072b2",
    "goal": "#009e73",
    "hole": "#cc79a7",
    "cliff": "#d55e00",
}
_MOST_COLOURS = 12
_BLACK, _WHITE = np.zeros(3, np.uint8), np.full(3, 255, np.uint8)
# Our own pictures state their version, rows, columns and wall width, since an open room shows none of them.
_HINT = re.compile(r"(\d{1,9}) ([1-9]\d{0,2}) ([1-9]\d{0,2}) (\d{1,2})")


def read(data: bytes, given: Legend) -> Reading:
    pixels, hint = _decode(data)
    stated = _stated_grid(pixels, hint)
    grid, colours = stated or _find_grid(_without_margin(pixels, given.get("white") == "wall"))
    cells, usual = _symbols(colours[1::2, 1::2] if grid.thin else colours)
    if grid.thin and not stated and differ(colours[1::2, 1::2], colours[0, 0]).all():
        # Between thin walls, the commonest colour is the ground.
        usual = {**usual, count_symbols(cells).most_common(1)[0][0]: "open"}
    rows, legend = translate(cells, usual, given)
    notes = [f"{entry.symbol.capitalize()} is read as a wall." for entry in legend if entry.meaning == "wall"]
    if grid.thin:
        wall = ~differ(colours, colours[0, 0])
        # Lines between all the cells are only those of squared paper.
        ruled = not stated and wall[1::2, ::2].all() and wall[::2, 1::2].all()
        maze = Maze(grid=rows, thin=() if ruled else thin_rows(wall[1::2, 2::2], wall[2::2, 1::2]))
        sides = [wall[0, 1::2], wall[1::2, 0], wall[-1, 1::2], wall[1::2, -1]]
    else:
        maze = Maze(grid=rows)
        sides = [maze.where(WALL)[side] for side in ends.rim(maze.rows, maze.cols)]
    reading = Reading(maze=maze, format="PNG", legend=legend, notes=notes)
    return reading if stated else ends.at_gaps(reading, [(~side).tolist() for side in sides])


def write(maze: Maze) -> bytes:
    from PIL import Image, PngImagePlugin

    pitch = min(32, max(4, 2048 // max(maze.rows, maze.cols)))
    wall = max(1, pitch // 8) if has_thin_walls(maze) else 0
    inks = sum(ink * maze.where(MEANINGS[meaning]) for ink, meaning in enumerate(_COLOURS))
    bands = np.reshape(inks, (maze.rows, maze.cols)).astype(np.uint8)
    if wall:
        right, below = inner_walls(maze)
        cells, bands = bands, np.zeros((2 * maze.rows + 1, 2 * maze.cols + 1), np.uint8)
        bands[1::2, 1::2], bands[1::2, 2:-1:2], bands[2:-1:2, 1::2] = cells, ~right[:, :-1], ~below[:-1]
    for axis, count in enumerate((maze.rows, maze.cols)):
        bands = bands.repeat(np.diff(bounds(count * pitch + wall, count, wall)).round().astype(int), axis)
    image, text, file = Image.fromarray(bands), PngImagePlugin.PngInfo(), io.BytesIO()
    image.putpalette(bytes.fromhex("".join(_COLOURS.values()).replace("#", "")))
    text.add_text("FABL", f"{VERSION} {maze.rows} {maze.cols} {wall}")
    image.save(file, "PNG", pnginfo=text)
    return file.getvalue()


def _decode(data: bytes) -> tuple[Pixels, str]:
    from PIL import Image, PngImagePlugin

    try:
        # Opening reads only the header; the plugin's class leaves the limit on size to us.
        image = PngImagePlugin.PngImageFile(io.BytesIO(data))
        width, height = image.size
        if max(width, height) > MAX_PIXELS:
            raise InputError(f"The picture has {width} × {height} pixels; the limit is {MAX_PIXELS} a side.")
        pixels = np.empty((height, width, 3), np.uint8)
        for top in range(0, height, 256):
            strip = image.crop((0, top, width, min(top + 256, height)))
            if strip.mode.startswith("I"):
                strip = Image.fromarray((np.asarray(strip) >> 8).astype(np.uint8))
            if strip.has_transparency_data:
                strip = Image.alpha_composite(Image.new("RGBA", strip.size, "white"), strip.convert("RGBA"))
            pixels[top : top + 256] = np.asarray(strip.convert("RGB"))
    except InputError:
        raise
    except (OSError, SyntaxError, ValueError, EOFError, IndexError, struct.error):
        raise InputError("The PNG file is damaged or cut short.") from None
    return pixels, str(image.info.get("FABL", ""))


def _stated_grid(pixels: Pixels, hint: str) -> tuple[Grid, Pixels] | None:
    """The grid that one of our own pictures states, if the picture still fits it."""
    if not (stated := _HINT.match(hint)):
        return None
    version, rows, cols, wall = map(int, stated.groups())
    if version > VERSION:
        raise InputError(too_new("This picture", version))
    height, width, _ = pixels.shape
    if (height - wall) * cols != (width - wall) * rows or width - wall <= cols * wall or max(rows, cols) > MAX_SIDE:
        return None
    grid = Grid(bounds(width, cols, wall), bounds(height, rows, wall), bool(wall), 0.0)
    colours = colours_in(pixels, grid)
    return None if colours is None else (grid, colours)


def _without_margin(pixels: Pixels, white_walls: bool) -> Pixels:
    """The corner's colour is margin if it lies around a border of walls. Otherwise it is part of the maze."""
    paper = pixels[0, 0]
    cols = np.flatnonzero(differ(pixels.min(axis=0), paper) | differ(pixels.max(axis=0), paper))
    if not len(cols):
        raise InputError("The picture is blank.")
    rows = range(len(pixels))
    top, bottom = (next(row for row in order if differ(pixels[row], paper).any()) for order in (rows, rows[::-1]))
    inner = pixels[top : bottom + 1, cols[0] : cols[-1] + 1]
    border = np.concatenate([inner[0], inner[-1], inner[:, 0], inner[:, -1]])
    framed = differ(border, paper).mean() >= 0.7 and min(inner.shape[:2]) >= 3
    if not framed or all(differ(row, paper).all() for row in inner):
        return pixels
    if (border.mean() > paper.mean()) == white_walls:
        return inner
    # Fine lines are walls whatever their colour.
    return inner if any(map(_is_fine, islice(candidates(inner), 1))) else pixels


def _is_fine(grid: Grid) -> bool:
    return grid.thin and bool(grid.across[2] >= 6 * grid.across[1])


def _find_grid(pixels: Pixels) -> tuple[Grid, Pixels]:
    for grid in islice(candidates(pixels), 6):
        colours = colours_in(pixels, grid)
        if colours is not None and (_shows_its_walls if grid.thin else _shows_its_cells)(grid, colours):
            return grid, colours
    raise InputError(
        f"The picture is no regular grid of up to {MAX_SIDE} × {MAX_SIDE} cells. "
        "It needs a pixel a cell, evenly scaled blocks, or evenly spaced thin walls."
    )


def _shows_its_walls(grid: Grid, colours: Pixels) -> bool:
    """Broad light lines are not walls, but aisles between dark blocks."""
    return bool(grid.across[2] >= 3.5 * grid.across[1] or colours[0, 0].mean() < colours[1::2, 1::2].mean())


def _shows_its_cells(grid: Grid, colours: Pixels) -> bool:
    """Any drawing is a grid of pixels, so small blocks must show passages or pillars that are one cell wide."""
    light: NDArray[np.bool_] = (
        colours.sum(axis=2) > (int(colours.sum(axis=2).min()) + int(colours.sum(axis=2).max())) / 2
    )
    if light.all() or not light.any():
        return False
    if grid.evidence >= 0.5 and (grid.across[1] >= 4 or max(light.shape) <= 16):
        return True
    middle = light[1:-1, 1:-1]
    flat = (light[1:-1, :-2] != middle) & (light[1:-1, 2:] != middle)
    upright = (light[:-2, 1:-1] != middle) & (light[2:, 1:-1] != middle)
    return bool((((flat | upright) & middle) | (flat & upright)).sum() > 0.03 * light.sum())


def _symbols(colours: Pixels) -> tuple[Cells, Legend]:
    """A name for each cell's colour, and what the names usually mean."""
    names = np.full(colours.shape[:2], "", dtype="U7")
    brightness: dict[str, int] = {}
    while (unnamed := names == "").any():
        if len(brightness) == _MOST_COLOURS:
            raise InputError(f"The picture is no regular grid: it has more than {_MOST_COLOURS} colours.")
        colour = colours[unnamed][0]
        name = "#" + colour.tobytes().hex()
        for plain_name, plain in (("black", _BLACK), ("white", _WHITE)):
            if not differ(colour, plain):
                name, colour = plain_name, plain
        names[unnamed & ~differ(colours, colour)] = name
        brightness[name] = int(colour.sum())
    usual = {"black": "wall", "white": "open"} | {colour: meaning for meaning, colour in _COLOURS.items()}
    if len(brightness) == 2:
        usual = dict(zip(sorted(brightness, key=brightness.__getitem__), ("wall", "open"), strict=True)) | usual
    return names.tolist(), usual
