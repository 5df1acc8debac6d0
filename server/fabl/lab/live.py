"""What every session behind a socket shares: commands in, frames out. It works in short slices, and does no I/O."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, TypedDict, TypeVar

from numpy.typing import NDArray

from fabl.lab.playback import PlaybackClock, Speed

Command = TypeVar("Command")

Planes = dict[str, NDArray[Any]]
"""Arrays that travel as bytes, by name."""


class Refusal(TypedDict):
    """Why the command with that number was not carried out."""

    id: int
    text: str


class LiveSession(ABC, Generic[Command]):
    """Only one thread calls it at a time."""

    def __init__(self, clock: Callable[[], float], speed: Speed) -> None:
        self._now = clock
        self._playback = PlaybackClock(clock, speed)
        self._waiting: deque[Command] = deque()
        self._answered = 0
        self._refusals: list[Refusal] = []
        self._changed = False

    @property
    def backlog(self) -> int:
        return len(self._waiting)

    @property
    def has_news(self) -> bool:
        """Whether a frame now would show something new."""
        return self._changed

    @property
    def busy(self) -> bool:
        """Whether it wants `work` called again at once: to carry out a command, or to keep up its speed."""
        return bool(self._waiting) or self._playback.behind

    @property
    def may_block(self) -> bool:
        """Whether `work` may have to wait for another process."""
        return False

    def idle_seconds(self) -> float:
        return self._playback.idle_seconds()

    def submit(self, command: Command) -> None:
        self._waiting.append(command)

    def work(self, seconds: float) -> None:
        """Carry out commands, replay or play, for about that long at most. With 0, do the least that is worth doing."""
        deadline = self._now() + seconds
        while self._work_a_little() and self._now() < deadline:
            pass

    @abstractmethod
    def frame(self) -> tuple[Mapping[str, object], Sequence[Planes]]: ...

    @abstractmethod
    def _work_a_little(self) -> bool:
        """Returns whether there may be more to do at once."""

    def _take_refusals(self) -> list[Refusal]:
        """Call this once for each frame. It also notes that the page is now up to date."""
        refusals, self._refusals, self._changed = self._refusals, [], False
        return refusals
