"""Playing at a set speed: how many steps are due, and when the next one is."""

import math
from collections.abc import Callable
from typing import Annotated

from pydantic import Field

Speed = Annotated[float, Field(ge=0.1, le=1e9)] | None
"""Steps a second, or None for full speed."""

_FULL_SPEED_STEPS = 10**9
# A run that falls behind, as after a laptop's sleep, does not rush to catch up.
_MOST_SECONDS_OWED = 0.25


class PlaybackClock:
    def __init__(self, clock: Callable[[], float], speed: Speed) -> None:
        self._now = clock
        self.speed = speed
        self.playing = False
        self._hidden = False
        self._owed = self._counted_at = self._hold_until = 0.0

    def play(self) -> None:
        """The first step is due at once."""
        self.playing, self._owed, self._counted_at = True, 1.0, self._now()

    def pause(self) -> None:
        self.playing, self._hold_until = False, 0.0

    def hold(self, seconds: float) -> None:
        """Stand still for a while, and then go on. 0 ends a hold."""
        self._hold_until = self._counted_at = self._now() + seconds
        self._owed = 0.0

    def hide(self, hidden: bool) -> None:
        """While its page is hidden, a run waits."""
        if self._hidden:
            self._counted_at = self._now()
        self._hidden = hidden

    @property
    def holding(self) -> bool:
        return self.playing and self._now() < self._hold_until

    @property
    def behind(self) -> bool:
        """Whether steps are overdue, as they always are at full speed."""
        return self.playing and not self._hidden and not self.holding and (not self.speed or self._owed >= 1)

    def no_faster_than(self, speed: float) -> bool:
        return self.speed is not None and self.speed <= speed

    def idle_seconds(self) -> float:
        """How long until the next step is due."""
        if not self.playing or self._hidden:
            return math.inf
        return max(0.0, self._counted_at + ((1 - self._owed) / self.speed if self.speed else 0) - self._now())

    def steps_due(self) -> int:
        if not self.playing or self._hidden or self.holding:
            return 0
        if not self.speed:
            return _FULL_SPEED_STEPS
        now = self._now()
        self._owed = min(self._owed + (now - self._counted_at) * self.speed, 1 + _MOST_SECONDS_OWED * self.speed)
        self._counted_at = now
        return int(self._owed)

    def took(self, steps: int) -> None:
        self._owed = max(0.0, self._owed - steps)
