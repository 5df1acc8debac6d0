"""One page's self-play, step by step: commands in, frames out. A run is its settings, its seed and a count of steps."""

import time
from collections import deque
from collections.abc import Callable
from typing import Annotated, Literal, NotRequired, Self, TypedDict

from pydantic import Field, TypeAdapter, model_validator

from fabl.errors import InputError
from fabl.lab.commands import Episode, Numbered, Pause, Play, Refusal, Step
from fabl.lab.othello import limits
from fabl.lab.othello.scene import SelfPlayScene, scene
from fabl.lab.playback import PlaybackClock, Speed
from fabl.othello.trainer import Trainer

DEFAULT_SPEED = 2
# Up to this speed a return is animated, and the run lingers on these steps so that their sentence can be read.
_CLOSE_UP_SPEED = 4
_HOLD_SECONDS = {"flag": 0.3, "end": 1.0, "return": 1.6, "drop": 0.5, "restart": 1.0}
# Few, because on 4 × 4 the end of a game may walk all of White's lines.
_STEPS_A_SLICE = 250


class OpenSelfPlay(Numbered):
    type: Literal["open"]
    settings: limits.PageSettings
    seed: limits.Seed
    step: int = Field(0, ge=0, lt=2**53)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.settings.size > 4 and self.settings.learner == "table":
            raise InputError("On 6 × 6 and 8 × 8 the page shows the network. The command line also trains a table.")
        return self


class PaceSelfPlay(Numbered):
    type: Literal["pace"]
    speed: Speed
    hidden: bool = False
    """A hidden page's run waits, and costs nothing."""


Command = Annotated[OpenSelfPlay | Play | Pause | PaceSelfPlay | Step | Episode, Field(discriminator="type")]
COMMAND: TypeAdapter[Command] = TypeAdapter(Command)


class WatchFrame(TypedDict):
    answered: int
    playing: bool
    refusals: list[Refusal]
    scene: NotRequired[SelfPlayScene]


class Watch:
    may_block = False

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._now = clock
        self._playback = PlaybackClock(clock, DEFAULT_SPEED)
        self._waiting: deque[Command] = deque()
        self._opened: OpenSelfPlay | None = None
        self._trainer: Trainer | None = None
        self._goal: int | None = None
        """The step that it is on its way to."""
        self._answered = 0
        self._refusals: list[Refusal] = []
        self._changed = False

    @property
    def backlog(self) -> int:
        return len(self._waiting)

    @property
    def has_news(self) -> bool:
        return self._changed and self._goal is None

    @property
    def hurried(self) -> bool:
        return bool(self._waiting) or self._goal is not None or self._playback.behind

    def idle_seconds(self) -> float:
        return self._playback.idle_seconds()

    def submit(self, command: Command) -> None:
        self._waiting.append(command)

    def work(self, seconds: float) -> None:
        deadline = self._now() + seconds
        while self._work_a_little() and self._now() < deadline:
            pass

    def frame(self) -> tuple[WatchFrame, tuple[()]]:
        frame: WatchFrame = {"answered": self._answered, "playing": self._playback.playing, "refusals": self._refusals}
        self._refusals, self._changed = [], False
        if self._opened and self._trainer:
            close_up = not self._playback.playing or self._playback.no_faster_than(_CLOSE_UP_SPEED)
            frame["scene"] = scene(self._trainer, self._opened.seed, close_up)
        return frame, ()

    def _work_a_little(self) -> bool:
        # These only move the goal, so a key that is held down costs one replay.
        if self._waiting and (self._goal is None or isinstance(self._waiting[0], Step | OpenSelfPlay)):
            command = self._waiting.popleft()
            self._answered, self._changed = command.id, True
            self._obey(command)
        elif self._goal is not None:
            self._approach(self._goal)
        elif self._trainer and (steps := self._playback.steps_due()):
            self._play(self._trainer, min(steps, _STEPS_A_SLICE))
            return self._playback.behind
        else:
            return False
        return True

    def _obey(self, command: Command) -> None:
        playback, trainer = self._playback, self._trainer
        match command:
            case OpenSelfPlay():
                playback.pause()
                self._opened, self._trainer, self._goal = command, Trainer(command.settings, command.seed), command.step
            case PaceSelfPlay():
                playback.speed = command.speed
                playback.hide(command.hidden)
            case _ if trainer is None:
                self._refusals.append({"id": command.id, "text": "No run is open."})
            case Play() if trainer and trainer.moves < limits.WATCHED_MOVES:
                playback.play()
            case Step() if trainer:
                playback.pause()
                self._goal = max(0, (trainer.steps if self._goal is None else self._goal) + (-1 if command.back else 1))
            case Episode() if trainer:
                playback.pause()
                games = trainer.games
                while trainer.games == games and _skip(trainer, 1):
                    pass
            case _:
                playback.pause()

    def _approach(self, goal: int) -> None:
        assert self._opened
        assert self._trainer
        if goal < self._trainer.steps:
            self._trainer = Trainer(self._opened.settings, self._opened.seed)
        if not _skip(self._trainer, min(goal - self._trainer.steps, _STEPS_A_SLICE)) or self._trainer.steps == goal:
            self._goal = None

    def _play(self, trainer: Trainer, steps: int) -> None:
        playback, close_up = self._playback, self._playback.no_faster_than(_CLOSE_UP_SPEED)
        playback.took(_skip(trainer, 1 if close_up else steps))
        self._changed = True
        if trainer.moves >= limits.WATCHED_MOVES:
            _skip(trainer, 1)  # the last move may have ended a game
            playback.pause()
        elif close_up and (seconds := _HOLD_SECONDS.get(trainer.event.kind)):
            playback.hold(seconds)


def _skip(trainer: Trainer, steps: int) -> int:
    """Returns the steps taken, which are fewer at the end of the run."""
    before = trainer.steps
    trainer.skip(steps, limits.WATCHED_MOVES)
    return trainer.steps - before
