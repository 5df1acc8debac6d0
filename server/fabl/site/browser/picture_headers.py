"""What a picture's file says about itself. A browser tells a size only after it has decoded every pixel."""

import struct
from collections.abc import Callable
from typing import NamedTuple

from fabl.errors import InputError
from fabl.maze.formats.pictures.decoding import DAMAGED

_JPEG_FRAMES = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}


class Header(NamedTuple):
    width: int
    height: int
    hint: str = ""


def header_of(file: bytes, format: str) -> Header:
    if format not in _READERS:
        raise InputError(f"A {format} picture cannot be read on this site. Save it as PNG, or take a screenshot of it.")
    try:
        return _READERS[format](file)
    except (ValueError, LookupError, struct.error):
        raise InputError(DAMAGED) from None


def _png(file: bytes) -> Header:
    at, hint = 8, b""
    while (kind := file[at + 4 : at + 8]) != b"IEND":
        (length,) = struct.unpack_from(">I", file, at)
        if kind == b"tEXt" and file.startswith(b"FABL\0", at + 8):
            hint = file[at + 13 : at + 8 + length]
        at += length + 12
    width, height = struct.unpack_from(">2I", file, 16)
    return Header(width, height, hint.decode("latin-1"))


def _jpeg(file: bytes) -> Header:
    at = 2
    while (marker := file[(at := file.index(b"\xff", at)) + 1]) not in _JPEG_FRAMES:
        at += 1 if marker in (0, 0xFF) else 2 + int.from_bytes(file[at + 2 : at + 4])
    height, width = struct.unpack_from(">2H", file, at + 5)
    return Header(width, height)


def _gif(file: bytes) -> Header:
    return Header(*struct.unpack_from("<2H", file, 6))


def _bmp(file: bytes) -> Header:
    width, height = struct.unpack_from("<2H" if file[14] == 12 else "<2i", file, 18)
    return Header(width, abs(height))


def _webp(file: bytes) -> Header:
    if file[12:16] == b"VP8 ":
        width, height = struct.unpack_from("<2H", file, 26)
        return Header(width % 2**14, height % 2**14)
    at, bits = {b"VP8L": (21, 14), b"VP8X": (24, 24)}[file[12:16]]
    height, width = divmod(int.from_bytes(file[at : at + 6], "little") % 4**bits, 2**bits)
    return Header(width + 1, height + 1)


_READERS: dict[str, Callable[[bytes], Header]] = {"PNG": _png, "JPEG": _jpeg, "GIF": _gif, "BMP": _bmp, "WebP": _webp}
