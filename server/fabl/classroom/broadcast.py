"""A page's race that can also be shown to a class."""

import math
import time
from collections.abc import Callable

from fabl.classroom.shared_frames import Parts, PartsBuilder
from fabl.lab.commands import Broadcast, Command
from fabl.lab.session import Session
from fabl.race.recipe import CurrentCatalogue, built_in_catalogue
from fabl.race.stepper import SlicedWork
from fabl.runtime.quota import Quota

Publish = Callable[[Broadcast, Parts], None]
"""It must not wait. It also decides whether that tab leads that room."""

FRAME_SECONDS = 0.08
# Over all panes. A larger maze gets fewer frames.
_CELLS_A_SECOND = 100_000


class BroadcastingSession(Session):
    def __init__(
        self,
        publish: Publish,
        clock: Callable[[], float] = time.monotonic,
        quota: Quota | None = None,
        current_catalogue: CurrentCatalogue = built_in_catalogue,
    ) -> None:
        super().__init__(clock, quota, current_catalogue)
        self._publish = publish
        self._target: Broadcast | None = None
        self._builder: PartsBuilder | None = None
        self._unshared, self._due = False, 0.0

    def idle_seconds(self) -> float:
        return min(super().idle_seconds(), max(0.0, self._due - self._now()) if self._can_share else math.inf)

    def work(self, seconds: float) -> None:
        super().work(seconds)
        self._unshared |= self._changed
        # A hidden page confirms no frames, so this may be its last turn.
        if self._can_share and (self._now() >= self._due or self._view.hidden):
            self._share()

    @property
    def _can_share(self) -> bool:
        """Students see where a replay ends, and not its way there."""
        return bool(self._target and self._unshared and self._stepper and not self._task)

    def _execute(self, command: Command) -> SlicedWork:
        if isinstance(command, Broadcast):
            self._target, self._builder = command if command.room else None, None
            return iter(())
        return super()._execute(command)

    def _share(self) -> None:
        assert self._target
        race, playback, now = self.race, self._playback, self._now()
        if self._builder is None or self._builder.race is not race:
            self._builder = PartsBuilder(race)
        playing = playback.playing and not self._view.hidden
        self._publish(self._target, self._builder.parts(self._view, self._close_up, playing, playback.holding))
        period = max(FRAME_SECONDS, min(1.0, race.setup.maze.size * len(race.agents) / _CELLS_A_SECOND))
        self._unshared = False
        if now >= self._due:
            # A busy server gives turns late. The next frame then comes sooner, but only one is made up for.
            self._due = max(self._due + period, now)
