"""Slows a sender down to a rate, after a first burst."""

import asyncio
import time


class Throttle:
    def __init__(self, rate: float, burst: float) -> None:
        self._rate, self._burst = rate, burst
        self._credit, self._at = burst, time.monotonic()

    async def spend(self, amount: float) -> None:
        now = time.monotonic()
        self._credit = min(self._burst, self._credit + (now - self._at) * self._rate) - amount
        self._at = now
        if self._credit < 0:
            await asyncio.sleep(-self._credit / self._rate)
