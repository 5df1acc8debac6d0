"""An agent as bytes. The format holds numbers and square names only, so reading a file can run no code."""

import struct
import zlib

import numpy as np
from pydantic import Field, ValidationError

from fabl.errors import InputError, Model, explain
from fabl.othello.agent import OthelloAgent
from fabl.othello.game import SQUARES
from fabl.othello.kernels.table import ENTRY, MOST_ENTRIES
from fabl.othello.settings import SIZES
from fabl.othello.shapes import Layout
from fabl.wording import shown, too_new

VERSION = 1
SUFFIX = ".fabl-agent"
MOST_BYTES = 8 * 2**20
"""For a file, and for what it unpacks to. A full table takes 8,000,000."""

_MAGIC = b"FABL-OTHELLO"
_PREFIX = struct.Struct(f"<{len(_MAGIC)}sI")
_MOST_HEADER_BYTES = 2**14
_ROUNDING = 1e-9
_WEIGHT = np.dtype("<i4")


class _Header(Model):
    size: int
    moves: int = Field(ge=0, lt=2**53)
    games: int = Field(ge=0, lt=2**53)
    layout: Layout | None


def to_bytes(agent: OthelloAgent) -> bytes:
    header = _Header(size=agent.size, moves=agent.moves, games=agent.games, layout=agent.layout)
    if agent.layout:
        body = agent.network.weights.astype(_WEIGHT)
    else:
        entries = agent.entries()
        body = entries[np.lexsort((entries["square"], entries["theirs"], entries["mine"]))]
    return _PREFIX.pack(_MAGIC, VERSION) + zlib.compress(header.model_dump_json().encode() + b"\n" + body.tobytes())


def from_bytes(data: bytes) -> OthelloAgent:
    if not data.startswith(_MAGIC):
        raise InputError("This is not an Othello agent saved by FABL Lab.")
    if len(data) < _PREFIX.size:
        raise _damaged("it is cut short")
    _, version = _PREFIX.unpack_from(data)
    if version > VERSION:
        raise InputError(too_new("The agent", version))
    if len(data) > MOST_BYTES:
        raise InputError(f"An agent's file may have at most {MOST_BYTES >> 20} MiB.")
    text, _, body = _unpack(data[_PREFIX.size :]).partition(b"\n")
    if len(text) > _MOST_HEADER_BYTES:
        raise _damaged("its header is too long")
    try:
        header = _Header.model_validate_json(text)
    except ValidationError as error:
        cause = explain(error, lambda named: shown(named.name))
        raise InputError(f"The header of the agent's file is damaged. {cause}") from None
    if version < 1 or header.size not in SIZES:
        raise _damaged("its version or its board's size does not exist")
    agent = _network(header.size, header.layout, body) if header.layout else _table(header.size, body)
    agent.moves, agent.games = header.moves, header.games
    return agent


def _damaged(cause: str) -> InputError:
    return InputError(f"The agent's file is damaged: {cause}.")


def _unpack(packed: bytes) -> bytes:
    stream = zlib.decompressobj()
    try:
        unpacked = stream.decompress(packed, MOST_BYTES + 1)
    except zlib.error:
        raise _damaged("its bytes have changed since it was saved") from None
    if len(unpacked) > MOST_BYTES:
        raise InputError(f"An agent's file may unpack to at most {MOST_BYTES >> 20} MiB.")
    if not stream.eof:
        raise _damaged("it is cut short")
    if stream.unused_data:
        raise _damaged("something follows its end")
    return unpacked


def _network(size: int, layout: Layout, body: bytes) -> OthelloAgent:
    board = {name for name, square in SQUARES.items() if max(divmod(square, 8)) < size}
    if not layout.shapes or any(len(board.intersection(shape)) < len(shape) for shape in layout.shapes):
        raise _damaged("a network needs shapes made of different squares of the board")
    if len(body) != layout.stages * layout.weights_a_stage * _WEIGHT.itemsize:
        raise _damaged("its weights do not fit its shapes")
    agent = OthelloAgent(size, layout)
    agent.network.weights[:] = np.frombuffer(body, _WEIGHT).reshape(layout.stages, -1)
    return agent


def _table(size: int, body: bytes) -> OthelloAgent:
    if len(body) % ENTRY.itemsize or len(body) > MOST_ENTRIES * ENTRY.itemsize:
        raise _damaged(f"a table must have a whole number of entries, and at most {MOST_ENTRIES:,}")
    entries = np.frombuffer(body, ENTRY).copy()
    if not np.all((np.abs(entries["value"]) <= 1 + _ROUNDING) & (entries["tries"] > 0)):
        raise _damaged("every move of a table must have been tried, and have a value from −1 to 1")
    agent = OthelloAgent(size)
    agent.set_entries(entries)
    return agent
