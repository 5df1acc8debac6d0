"""One measured figure, and the timing that most parts share."""

import math
import time
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple


class Figure(NamedTuple):
    name: str
    value: float
    unit: str
    remark: str = ""
    key: str = ""
    """If a part's figures have keys, its JSON is one object of their values."""


Figures = Iterator[Figure]


def seconds_of(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def best_rates(loops: Mapping[str, Callable[[], int]], rounds: int) -> dict[str, float]:
    """Each loop returns the steps that it took. They take turns, so that other work slows all of them alike."""
    rates = dict.fromkeys(loops, -math.inf)
    for _ in range(rounds):
        for name, loop in loops.items():
            began = time.perf_counter()
            steps = loop()
            rates[name] = max(rates[name], steps / (time.perf_counter() - began))
    return rates
