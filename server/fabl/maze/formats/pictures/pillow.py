"""Decodes a picture's file with Pillow. No other step in reading or writing a maze needs it."""

import io
import struct
import warnings

import numpy as np

from fabl.errors import InputError
from fabl.maze.formats.pictures import decoding
from fabl.maze.formats.reading import Picture


def decode(data: bytes) -> decoding.Decoded:
    from PIL import Image, ImageOps

    format, strips = decoding.format_of(data), []
    try:
        # Pillow warns of sizes that we refuse, and of faults in tags that we do not use.
        with warnings.catch_warnings(action="ignore"):
            image: Image.Image = Image.open(io.BytesIO(data), formats=[format.upper()])
            scale = decoding.working_scale(*image.size)
            ImageOps.exif_transpose(image, in_place=True)
        (width, height), hint, rows = image.size, str(image.info.get("FABL", "")), decoding.STRIP_ROWS * scale
        for top in range(0, height, rows):
            strip = image.crop((0, top, width, min(top + rows, height)))
            if strip.mode.startswith("I;16"):
                strip = Image.fromarray((np.asarray(strip) >> 8).astype(np.uint8))
            strips.append(np.asarray(strip.convert("RGBA").reduce(scale)))
        del image
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise decoding.too_large("too many") from None
    except (OSError, SyntaxError, ValueError, TypeError, EOFError, LookupError, OverflowError, struct.error):
        raise InputError(decoding.DAMAGED) from None
    pixels = decoding.on_paper(strips, decoding.paper_for(strips))
    del strips
    small, file = Image.fromarray(pixels), io.BytesIO()
    small.thumbnail((decoding.PREVIEW_SIDE, decoding.PREVIEW_SIDE), Image.Resampling.BOX)
    small.save(file, "PNG" if small.getcolors(4096) else "JPEG")
    picture = Picture(width=width, height=height, preview=decoding.preview_of(file.getvalue()))
    return decoding.Decoded(pixels, scale, format, hint, picture)
