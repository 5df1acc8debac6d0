"""A rule's tape grows with the episode, and checkpoints of one episode share what was already on it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Chunks = tuple[NDArray[Any], ...]

# The loop is given no more steps at a time than the tape has room for.
LEAST_ROOM = 1 << 15


def with_room(tape: NDArray[Any], used: int) -> NDArray[Any]:
    """The tape, or a copy: larger if it is nearly full, smaller if a long episode has left it idle."""
    if used + LEAST_ROOM <= len(tape) <= 8 * (used + LEAST_ROOM):
        return tape
    return joined((tape[:used],), tape.dtype)


def extended(saved: Chunks, tape: NDArray[Any], used: int) -> Chunks:
    """`saved`, which holds the beginning of the tape, and a chunk for the rest."""
    done = sum(map(len, saved))
    return (*saved, tape[done:used].copy()) if used > done else saved


def joined(chunks: Chunks, dtype: np.dtype[Any]) -> NDArray[Any]:
    used = sum(map(len, chunks))
    tape = np.empty(used + used // 2 + 2 * LEAST_ROOM, dtype)
    if chunks:
        np.concatenate(chunks, out=tape[:used])
    return tape
