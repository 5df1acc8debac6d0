"""The binary form of a frame. The other end is static/js/shared/transport/wire.js.

A frame is a 4-byte length, that much JSON, and then its arrays that differ from those of the socket's last frame.
These are laid end to end, each padded to whole words of 8 bytes. One bit for each word says whether it has changed,
and after those bits come the changed words, each XORed with what it was. What an array did not have before was zero.

A long frame goes as several messages, because the event loop compresses each message in one go and serves no other
page meanwhile. Every message but the last has `PIECE_BYTES` bytes.
"""

from collections.abc import Mapping, Sequence
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray
from pydantic_core import from_json, to_json

from fabl.web.edition import EDITION

PIECE_BYTES = 2**16
_WORD = 8

_Groups = Sequence[Mapping[str, NDArray[Any]]]


class Arrays:
    """A frame's planes, as they were when this was made. Sockets that send the same ones can share it, and its work."""

    def __init__(self, groups: _Groups = ()) -> None:
        self._groups = [
            {name: (array.tobytes(), array.dtype.char, array.size) for name, array in group.items()} for group in groups
        ]
        self._differences: WeakKeyDictionary[Arrays, tuple[object, bytes]] = WeakKeyDictionary()

    def since(self, last: "Arrays") -> tuple[object, bytes]:
        """For each group, each plane's type and length, or None if it is as it was; and the bytes that have changed."""
        if found := self._differences.get(last):
            return found
        index, olds, news = [], [], []
        for number, group in enumerate(self._groups):
            entries: dict[str, tuple[str, int] | None] = dict.fromkeys(group)
            before = last._groups[number] if number < len(last._groups) else {}
            for name, (new, kind, length) in group.items():
                if new != (old := before[name][0] if name in before else None):
                    entries[name], size = (kind, length), len(new) + -len(new) % _WORD
                    olds.append((old or b"")[:size].ljust(size, b"\0"))
                    news.append(new.ljust(size, b"\0"))
            index.append(entries)
        words = np.frombuffer(b"".join(news), np.uint64) ^ np.frombuffer(b"".join(olds), np.uint64)
        changed = words.astype(bool)
        # words[changed] would let go of the GIL, and on a busy server winning it back takes longer than all of this.
        found = self._differences[last] = index, np.packbits(changed).tobytes() + words[changed.nonzero()].tobytes()
        return found


class Packer:
    """Packs the frames of one socket. Each must be sent, and in this order. A plane's name must keep its type."""

    def __init__(self) -> None:
        self._last = Arrays()
        self._greeting = {"edition": EDITION}

    def pack(self, header: Mapping[str, object], planes: _Groups | Arrays = ()) -> bytes:
        """The JSON gains `arrays`, which says what the bytes after it hold."""
        arrays = planes if isinstance(planes, Arrays) else Arrays(planes)
        index, changes = arrays.since(self._last)
        text = to_json({**self._greeting, **header, "arrays": index}, inf_nan_mode="null")
        self._last, self._greeting = arrays, {}
        return len(text).to_bytes(4, "little") + text + changes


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
