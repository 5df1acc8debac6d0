"""Slows a sender down to a rate, after a first burst."""

import time


class Throttle:
    def __init__(self, rate: float, burst: float) -> None:
        self._rate, self._burst = rate, burst
        self._credit, self._at = burst, time.monotonic()

    def delay_for(self, amount: float) -> float:
        """Spends that much, and gives the seconds to wait before spending more."""
        now = time.monotonic()
        self._credit = min(self._burst, self._credit + (now - self._at) * self._rate) - amount
        self._at = now
        return max(0.0, -self._credit / self._rate)
