"""Names the colours of a picture's cells, and says what they usually mean."""

import colorsys

import numpy as np
from numpy.typing import NDArray

from fabl.maze.formats.pictures.colours import BLACK, WHITE, Pixels, differ, group, is_darker
from fabl.maze.formats.pictures.png import COLOURS
from fabl.maze.formats.pictures.sampling import Sample

MOST_COLOURS = 12
DOT = "dot"
_PLAIN = {"black": "wall", "white": "open"}
OURS = _PLAIN | {colour: meaning for meaning, colour in COLOURS.items()}
_ALIKE = 28
"""A cell's colour is a median, so it has less noise than a pixel has."""
_CUSTOM = {"start": "green", "goal": "red"}
_PLOTTED = np.array([[68, 1, 84], [253, 231, 37]], np.uint8)
"""How matplotlib shows 0 and 1, either of which may be the wall."""

Names = NDArray[np.str_]


def names_of(seen: Sample, by_force: bool) -> tuple[Names, dict[str, Pixels]] | None:
    """The name of each cell's colour, and the colours. None if there are too many, unless they are merged by force."""
    for alike in (_ALIKE, 64, 128) if by_force else (_ALIKE,):
        groups, colours = group(seen.colours, alike, MOST_COLOURS)
        if groups.min() >= 0:
            break
    else:
        return None
    named: dict[str, Pixels] = {}
    for colour in colours:
        plain = [name for name, pure in (("black", BLACK), ("white", WHITE)) if not differ(colour, pure)]
        named[plain[0] if plain and plain[0] not in named else "#" + colour.tobytes().hex()] = colour
    return np.where(seen.dots, DOT, np.array(list(named))[groups]), named


def usual_meanings(names: Names, colours: dict[str, Pixels], thin: bool) -> tuple[dict[str, str], dict[str, str]]:
    """What the colours mean, and a note for each that is known only by custom."""
    usual = {name: meaning for meaning, name in COLOURS.items() if name in colours}
    notes = {}
    for meaning, hue in _CUSTOM.items():
        alike = [name for name, colour in colours.items() if name not in usual and _hue(colour) == hue]
        # Several red cells may be goals, but as well lava or a route.
        if np.isin(names, alike).sum() == 1 and meaning not in usual.values():
            usual[alike[0]], notes[alike[0]] = meaning, f"The {meaning} is the {hue} mark, as is the custom."
    rest = [name for name in colours if name not in usual]
    if thin or (len(rest) == 1 and rest != ["black"]):
        # The commonest colour is the ground.
        return usual | _PLAIN | dict.fromkeys(rest[:1], "open"), notes
    # With a third colour the legend is asked for, so the user sees what the two commonest are taken to be.
    if len(rest) == 2 or (len(rest) > 2 and not {"black", "white"} & {*rest[2:]}):
        dark, light = rest[:2] if is_darker(colours[rest[0]], colours[rest[1]]) else rest[1::-1]
        is_plot = not differ(np.array([colours[dark], colours[light]]), _PLOTTED).any()
        if is_plot or _may_be_walls(names != dark, light == "white"):
            return usual, notes
        usual |= {dark: "wall", light: "open"}
    return usual | _PLAIN, notes


def _may_be_walls(light: NDArray[np.bool_], white: bool) -> bool:
    """Whether the lighter cells lie as a maze's walls do, as when a plot shows 1 in white."""
    rim = np.concatenate([light[0], light[-1], light[:, 0], light[:, -1]])
    # A floor is all in one piece, or else most of the picture.
    if light.mean() < 0.2 or (light.mean() < 0.5 and _pieces_less_loops(light) > max(_pieces_less_loops(~light), 1)):
        return True
    if min(light.shape) < 5 or rim.mean() < 0.85:
        return False
    return bool(light.mean() < 0.7 and not (white and light[1:-1:2, 1:-1:2].any()))


def _pieces_less_loops(cells: NDArray[np.bool_]) -> int:
    """The Euler number."""
    beside, above = cells[:, 1:] & cells[:, :-1], cells[1:] & cells[:-1]
    return int(cells.sum() - beside.sum() - above.sum() + (beside[1:] & beside[:-1]).sum())


def _hue(colour: Pixels) -> str | None:
    hue, saturation, value = colorsys.rgb_to_hsv(*(colour / 255).tolist())
    if saturation < 0.3 or value < 0.3:
        return None
    return "green" if 80 <= 360 * hue <= 165 else "red" if not 18 < 360 * hue < 340 else None
