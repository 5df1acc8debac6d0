"""One page's self-play, step by step. A run is its settings, its seed and a count of steps."""

import time
from collections.abc import Callable
from typing import Annotated, Literal, NotRequired, Self, TypedDict

from pydantic import Field, TypeAdapter, model_validator

from fabl.errors import InputError
from fabl.lab.commands import Episode, Numbered, Pause, Play, Step
from fabl.lab.live import LiveSession, Refusal
from fabl.lab.othello import limits
from fabl.lab.othello.scene import SelfPlayScene, scene
from fabl.lab.playback import Speed
from fabl.othello.trainer import Trainer

DEFAULT_SPEED = 2
# Up to this speed a return is animated, and the run waits at these steps so that their sentence can be read.
_CLOSE_UP_SPEED = 4
_HOLD_SECONDS = {"flag": 0.3, "end": 1.0, "return": 1.6, "drop": 0.5, "restart": 1.0}
# A fixed, small number. On 4 × 4 the end of a game may search all of White's lines, so a slice can suddenly take
# a hundred times longer than the last one, and a `SliceSize` could not foresee that.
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


class Watch(LiveSession[Command]):
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        super().__init__(clock, DEFAULT_SPEED)
        self._opened: OpenSelfPlay | None = None
        self._trainer: Trainer | None = None
        self._goal: int | None = None
        """The step that it is on its way to."""

    @property
    def has_news(self) -> bool:
        return self._changed and self._goal is None

    @property
    def busy(self) -> bool:
        return self._goal is not None or super().busy

    def frame(self) -> tuple[WatchFrame, tuple[()]]:
        frame = WatchFrame(answered=self._answered, playing=self._playback.playing, refusals=self._take_refusals())
        if self._opened and self._trainer:
            close_up = not self._playback.playing or self._playback.no_faster_than(_CLOSE_UP_SPEED)
            frame["scene"] = scene(self._trainer, self._opened.seed, close_up)
        return frame, ()

    def _work_a_little(self) -> bool:
        # During a replay, a step or a new run only moves its goal. So a key that is held down costs one replay.
        if self._waiting and (self._goal is None or isinstance(self._waiting[0], Step | OpenSelfPlay)):
            command = self._waiting.popleft()
            self._answered, self._changed = command.id, True
            self._execute(command)
        elif self._goal is not None:
            self._approach(self._goal)
        elif self._trainer and (steps := self._playback.steps_due()):
            self._play(self._trainer, min(steps, _STEPS_A_SLICE))
            return self._playback.behind
        else:
            return False
        return True

    def _execute(self, command: Command) -> None:
        playback, trainer = self._playback, self._trainer
        if isinstance(command, PaceSelfPlay):
            playback.speed = command.speed
            playback.hide(command.hidden)
        elif isinstance(command, OpenSelfPlay):
            playback.pause()
            self._opened, self._trainer, self._goal = command, Trainer(command.settings, command.seed), command.step
        elif trainer is None:
            self._refusals.append({"id": command.id, "text": "No run is open."})
        elif isinstance(command, Play) and trainer.moves < limits.WATCHED_MOVES:
            playback.play()
        else:
            playback.pause()
            if isinstance(command, Step):
                self._goal = max(0, (trainer.steps if self._goal is None else self._goal) + (-1 if command.back else 1))
            elif isinstance(command, Episode):
                games = trainer.games
                while trainer.games == games and _skip(trainer, 1):
                    pass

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
