"""How much of a core something has used of late."""

import math
import time

_MEMORY_SECONDS = 2.0


class Meter:
    def __init__(self) -> None:
        self._seconds, self._at = 0.0, time.monotonic()

    @property
    def share(self) -> float:
        return self._seconds * math.exp((self._at - time.monotonic()) / _MEMORY_SECONDS) / _MEMORY_SECONDS

    def add(self, seconds: float) -> None:
        self._seconds, self._at = self.share * _MEMORY_SECONDS + seconds, time.monotonic()
