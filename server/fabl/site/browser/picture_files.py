"""Prepares a picture's file, so that every browser decodes it as a server does.

A browser tells a size only after it has decoded every pixel. Some decode half a file without a word, some obey a colour
profile when told not to, and each obeys EXIF tags in other formats.
"""

import struct
from collections.abc import Callable
from typing import NamedTuple

from fabl.errors import InputError
from fabl.maze.formats.pictures.decoding import DAMAGED

_PNG_PIXELS = (b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"IEND")
_JPEG_FRAMES = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_JPEG_SCAN, _JPEG_EXIF, _JPEG_PROFILE, _JPEG_END = 0xDA, 0xE1, 0xE2, b"\xff\xd9"
_WEBP_HAS_PROFILE_OR_EXIF = 0b10_1000
_EXIF_START, _ORIENTATION_TAG = b"Exif\0\0", 0x112


class Prepared(NamedTuple):
    file: bytes
    """Whole, and with no colour profile or EXIF tags in force."""
    width: int
    height: int
    orientation: int = 1
    """EXIF's number for how it must be turned."""
    hint: str = ""


def prepare(file: bytes, format: str) -> Prepared:
    if format not in _READERS:
        raise InputError(f"A {format} picture cannot be read on this site. Save it as PNG, or take a screenshot of it.")
    try:
        return _READERS[format](file)
    except (ValueError, LookupError, struct.error):
        raise InputError(DAMAGED) from None


def _png(file: bytes) -> Prepared:
    at, kind, kept, exif, hint = 8, b"", [file[:8]], b"", b""
    while kind != b"IEND":
        length, kind = struct.unpack_from(">I4s", file, at)
        body = file[at + 8 : at + 8 + length]
        if kind in _PNG_PIXELS:
            kept.append(file[at : at + length + 12])
        elif kind == b"eXIf":
            exif = body
        elif kind == b"tEXt" and body.startswith(b"FABL\0"):
            hint = body[5:]
        at += length + 12
    width, height = struct.unpack_from(">2I", file, 16)
    return Prepared(b"".join(kept), width, height, _orientation(exif), hint.decode("latin-1"))


def _jpeg(file: bytes) -> Prepared:
    at, kept, exif, frame = 2, [file[:2]], b"", b""
    while (marker := file[(at := file.index(b"\xff", at)) + 1]) != _JPEG_SCAN:
        if marker in (0, 0xFF):  # padding
            at += 1
            continue
        segment = file[at : at + 2 + int.from_bytes(file[at + 2 : at + 4])]
        if marker in _JPEG_FRAMES:
            frame = segment
        if marker == _JPEG_EXIF and segment.startswith(_EXIF_START, 4):
            exif = exif or segment[4:]
        elif marker != _JPEG_PROFILE:
            kept.append(segment)
        at += len(segment)
    height, width = struct.unpack_from(">2H", frame, 5)
    return Prepared(b"".join([*kept, file[at : file.rindex(_JPEG_END, at) + 2]]), width, height, _orientation(exif))


def _gif(file: bytes) -> Prepared:
    def after_palette(at: int, flags: int) -> int:
        return at + (6 << (flags & 7) if flags & 128 else 0)

    def after_blocks(at: int) -> int:
        while file[at]:
            at += file[at] + 1
        return at + 1

    at = after_palette(13, file[10])
    while file[at] != ord(","):
        at = after_blocks(at + 2) if file[at] == ord("!") else at + 1
    left, top, width, height, flags = struct.unpack_from("<4HB", file, at + 1)
    first_frame = file[: after_blocks(after_palette(at + 10, flags) + 1)] + b";"
    screen = struct.unpack_from("<2H", file, 6)
    return Prepared(first_frame, max(screen[0], left + width), max(screen[1], top + height))


def _bmp(file: bytes) -> Prepared:
    _require_length(file, int.from_bytes(file[2:6], "little"))
    width, height = struct.unpack_from("<2H" if file[14] == 12 else "<2i", file, 18)
    return Prepared(file, width, abs(height))


def _webp(file: bytes) -> Prepared:
    _require_length(file, 8 + int.from_bytes(file[4:8], "little"))
    if file[12:16] == b"VP8 ":
        width, height = struct.unpack_from("<2H", file, 26)
        return Prepared(file, width % 2**14, height % 2**14)
    at, bits = {b"VP8L": (21, 14), b"VP8X": (24, 24)}[file[12:16]]
    height, width = divmod(int.from_bytes(file[at : at + 6], "little") % 4**bits, 2**bits)
    if file[12:16] == b"VP8L":
        return Prepared(file, width + 1, height + 1)
    at = 12
    while at < len(file) and not file.startswith(b"EXIF", at):
        length = int.from_bytes(file[at + 4 : at + 8], "little")
        at += 8 + length + length % 2
    plain = file[:20] + bytes([file[20] & ~_WEBP_HAS_PROFILE_OR_EXIF]) + file[21:]
    return Prepared(plain, width + 1, height + 1, _orientation(file[at + 8 :]))


def _require_length(file: bytes, length: int) -> None:
    if len(file) < length:
        raise InputError(DAMAGED)


def _orientation(exif: bytes) -> int:
    """Tags that are missing or damaged leave the picture as it is."""
    exif = exif.removeprefix(_EXIF_START)
    order = "<" if exif.startswith(b"II") else ">"
    try:
        (at,) = struct.unpack_from(f"{order}4xI", exif)
        (count,) = struct.unpack_from(f"{order}H", exif[at:])
        tags = dict(struct.iter_unpack(f"{order}H6xH2x", exif[at + 2 : at + 2 + 12 * count]))
    except struct.error:
        return 1
    return int(tags[_ORIENTATION_TAG]) if tags.get(_ORIENTATION_TAG) in range(1, 9) else 1


_READERS: dict[str, Callable[[bytes], Prepared]] = {"PNG": _png, "JPEG": _jpeg, "GIF": _gif, "BMP": _bmp, "WebP": _webp}
