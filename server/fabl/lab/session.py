"""One page's race: it opens, plays, rewinds and changes the race as the page commands."""

import math
import time
from collections import deque
from collections.abc import Callable
from typing import NotRequired, TypedDict

from fabl.errors import InputError, explain
from fabl.lab import commands
from fabl.lab.commands import Command, SetView
from fabl.lab.live import LiveSession, Planes, Refusal
from fabl.lab.views.frames import FrameBuilder, RaceFrame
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
from fabl.race.stepper import Clock, SlicedWork, Stepper
from fabl.runtime.quota import Quota

DEFAULT_SPEED = 250
HOLD_SECONDS = 1.4
# Up to this speed, the race stands still for a moment at the first goal.
_HOLD_SPEED = 5000
# Up to this speed, each update is animated.
_CLOSE_UP_SPEED = 30
# To find a cell's last update, the replay begins at least this much work before the moment.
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


class Session(LiveSession[Command]):
    def __init__(
        self,
        clock: Callable[[], float] = time.monotonic,
        quota: Quota | None = None,
        current_catalogue: CurrentCatalogue = built_in_catalogue,
    ) -> None:
        super().__init__(clock, DEFAULT_SPEED)
        self._quota, self._current_catalogue = quota or Quota(), current_catalogue
        self._stepper: Stepper | None = None
        self._frames: FrameBuilder | None = None
        self._task: SlicedWork | None = None
        self._finishing_episode = False
        self._task_began = self._progress = self._next_claim = 0.0
        self._command_id = 0
        self._view = SetView()
        self._clock: Clock = "steps"

    @property
    def race(self) -> Race:
        return self.stepper.race

    @property
    def stepper(self) -> Stepper:
        if self._stepper is None:
            raise InputError("No race is open.")
        return self._stepper

    @property
    def has_news(self) -> bool:
        return self._changed and not (self._task and self._now() - self._task_began < _QUIET_SECONDS)

    @property
    def busy(self) -> bool:
        return self._task is not None or super().busy

    @property
    def may_block(self) -> bool:
        return bool(self._stepper and self.race.external.agents)

    def submit(self, command: Command) -> None:
        # Pause does not stop a replay, because that would leave the race at an earlier moment than the page asked for.
        stops_episode = isinstance(command, commands.Pause) and self._finishing_episode
        if self._task and (stops_episode or isinstance(command, commands.Cancel | commands.Open)):
            self._task = None
            self._waiting = deque(other for other in self._waiting if not isinstance(other, commands.Episode))
            if isinstance(command, commands.Cancel):
                self._playback.pause()
        super().submit(command)

    def work(self, seconds: float) -> None:
        deadline = self._now() + seconds
        if self._stepper:
            self._stepper.brief = not seconds
        try:
            super().work(seconds)
            if (self._task or self._playback.playing) and self._stepper and deadline >= self._next_claim:
                self._quota.claim(self.race.bytes())
                self._next_claim = deadline + _SECONDS_BETWEEN_CLAIMS
        except ValueError as error:
            self._refusals.append({"id": self._command_id, "text": explain(error)})
            # A refused command leaves the race playing. A recipe that fails in mid-play cannot go on.
            if self._task is None:
                self._playback.pause()
            self._task, self._answered, self._changed = None, self._command_id, True
        except MemoryError:
            self._close_for_lack_of_memory()

    def frame(self) -> tuple[SessionFrame, list[Planes]]:
        playback = self._playback
        frame: SessionFrame = {
            "answered": self._answered,
            "playing": playback.playing,
            "holding": playback.holding,
            "progress": self._progress if self._task else None,
            "refusals": self._take_refusals(),
        }
        if self._frames is None:
            return frame, []
        try:
            frame["race"], planes = self._frames.frame(self._view, self._close_up)
        except MemoryError:
            self._refusals = frame["refusals"]
            self._close_for_lack_of_memory()
            return self.frame()
        return frame, planes

    @property
    def _close_up(self) -> bool:
        playback = self._playback
        return not self._task and (playback.holding or not playback.playing or playback.no_faster_than(_CLOSE_UP_SPEED))

    def _close_for_lack_of_memory(self) -> None:
        """A phone may have less than the quota. A step or a change may be half made, so the race cannot go on."""
        text = "The memory is full, so this race was closed. Reload the page, and use fewer panes or a smaller maze."
        self._refusals.append({"id": self._command_id, "text": text})
        self._playback.pause()
        self._stepper = self._frames = self._task = None
        self._answered, self._changed = self._command_id, True

    def _work_a_little(self) -> bool:
        if self._task is None and self._waiting:
            command = self._waiting.popleft()
            self._command_id, self._task_began, self._progress = command.id, self._now(), 0.0
            self._task, self._finishing_episode = self._execute(command), isinstance(command, commands.Episode)
        if self._task is None:
            return self._play()
        self._changed = True
        progress = next(self._task, None)
        if progress is None:
            self._task, self._answered = None, self._command_id
        else:
            self._progress = progress
        return True

    def _execute(self, command: Command) -> SlicedWork:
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
        catalogue = self._current_catalogue(recipe)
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
        if self.stepper.can_go_on():
            self._playback.play()

    def _seek(self, moment: Moment) -> SlicedWork:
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

    def _set_view(self, view: SetView) -> SlicedWork:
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
        if not self.stepper.can_go_on():
            playback.pause()
        elif awaits_goal and self._goal_was_reached():
            playback.hold(HOLD_SECONDS)
        self._changed = True
        return playback.behind

    def _goal_was_reached(self) -> bool:
        return any(agent.goals for agent in self.race.agents if agent.learner.walks)


def _with_new_opening(race: Race, change: Edit | Tune) -> Recipe:
    """Before the first step a change simply alters the recipe, and the defaults are chosen again."""
    recipe = race.opening
    if isinstance(change, Edit):
        panes = tuple(pane.without_defaults() for pane in recipe.panes)
        return recipe.model_copy(update={"maze": edited(recipe.maze, change), "panes": panes})
    return recipe.model_copy(update={"panes": tuned(recipe.panes, recipe.maze, change, race.catalogue)})
