"""The binary form of a frame. The other end is static/js/shared/wire.js.

A frame is a 4-byte length, that much JSON, and then what has changed in its arrays since the socket's last frame. The
arrays are laid end to end, each padded to whole words of 8 bytes. One bit for each word says whether it has changed,
and after those bits come the changed words, each XORed with what it was. What an array did not have before was zero.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic_core import to_json

from fabl.web.edition import EDITION

_WORD = 8


class Packer:
    """Packs the frames of one socket. Each must be sent, and in this order."""

    def __init__(self) -> None:
        self._last: dict[tuple[int, str], bytes] = {}
        self._greeting = {"edition": EDITION}

    def pack(self, header: Mapping[str, object], planes: Sequence[Mapping[str, NDArray[Any]]] = ()) -> bytes:
        """The JSON gains `arrays`: for each group of planes, each one's name with its type and its length."""
        index, now, before = [], {}, []
        for number, group in enumerate(planes):
            entries = {}
            for name, array in group.items():
                entries[name] = (array.dtype.char, array.size)
                new = now[number, name] = array.tobytes() + bytes(-array.nbytes % _WORD)
                old = self._last.get((number, name), b"")
                before.append(old if len(old) == len(new) else old[: len(new)].ljust(len(new), b"\0"))
            index.append(entries)
        words = np.frombuffer(b"".join(now.values()), np.uint64) ^ np.frombuffer(b"".join(before), np.uint64)
        changed = words != 0
        text = to_json({**self._greeting, **header, "arrays": index}, inf_nan_mode="null")
        self._last, self._greeting = now, {}
        return b"".join([len(text).to_bytes(4, "little"), text, np.packbits(changed).data, words[changed].data])
