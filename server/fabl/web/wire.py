"""The binary form of a frame. The other end is static/js/shared/transport/wire.js.

A frame is a 4-byte length, that much JSON, and then its arrays that differ from those of the socket's last frame.
These are laid end to end, each padded to whole words of 8 bytes. One bit for each word says whether it has changed,
and after those bits come the changed words, each XORed with what it was. What an array did not have before was zero.

A long frame goes as several messages, because the event loop compresses each message in one go and serves no other
page meanwhile. Every message but the last has `PIECE_BYTES` bytes.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic_core import from_json, to_json

from fabl.web.edition import EDITION

PIECE_BYTES = 2**16
_WORD = 8


class Packer:
    """Packs the frames of one socket. Each must be sent, and in this order. A plane's name must keep its type."""

    def __init__(self) -> None:
        self._last: dict[tuple[int, str], bytes] = {}
        self._greeting = {"edition": EDITION}

    def pack(self, header: Mapping[str, object], planes: Sequence[Mapping[str, NDArray[Any]]] = ()) -> bytes:
        """The JSON gains `arrays`: for each group, each plane's type and length, or null if it is as it was."""
        index, last, now, olds, news = [], self._last, {}, [], []
        for number, group in enumerate(planes):
            entries: dict[str, tuple[str, int] | None] = dict.fromkeys(group)
            for name, array in group.items():
                new = now[number, name] = array.tobytes()
                if new != (old := last.get((number, name))):
                    entries[name], size = (array.dtype.char, array.size), len(new) + -len(new) % _WORD
                    olds.append((old or b"")[:size].ljust(size, b"\0"))
                    news.append(new.ljust(size, b"\0"))
            index.append(entries)
        words = np.frombuffer(b"".join(news), np.uint64) ^ np.frombuffer(b"".join(olds), np.uint64)
        changed = words.astype(bool)
        text = to_json({**self._greeting, **header, "arrays": index}, inf_nan_mode="null")
        self._last, self._greeting = now, {}
        # words[changed] would let go of the GIL, and on a busy server winning it back takes longer than all of this.
        parts = (text, np.packbits(changed).tobytes(), words[changed.nonzero()].tobytes())
        return len(text).to_bytes(4, "little") + b"".join(parts)


def pieces_of(frame: bytes) -> list[bytes]:
    if len(frame) % PIECE_BYTES == 0:
        frame += b"\0"  # so that the last piece is a short one
    return [frame[start : start + PIECE_BYTES] for start in range(0, len(frame), PIECE_BYTES)]


class HeaderReader:
    """Reads the JSON of a socket's frames, for clients that draw nothing."""

    def __init__(self) -> None:
        self._frame = b""

    def read(self, piece: bytes) -> Any:
        """None until the frame is whole."""
        self._frame += piece
        if len(piece) == PIECE_BYTES:
            return None
        frame, self._frame = self._frame, b""
        return from_json(frame[4 : 4 + int.from_bytes(frame[:4], "little")])
