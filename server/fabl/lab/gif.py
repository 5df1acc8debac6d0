"""Encodes a GIF one frame at a time, so that a film is never held in memory. The page joins the parts."""

import struct
import zlib

import numpy as np
from numpy.typing import NDArray

from fabl.errors import InputError
from fabl.runtime.compiling import kernel

MAX_PIXELS = 1920 * 1080
MAX_SIDE = 4096
MAX_MILLISECONDS = 120_000
# A palette's first places hold exact colours, and its last is transparent.
_EXACT, _TRANSPARENT = 127, 255
# LZW's codes: one for each place in the palette, these two, and then strings of pixels.
_RESTART, _END, _MOST_CODES = 256, 257, 4096
_BLOCK_BYTES = 255
_REPEAT_FOR_EVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\0\0\0"
_STAYS_AND_HAS_TRANSPARENCY, _HAS_FULL_PALETTE = 0b101, 0b1000_0111


def gif_frame(packed: bytes, width: int, height: int, milliseconds: int, first: bool) -> bytes:
    """From RGBA, packed by zlib. Where it is transparent, the frame before shows. The first part has the header."""
    pixels = _unpacked(packed, width, height)
    changed = pixels >= 1 << 24
    (top, bottom), (left, right) = _rows_with(changed), _rows_with(changed.T)
    pixels, changed = pixels[top:bottom, left:right], changed[top:bottom, left:right]
    places = np.full(changed.shape, _TRANSPARENT, np.uint8)
    places[changed], palette = _in_palette(pixels[changed])
    header = b"GIF89a" + struct.pack("<2H3x", width, height) + _REPEAT_FOR_EVER
    timing = struct.pack("<3sBHBx", b"!\xf9\x04", _STAYS_AND_HAS_TRANSPARENCY, milliseconds // 10, _TRANSPARENT)
    box = struct.pack("<c4HB", b",", left, top, right - left, bottom - top, _HAS_FULL_PALETTE)
    return b"".join([header * first, timing, box, palette, _compressed(places.ravel())])


def _unpacked(packed: bytes, width: int, height: int) -> NDArray[np.uint32]:
    if not (0 < width <= MAX_SIDE and 0 < height <= MAX_SIDE and width * height <= MAX_PIXELS):
        raise InputError(f"A GIF can have at most as many pixels as 1920 × 1080, and from 1 to {MAX_SIDE:,} a side.")
    stream, size = zlib.decompressobj(), 4 * width * height
    try:
        data = stream.decompress(packed, size + 1)
    except zlib.error:
        data = b""
    if len(data) != size or not stream.eof:
        raise InputError(f"A frame of this GIF must be {width} × {height} pixels of RGBA, packed by zlib.")
    return np.frombuffer(data, "<u4").reshape(height, width)


def _rows_with(changed: NDArray[np.bool_]) -> tuple[int, int]:
    """A frame in which nothing changed still needs one pixel."""
    at = np.flatnonzero(changed.any(axis=1))
    return (int(at[0]), int(at[-1]) + 1) if len(at) else (0, 1)


def _in_palette(pixels: NDArray[np.uint32]) -> tuple[NDArray[np.uint8], bytes]:
    """Each pixel's place, and the palette. The commonest colours stay exact, so that plain areas do not flicker."""
    colours, counts = np.unique(pixels, return_counts=True)
    order = np.argsort(-counts, kind="stable")
    palette, nearest = np.zeros((_TRANSPARENT + 1, 3), np.uint8), np.zeros(len(colours), np.uint8)
    channels = colours[order].view(np.uint8).reshape(-1, 4).T.astype(np.int32, order="C")
    _choose_palette(channels[0], channels[1], channels[2], np.full(len(colours), 2**30, np.int32), palette, nearest)
    places = np.empty_like(nearest)
    places[order] = nearest
    return places[colours.searchsorted(pixels)], palette.tobytes()


@kernel
def _choose_palette(
    red: NDArray[np.int32],
    green: NDArray[np.int32],
    blue: NDArray[np.int32],
    errors: NDArray[np.int32],
    palette: NDArray[np.uint8],
    nearest: NDArray[np.uint8],
) -> None:
    """Takes the first colours as they come, and then always the one that the palette so far shows worst."""
    worst = 0
    for place in range(min(_TRANSPARENT, len(errors))):
        chosen = place if place < _EXACT else worst
        r, g, b = red[chosen], green[chosen], blue[chosen]
        palette[place, 0], palette[place, 1], palette[place, 2] = r, g, b
        most = 0
        for colour in range(len(errors)):
            error = (red[colour] - r) ** 2 + (green[colour] - g) ** 2 + (blue[colour] - b) ** 2
            if error < errors[colour]:
                errors[colour], nearest[colour] = error, place
            if errors[colour] > most:
                worst, most = colour, errors[colour]


def _compressed(places: NDArray[np.uint8]) -> bytes:
    """The number of bits in a place, and then LZW's codes in blocks that each begin with their length."""
    # A pixel takes at most one code, of 12 bits.
    room = np.empty(2 * len(places) + 8, np.uint8)
    data = room[: _lzw(places, np.zeros(_MOST_CODES << 8, np.uint16), np.zeros(_MOST_CODES, np.int32), room)].tobytes()
    blocks = (data[at : at + _BLOCK_BYTES] for at in range(0, len(data), _BLOCK_BYTES))
    return b"\x08" + b"".join(bytes([len(block)]) + block for block in blocks) + b"\0"


@kernel
def _lzw(places: NDArray[np.uint8], codes: NDArray[np.uint16], keys: NDArray[np.int32], out: NDArray[np.uint8]) -> int:
    """Returns how many bytes it wrote. A string's key is the code of all but its last pixel, and then that pixel."""
    string, free, width = np.int64(places[0]), _END + 1, 9
    bits, held, written = np.int64(_RESTART), width, 0
    for at in range(1, len(places) + 1):
        is_end = at == len(places)
        place = np.int64(0 if is_end else places[at])
        key = string << 8 | place
        if codes[key] and not is_end:
            string = np.int64(codes[key])
            continue
        bits, held, string = bits | string << held, held + width, place
        if free < _MOST_CODES:
            codes[key], keys[free] = free, key
            width += free == 1 << width
            free += 1
        else:
            bits, held = bits | np.int64(_RESTART) << held, held + width
            for code in range(_END + 1, free):
                codes[keys[code]] = 0
            free, width = _END + 1, 9
        if is_end:
            bits, held = bits | np.int64(_END) << held, held + width + 7  # and zeros, to fill the last byte
        while held >= 8:
            out[written] = bits & 255
            bits, held, written = bits >> 8, held - 8, written + 1
    return written
