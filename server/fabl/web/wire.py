"""The binary form of a frame: a 4-byte length, that much JSON, then arrays that the JSON points into."""

from collections.abc import Mapping, Sequence
from typing import Any

from numpy.typing import NDArray
from pydantic_core import to_json


def pack(header: Mapping[str, object], planes: Sequence[Mapping[str, NDArray[Any]]] = ()) -> bytes:
    """The JSON gains `planes`: for each group, each array's name with its type, offset and length in bytes."""
    parts, index, offset = [], [], 0
    for group in planes:
        entries = {}
        for name, array in group.items():
            entries[name] = (array.dtype.char, offset, array.nbytes)
            # Typed arrays in the page must begin on a multiple of their size.
            padding = -array.nbytes % 8
            parts += [array.tobytes(), bytes(padding)]
            offset += array.nbytes + padding
        index.append(entries)
    text = to_json({**header, "planes": index}, inf_nan_mode="null")
    text += b" " * (-(4 + len(text)) % 8)
    return b"".join([len(text).to_bytes(4, "little"), text, *parts])


class Packer:
    """Packs the frames of one socket, in the order in which they are sent."""

    pack = staticmethod(pack)
