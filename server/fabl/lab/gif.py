"""Encodes a GIF one frame at a time, so that a film is never held in memory. The page joins the parts."""

import io
import warnings

import numpy as np
from numpy.typing import NDArray

from fabl.errors import InputError

MAX_PIXELS = 1920 * 1080
MAX_SIDE = 4096
MAX_MILLISECONDS = 120_000
# A frame's first codes are exact colours, and its last is transparent.
_EXACT, _CLEAR = 127, 255
_STAYS = 1  # GIF's word for a frame that the next one is drawn over


def gif_frame(png: bytes, milliseconds: int, first: bool) -> bytes:
    """Where the PNG is transparent, the frame before it shows. The first part begins with the file's header."""
    from PIL import GifImagePlugin, Image

    try:
        # Pillow warns of sizes that we refuse.
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(png), formats=["PNG"])
        too_large = image.width * image.height > MAX_PIXELS or max(image.size) > MAX_SIDE
        changes = None if too_large else image.convert("RGBA")
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        raise InputError("A frame of a GIF must be a whole PNG picture.") from None
    if changes is None:
        raise InputError("A GIF can have at most as many pixels as 1920 × 1080.")

    box = changes.getbbox() or (0, 0, 1, 1)
    pixels = np.asarray(changes.crop(box))
    changed = pixels[..., 3] > 0
    codes = np.full(changed.shape, _CLEAR, np.uint8)
    codes[changed], palette = _coded(pixels.view(np.uint32)[..., 0][changed])
    frame = Image.fromarray(codes)
    frame.putpalette(palette.ljust(3 * 256, b"\0"))
    header = GifImagePlugin.getheader(Image.new("P", image.size), info={"loop": 0})[0] if first else []
    body = GifImagePlugin.getdata(
        frame, box[:2], duration=milliseconds, transparency=_CLEAR, disposal=_STAYS, include_color_table=True
    )
    return b"".join([*header, *body])


def _coded(pixels: NDArray[np.uint32]) -> tuple[NDArray[np.uint8], bytes]:
    """Each pixel's code, and the palette. The commonest colours stay exact, so that plain areas do not flicker."""
    from PIL import Image

    colours, counts = np.unique(pixels, return_counts=True)
    common, rare = np.split(np.argsort(-counts), [_EXACT])
    rgb, codes = colours.view(np.uint8).reshape(-1, 4)[:, :3], np.empty(len(colours), np.uint8)
    codes[common], palette = np.arange(len(common)), rgb[common].tobytes()
    if len(rare):
        rest = Image.fromarray(rgb[None, rare]).quantize(_CLEAR - _EXACT, Image.Quantize.MAXCOVERAGE)
        codes[rare], palette = _EXACT + np.asarray(rest)[0], palette + bytes(rest.getpalette() or ())
    return codes[colours.searchsorted(pixels)], palette
