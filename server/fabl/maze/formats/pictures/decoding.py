"""Turns a picture's file into upright pixels."""

import base64
import io
import math
import re
import struct
import warnings
from typing import NamedTuple

import numpy as np

from fabl.errors import InputError
from fabl.maze.formats.pictures.colours import Pixels
from fabl.maze.formats.reading import Picture

MAX_PIXELS = 25_000_000
"""Enough for a phone's usual photo, or a screenshot of a 6K screen."""
MAX_LENGTH = 20_000
"""The longest side. Each row takes memory too, however narrow it is."""

_WORKING_SIDE = 4200
_PREVIEW_SIDE = 1200
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF")
_SIGNATURE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|BM.{4}\0{4}|RIFF.{4}WEBP|II[*+]\0|MM\0[*+]", re.S)
_UNREAD = {
    re.compile(rb"(\xef\xbb\xbf)?\s*(<[?!].{0,2000}?)?<svg\b", re.S): (
        "An SVG drawing cannot be read. Open it in a browser and take a screenshot, or save it as PNG."
    ),
    re.compile(rb"\0\0..ftyp(hei[cxms]|hev[cx]|m[is]f1|avi[fs])", re.S): (
        "A HEIC or AVIF picture cannot be read. Save it as JPEG or PNG, or take a screenshot of it."
    ),
}


class Decoded(NamedTuple):
    pixels: Pixels
    scale: int
    """How many of the file's pixels, along a side, make one of `pixels`."""
    format: str
    hint: str
    """What one of our own pictures says about its grid."""
    picture: Picture


def recognises(data: bytes) -> bool:
    return any(pattern.match(data[:4096]) for pattern in (_SIGNATURE, *_UNREAD))


def decode(data: bytes) -> Decoded:
    from PIL import Image, ImageOps

    for pattern, refusal in _UNREAD.items():
        if pattern.match(data[:4096]):
            raise InputError(refusal)
    limit = f"the limit is {MAX_PIXELS // 10**6} million pixels, and {MAX_LENGTH:,} a side. Crop it or make it smaller."
    try:
        # Pillow warns of sizes that we refuse, and of faults in tags that we do not use.
        with warnings.catch_warnings(action="ignore"):
            image: Image.Image = Image.open(io.BytesIO(data), formats=_FORMATS)
            if image.width * image.height > MAX_PIXELS or max(image.size) > MAX_LENGTH:
                raise InputError(f"The picture has {image.width} × {image.height} pixels; {limit}")
            ImageOps.exif_transpose(image, in_place=True)
        (width, height), hint = image.size, str(image.info.get("FABL", ""))
        format = {"MPO": "JPEG", "WEBP": "WebP"}.get(str(image.format), str(image.format))
        scale = math.ceil(max(image.size) / _WORKING_SIDE)
        flat = Image.new("RGBA", (math.ceil(width / scale), math.ceil(height / scale)))
        # In strips, so that there is never a second copy at full size.
        for top in range(0, height, 128 * scale):
            strip = image.crop((0, top, width, min(top + 128 * scale, height)))
            if strip.mode.startswith("I;16"):
                strip = Image.fromarray((np.asarray(strip) >> 8).astype(np.uint8))
            flat.paste(strip.convert("RGBA").reduce(scale), (0, top // scale))
        del image
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise InputError(f"The picture has too many pixels; {limit}") from None
    except (OSError, SyntaxError, ValueError, TypeError, EOFError, LookupError, OverflowError, struct.error):
        raise InputError("The picture's file is damaged or cut short.") from None
    # White paper would hide a drawing that is all in white.
    shades = flat.convert("L").histogram(flat.getchannel("A"))
    shown = Image.new("RGB", flat.size, "white" if any(shades[:208]) else "black")
    shown.paste(flat, mask=flat)
    del flat
    pixels, file = np.asarray(shown), io.BytesIO()
    shown.thumbnail((_PREVIEW_SIDE, _PREVIEW_SIDE), Image.Resampling.BOX)
    kind = "png" if shown.getcolors(4096) else "jpeg"
    shown.save(file, kind)
    preview = f"data:image/{kind};base64,{base64.b64encode(file.getvalue()).decode()}"
    return Decoded(pixels, scale, format, hint, Picture(width=width, height=height, preview=preview))
