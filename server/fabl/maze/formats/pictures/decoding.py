"""What holds for any picture's file, whichever decoder opens it: its format, the limits, and the paper under it."""

import base64
import math
import re
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fabl.errors import InputError
from fabl.maze.formats.pictures.colours import Pixels
from fabl.maze.formats.reading import Picture

MAX_PIXELS = 25_000_000
"""Enough for a phone's usual photo, or a screenshot of a 6K screen."""
MAX_LENGTH = 20_000
"""The longest side. Each row takes memory too, however narrow it is."""
PREVIEW_SIDE = 1200
STRIP_ROWS = 128
"""Pixels are converted in strips, so that there is never a second copy at full size."""
DAMAGED = "The picture's file is damaged or cut short."

_WORKING_SIDE = 4200
_PALE = 208
_SIGNATURES = {
    "PNG": rb"\x89PNG",
    "JPEG": rb"\xff\xd8\xff",
    "GIF": rb"GIF8[79]a",
    "BMP": rb"BM.{4}\0{4}",
    "WebP": rb"RIFF.{4}WEBP",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
}
_UNREAD = {
    rb"(\xef\xbb\xbf)?\s*(<[?!].{0,2000}?)?<svg\b": (
        "An SVG drawing cannot be read. Open it in a browser and take a screenshot, or save it as PNG."
    ),
    rb"\0\0..ftyp(hei[cxms]|hev[cx]|m[is]f1|avi[fs])": (
        "A HEIC or AVIF picture cannot be read. Save it as JPEG or PNG, or take a screenshot of it."
    ),
}

Strips = list[NDArray[np.uint8]]
"""Each is [row, column, red/green/blue/opacity]."""
Paper = Literal["white", "black"]


class Decoded(NamedTuple):
    pixels: Pixels
    """Upright, at the working size, and on paper."""
    scale: int
    """How many of the file's pixels, along a side, make one of `pixels`."""
    format: str
    hint: str
    """What one of our own pictures says about its grid."""
    picture: Picture


def recognises(data: bytes) -> bool:
    return any(_begins(data, pattern) for pattern in (*_SIGNATURES.values(), *_UNREAD))


def format_of(data: bytes) -> str:
    """For a file that `recognises` accepts."""
    for pattern, refusal in _UNREAD.items():
        if _begins(data, pattern):
            raise InputError(refusal)
    return next(format for format, pattern in _SIGNATURES.items() if _begins(data, pattern))


def working_scale(width: int, height: int) -> int:
    """Refuses a picture that is past the limits, so call it before any pixel is decoded."""
    if width * height > MAX_PIXELS or max(width, height) > MAX_LENGTH:
        raise too_large(f"{width} × {height}")
    return math.ceil(max(width, height) / _WORKING_SIDE)


def too_large(count: str) -> InputError:
    limit = f"{MAX_PIXELS // 10**6} million pixels, and {MAX_LENGTH:,} a side"
    return InputError(f"The picture has {count} pixels; the limit is {limit}. Crop it or make it smaller.")


def paper_for(strips: Strips) -> Paper:
    """White paper would hide a drawing that is all in white."""
    return "white" if any(map(_has_ink, strips)) else "black"


def on_paper(strips: Strips, paper: Paper) -> Pixels:
    return np.concatenate([_over(255 if paper == "white" else 0, strip) for strip in strips])


def preview_of(file: bytes) -> str:
    return f"data:image/{format_of(file).lower()};base64,{base64.b64encode(file).decode()}"


def _begins(data: bytes, pattern: bytes) -> bool:
    return bool(re.match(pattern, data[:4096], re.S))


def _has_ink(rgba: NDArray[np.uint8]) -> bool:
    # The usual weights of brightness, in parts of 2¹⁶.
    shades = (rgba[..., :3] @ np.array([19595, 38470, 7471], np.int32) + 2**15) >> 16
    return bool(rgba[..., 3][shades < _PALE].any())


def _over(paper: int, rgba: NDArray[np.uint8]) -> Pixels:
    colours, opacity = rgba[..., :3], rgba[..., 3:].astype(np.uint16)
    if opacity.min() == 255:
        return colours
    return np.asarray((colours * opacity + paper * (255 - opacity) + 127) // 255, np.uint8)
