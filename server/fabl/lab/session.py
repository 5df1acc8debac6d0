"""One page's race: commands in, frames out. It works in short slices, and does no I/O."""

import math
import time
from collections import deque
from collections.abc import Callable
from typing import NotRequired, TypedDict

from fabl.errors import InputError, explain
from fabl.lab import commands
from fabl.lab.commands import Command, Refusal, SetView
from fabl.lab.playback import PlaybackClock
from fabl.lab.views.frames import FrameBuilder, Planes, RaceFrame
from fabl.learning.agent import MAX_EPISODES
from fabl.race.race import Race
from fabl.race.recipe import (
    DEFAULT_EPISODES,
    Change,
    CurrentCatalogue,
    Edit,
    Moment,
    Recipe,
    Tune,
    Walk,
    built_in_catalogue,
    check_pane,
)
from fabl.race.setup import edited, tuned
from fabl.race.stepper import Clock, Progress, Stepper
from fabl.runtime.quota import Quota

DEFAULT_SPEED = 250
HOLD_SECONDS = 1.4
# Up to this speed, the first goal holds the race; up to the lower one, each update is animated.
_HOLD_SPEED, _CLOSE_UP_SPEED = 5000, 30
# How much work before the moment is replayed to find a cell's last update.
_LOOK_BACK = 1_000_000
# A replay that is over sooner than this shows no pictures on the way.
_QUIET_SECONDS = 0.15
_SECONDS_BETWEEN_CLAIMS = 0.25


class SessionFrame(TypedDict):
    answered: int
    playing: bool
    holding: bool
    progress: float | None
    """The share done of a replay or a long episode, while one is under way."""
    refusals: list[Refusal]
    race: NotRequired[RaceFrame]


class Session:
    def __init__(
        self,
        clock: Callable[[], float] = time.monotonic,
        quota: Quota | None = None,
        current_catalogue: CurrentCatalogue = built_in_catalogue,
    ) -> None:
        self._now, self._quota, self._current_catalogue = clock, quota or Quota(), current_catalogue
        self._stepper: Stepper | None = None
        self._frames: FrameBuilder | None = None
        self._waiting: deque[Command] = deque()
        self._task: Progress | None = None
        self._walking = False
        self._task_began = self._progress = self._next_claim = 0.0
        self._begun = self._answered = 0
        self._refusals: list[Refusal] = []
        self._view = SetView()
        self._playback = PlaybackClock(clock, DEFAULT_SPEED)
        self._clock: Clock = "steps"
        self._changed = False

    @property
    def race(self) -> Race:
        return self.stepper.race

    @property
    def stepper(self) -> Stepper:
        if self._stepper is None:
            raise InputError("No race is open.")
        return self._stepper

    @property
    def backlog(self) -> int:
        return len(self._waiting)

    @property
    def has_news(self) -> bool:
        """Whether a frame now would show something new."""
        return self._changed and not (self._task and self._now() - self._task_began < _QUIET_SECONDS)

    @property
    def hurried(self) -> bool:
        """Whether it wants `work` called again at once: to replay, or to keep up its speed."""
        return bool(self._task or self._waiting or self._playback.behind)

    @property
    def may_block(self) -> bool:
        """Whether `work` may have to wait for an own learner's process."""
        return bool(self._stepper and self.race.external.agents)

    def idle_seconds(self) -> float:
        return self._playback.idle_seconds()

    def submit(self, command: Command) -> None:
        # A replay that stopped at Pause would leave only the run's beginning.
        stops_walk = isinstance(command, commands.Pause) and self._walking
        if self._task and (stops_walk or isinstance(command, commands.Cancel | commands.Open)):
            self._task = None
            self._waiting = deque(other for other in self._waiting if not isinstance(other, commands.Episode))
            if isinstance(command, commands.Cancel):
                self._playback.pause()
        self._waiting.append(command)

    def work(self, seconds: float) -> None:
        """Carry out commands, replay or play, for about that long at most. With 0, do the least that is worth doing."""
        deadline = self._now() + seconds
        if self._stepper:
            self._stepper.brief = not seconds
        try:
            while self._work_a_little() and self._now() < deadline:
                pass
            if (self._task or self._playback.playing) and self._stepper and deadline >= self._next_claim:
                self._quota.claim(self.race.bytes())
                self._next_claim = deadline + _SECONDS_BETWEEN_CLAIMS
        except ValueError as error:
            self._refusals.append({"id": self._begun, "text": explain(error)})
            # A refused command leaves the race playing. A recipe that fails in mid-play cannot go on.
            if self._task is None:
                self._playback.pause()
            self._task, self._answered, self._changed = None, self._begun, True

    def frame(self) -> tuple[SessionFrame, list[Planes]]:
        playback = self._playback
        frame: SessionFrame = {
            "answered": self._answered,
            "playing": playback.playing,
            "holding": playback.holding,
            "progress": self._progress if self._task else None,
            "refusals": self._refusals,
        }
        self._refusals, self._changed = [], False
        if self._frames is None:
            return frame, []
        close_up = playback.holding or not playback.playing or playback.no_faster_than(_CLOSE_UP_SPEED)
        frame["race"], planes = self._frames.frame(self._view, close_up and not self._task)
        return frame, planes

    def _work_a_little(self) -> bool:
        if self._task is None and self._waiting:
            command = self._waiting.popleft()
            self._begun, self._task_began, self._progress = command.id, self._now(), 0.0
            self._task, self._walking = self._obey(command), isinstance(command, commands.Episode)
        if self._task is None:
            return self._play()
        self._changed = True
        progress = next(self._task, None)
        if progress is None:
            self._task, self._answered = None, self._begun
        else:
            self._progress = progress
        return True

    def _obey(self, command: Command) -> Progress:
        if self._stepper and (not self._playback.playing or isinstance(command, commands.Step | commands.Episode)):
            self._stepper.stop = None
        match command:
            case commands.Open():
                self._open(command.recipe)
                for moment in (command.furthest, command.moment):
                    yield from self._seek(moment) if moment else ()
            case commands.Play():
                self._begin_play(command.until)
            case commands.Pause():
                self._playback.pause()
            case commands.Pace():
                self._playback.speed, self._clock = command.speed, command.clock
            case commands.Step(back=True):
                self._playback.pause()
                yield from self._seek(self.stepper.step_back())
            case commands.Step():
                self._playback.pause()
                self.stepper.advance(1, self._clock)
            case commands.Episode():
                self._playback.pause()
                yield from self.stepper.finish_episode()
            case commands.Continue():
                self.race.finish = min(10 * self.race.finish, MAX_EPISODES)
            case commands.Seek():
                self._playback.pause()
                yield from self._seek(self._moment_of(command))
            case commands.MakeChange():
                self._make(command.change)
            case SetView():
                yield from self._set_view(command)

    def _open(self, recipe: Recipe) -> None:
        catalogue = self._current_catalogue(recipe.learner_names)
        race = Race(recipe.without_lost_settings(catalogue), catalogue)
        self._quota.claim(race.bytes())
        race.compile()
        self._stepper, self._frames = Stepper(race), FrameBuilder(race)
        self._playback.hold(0)
        race.watch(self._cell_in_view())
        for _ in self._stepper.seek(recipe.beginning):
            pass

    def _begin_play(self, until: Moment | None) -> None:
        self.race.opening.check_moments(until)
        self.stepper.stop = until
        if self.stepper.running():
            self._playback.play()

    def _seek(self, moment: Moment) -> Progress:
        margin = None if self.race.watched is None else math.inf if self._view.why else _LOOK_BACK
        return self.stepper.seek(moment, margin)

    def _moment_of(self, seek: commands.Seek) -> Moment:
        race = self.race
        if seek.axis == "episodes":
            return tuple(curve.step_at(seek.to, end) for curve, end in zip(race.curves, race.furthest, strict=True))
        if seek.axis == "steps":
            return race.timeline.moment_at(round(seek.to), race.furthest)
        check_pane(seek.axis, race.agents)
        return race.timeline.moment_at(race.timeline.time_of_step(seek.axis, round(seek.to)), race.furthest)

    def _make(self, change: Change) -> None:
        race = self.race
        if race.time == 0 and race.setup.applied == 0 and isinstance(change, Edit | Tune):
            self._open(_with_new_opening(race, change))
            return
        race.add(change)
        race.compile()
        assert self._frames is not None
        self._frames.note_fork()
        if isinstance(change, Walk):
            self.stepper.advance(1)
        # A pane that had finished gets the chance to answer the change.
        furthest = max(agent.episodes for agent in race.agents)
        if furthest >= race.finish:
            race.finish = min(furthest + DEFAULT_EPISODES, MAX_EPISODES)

    def _set_view(self, view: SetView) -> Progress:
        self._view = view
        self._playback.hide(view.hidden)
        if self._stepper is None:
            return
        race, cell = self.race, self._cell_in_view()
        if cell != race.watched or (cell is not None and view.why and any(race.watched_since)):
            race.watch(cell)
            if cell is not None:
                yield from self._seek(race.moment)

    def _cell_in_view(self) -> int | None:
        cell = self._view.cell
        return cell if cell is not None and cell < self.race.setup.maze.size else None

    def _play(self) -> bool:
        playback = self._playback
        if not (steps := playback.steps_due()):
            return False
        awaits_goal = playback.no_faster_than(_HOLD_SPEED) and not self._goal_was_reached()
        if awaits_goal and self._clock == "steps":
            playback.took(self.stepper.advance_within_episode(steps))
        else:
            playback.took(self.stepper.advance(steps, self._clock))
        if not self.stepper.running():
            playback.pause()
        elif awaits_goal and self._goal_was_reached():
            playback.hold(HOLD_SECONDS)
        self._changed = True
        return playback.behind

    def _goal_was_reached(self) -> bool:
        return any(agent.progress.goals for agent in self.race.agents if agent.learner.walks)


def _with_new_opening(race: Race, change: Edit | Tune) -> Recipe:
    """Before the first step a change simply alters the recipe, and the defaults are fitted afresh."""
    recipe = race.opening
    if isinstance(change, Edit):
        panes = tuple(pane.without_defaults() for pane in recipe.panes)
        return recipe.model_copy(update={"maze": edited(recipe.maze, change), "panes": panes})
    return recipe.model_copy(update={"panes": tuned(recipe.panes, recipe.maze, change, race.catalogue)})
