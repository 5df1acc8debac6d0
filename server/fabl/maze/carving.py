"""Ways to join the cells of a grid. Each opens doors: `doors[cell, 0]` to the right, `doors[cell, 1]` below."""

import numpy as np
from numpy.typing import NDArray

from fabl.runtime.compiling import jitable, kernel

Doors = NDArray[np.bool_]
Rng = NDArray[np.uint64]
"""The state of a SplitMix64 generator. It is our own, so that no library's update can change a seed's maze."""

_ROOM_SIDE = 4


def new_rng(seed: int) -> Rng:
    return np.array([seed], np.uint64)


def shuffled(places: NDArray[np.intp], rng: Rng) -> NDArray[np.intp]:
    places = places.copy()
    _shuffle(places, rng)
    return places


def inner_doors(rows: int, cols: int) -> Doors:
    """Every door that leads to another cell."""
    doors = np.ones((rows, cols, 2), np.bool_)
    doors[:, -1, 0] = doors[-1, :, 1] = False
    return doors.reshape(-1, 2)


def depth_first(rows: int, cols: int, rng: Rng) -> Doors:
    doors = np.zeros((rows * cols, 2), np.bool_)
    _dig(doors, cols, np.full(rows * cols, -1), rng)
    return doors


def kruskal(rows: int, cols: int, rng: Rng) -> Doors:
    doors = np.zeros((rows * cols, 2), np.bool_)
    _join(doors, cols, shuffled(np.flatnonzero(inner_doors(rows, cols)), rng), np.arange(rows * cols))
    return doors


def wilson(rows: int, cols: int, rng: Rng) -> Doors:
    doors = np.zeros((rows * cols, 2), np.bool_)
    _walk(doors, cols, np.full(rows * cols, -1), np.zeros(rows * cols, np.bool_), rng)
    return doors


def rooms(rows: int, cols: int, rng: Rng) -> Doors:
    """Splits the floor by a wall with one door, and the parts again, until they are small."""
    doors = inner_doors(rows, cols)
    plan = doors.reshape(rows, cols, 2)
    parts = [plan]
    while parts:
        part = parts.pop()
        if part.shape[0] > part.shape[1]:
            part = part.transpose(1, 0, 2)[:, :, ::-1]
        height, width, _ = part.shape
        # The whole floor is split even when it is small, or it would hold no wall at all.
        if width > _ROOM_SIDE or (part.size == plan.size and width > 1):
            least = min(2, width // 2)
            split = least + _random_below(rng, width - 2 * least + 1)
            part[:, split - 1, 0] = np.arange(height) == _random_below(rng, height)
            parts += [part[:, :split], part[:, split:]]
    return doors


@jitable
def _below(rng: Rng, count: int) -> int:
    rng[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = rng[0]
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return int(np.int64((bits ^ bits >> np.uint64(31)) % np.uint64(count)))


@kernel
def _random_below(rng: Rng, count: int) -> int:
    return _below(rng, count)


@kernel
def _shuffle(places: NDArray[np.intp], rng: Rng) -> None:
    for last in range(len(places) - 1, 0, -1):
        other = _below(rng, last + 1)
        places[last], places[other] = places[other], places[last]


@jitable
def _beside(cell: int, move: int, cols: int, size: int) -> int:
    """The cell one move away, or `cell` itself at the edge."""
    if move == 0:
        return cell - cols if cell >= cols else cell
    if move == 1:
        return cell + 1 if cell % cols < cols - 1 else cell
    if move == 2:
        return cell + cols if cell + cols < size else cell
    return cell - 1 if cell % cols else cell


@jitable
def _open(doors: Doors, cell: int, other: int, cols: int) -> None:
    doors[min(cell, other), 1 if abs(cell - other) == cols else 0] = True


@kernel
def _dig(doors: Doors, cols: int, came_from: NDArray[np.intp], rng: Rng) -> None:
    size = len(doors)
    cell = _below(rng, size)
    came_from[cell] = size
    while cell != size:
        choices, chosen = 0, cell
        for move in range(4):
            other = _beside(cell, move, cols, size)
            if came_from[other] < 0:
                choices += 1
                if _below(rng, choices) == 0:
                    chosen = other
        if choices:
            _open(doors, cell, chosen, cols)
            came_from[chosen] = cell
        cell = chosen if choices else came_from[cell]


@jitable
def _root(parents: NDArray[np.intp], cell: int) -> int:
    while parents[cell] != cell:
        parents[cell] = parents[parents[cell]]
        cell = parents[cell]
    return cell


@kernel
def _join(doors: Doors, cols: int, order: NDArray[np.intp], parents: NDArray[np.intp]) -> None:
    for door in order:
        cell, below = door // 2, door % 2
        ours, theirs = _root(parents, cell), _root(parents, cell + (cols if below else 1))
        if ours != theirs:
            parents[ours] = theirs
            doors[cell, below] = True


@kernel
def _walk(doors: Doors, cols: int, last_exit: NDArray[np.intp], joined: NDArray[np.bool_], rng: Rng) -> None:
    size = len(doors)
    joined[_below(rng, size)] = True
    for origin in range(size):
        cell = origin
        while not joined[cell]:
            last_exit[cell] = _beside(cell, _below(rng, 4), cols, size)
            cell = last_exit[cell]
        # Following the last exits erases the walk's loops, just as FABL's final actions do.
        cell = origin
        while not joined[cell]:
            joined[cell] = True
            _open(doors, cell, last_exit[cell], cols)
            cell = last_exit[cell]
