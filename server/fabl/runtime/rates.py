"""Measures a load, and limits a rate."""

import math
import time

_MEMORY_SECONDS = 2.0


class Meter:
    """How much of a core something has used in the last few seconds."""

    def __init__(self) -> None:
        self._seconds, self._at = 0.0, time.monotonic()

    @property
    def share(self) -> float:
        return self._seconds * math.exp((self._at - time.monotonic()) / _MEMORY_SECONDS) / _MEMORY_SECONDS

    def add(self, seconds: float) -> None:
        self._seconds, self._at = self.share * _MEMORY_SECONDS + seconds, time.monotonic()


class Throttle:
    """Slows a sender down to a rate, after a first burst."""

    def __init__(self, rate: float, burst: float) -> None:
        self._rate, self._burst = rate, burst
        self._credit, self._at = burst, time.monotonic()

    def delay_for(self, amount: float) -> float:
        """Spends that much, and gives the seconds to wait before spending more."""
        now = time.monotonic()
        self._credit = min(self._burst, self._credit + (now - self._at) * self._rate) - amount
        self._at = now
        return max(0.0, -self._credit / self._rate)

    def allows(self, amount: float) -> bool:
        """For a sender that is refused, and not slowed down. What is refused is not spent."""
        if refused := self.delay_for(amount) > 0:
            self._credit += amount
        return not refused
