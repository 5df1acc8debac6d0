"""Q in a hash table with an entry for each position and move that has been tried."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fabl.othello.kernels import entry_point
from fabl.othello.kernels.bits import lowest, without_lowest
from fabl.othello.kernels.rules import Record, Records
from fabl.runtime.compiling import inlined, jitable, unsigned

MOST_ENTRIES = 250_000

# A slot with no tries is free. This is also the layout in an agent's file.
ENTRY = np.dtype(
    [("mine", "<i8"), ("theirs", "<i8"), ("value", "<f8"), ("tries", "<u4"), ("square", "<i4")], align=True
)
_MOST_TRIES = 2**32 - 1


class ValueTable(NamedTuple):
    slots: Records
    """A power of two of them, never all in use."""
    used: NDArray[np.int64]


@inlined
def _stir(bits: int) -> int:
    bits *= unsigned(0x9E3779B97F4A7C15)
    return bits ^ bits >> unsigned(32)


@inlined
def _find(slots: Records, mine: int, theirs: int, square: int) -> int:
    """The slot that holds this move, or the free one where it belongs."""
    last = len(slots) - 1
    index = int(np.int64(_stir(_stir(_stir(unsigned(mine)) ^ unsigned(theirs)) + unsigned(square)))) & last
    while True:
        slot = slots[index]
        if not slot["tries"] or (slot["mine"] == mine and slot["theirs"] == theirs and slot["square"] == square):
            return index
        index = index + 1 & last


@jitable
def rate(table: ValueTable, node: Record, values: NDArray[np.float64], tries: NDArray[np.int64]) -> None:
    moves = node["legal"]
    while moves:
        square, moves = lowest(moves), without_lowest(moves)
        slot = table.slots[_find(table.slots, node["mine"], node["theirs"], square)]
        values[square], tries[square] = slot["value"], slot["tries"]


@jitable
def learn(table: ValueTable, node: Record, square: int, target: float, alpha: float) -> tuple[float, float]:
    """Moves Q towards the target, and returns it before and after. A full table takes no new moves."""
    slot = table.slots[_find(table.slots, node["mine"], node["theirs"], square)]
    if not slot["tries"]:
        if table.used[0] >= MOST_ENTRIES:
            return 0.0, 0.0
        table.used[0] += 1
        slot["mine"], slot["theirs"], slot["square"] = node["mine"], node["theirs"], square
    before = slot["value"]
    slot["value"] = (1 - alpha) * before + alpha * target
    slot["tries"] = min(slot["tries"] + 1, _MOST_TRIES)
    return before, slot["value"]


@entry_point
def fill(table: ValueTable, entries: Records) -> None:
    for entry in entries:
        index = _find(table.slots, entry["mine"], entry["theirs"], entry["square"])
        table.used[0] += not table.slots[index]["tries"]
        table.slots[index] = entry
