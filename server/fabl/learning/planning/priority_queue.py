"""A priority queue of state–action pairs, as a binary heap."""

from typing import NamedTuple

from fabl.learning.state import (
    FloatPerPair,
    Int,
    IntPerPair,
)
from fabl.learning.values import (
    signed,
)
from fabl.runtime.compiling import inlined


class PriorityQueue(NamedTuple):
    length: Int
    heap: IntPerPair
    place: IntPerPair
    """Each pair's place in the heap, counted from 1; 0 if it is not queued."""
    priority: FloatPerPair


@inlined
def push(queue: PriorityQueue, pair: int, priority: float) -> None:
    """A pair that is queued already keeps the higher of its two priorities."""
    place = signed(queue.place[pair])
    if not place:
        place = queue.length[0] = queue.length[0] + 1
    elif priority <= queue.priority[pair]:
        return
    queue.priority[pair] = priority
    while place > 1 and _priority_at(queue, place >> 1) < priority:
        _put(queue, queue.heap[(place >> 1) - 1], place)
        place >>= 1
    _put(queue, pair, place)


@inlined
def pop(queue: PriorityQueue) -> int:
    """Takes out the pair of the highest priority."""
    left = queue.length[0] = queue.length[0] - 1
    top, last, place = queue.heap[0], queue.heap[left], 1
    while 2 * place <= left:
        child = 2 * place
        if child < left and _priority_at(queue, child + 1) > _priority_at(queue, child):
            child += 1
        if _priority_at(queue, child) <= queue.priority[last]:
            break
        _put(queue, queue.heap[child - 1], place)
        place = child
    _put(queue, last, place)
    queue.place[top] = 0
    return signed(top)


@inlined
def _priority_at(queue: PriorityQueue, place: int) -> float:
    return float(queue.priority[queue.heap[place - 1]])


@inlined
def _put(queue: PriorityQueue, pair: int, place: int) -> None:
    queue.heap[place - 1], queue.place[pair] = pair, place
