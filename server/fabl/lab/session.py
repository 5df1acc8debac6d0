"""One page's race: commands in, frames out. It works in short slices, and does no I/O."""

import math
import time
from collections import deque
from collections.abc import Callable, Iterator
from typing import NotRequired, TypedDict

from fabl.errors import InputError, explain
from fabl.lab import commands
from fabl.lab.commands import Command, Look, Speed
from fabl.lab.frames import Camera, Planes, RaceFrame
from fabl.lab.pacing import Clock, Pacer, Progress
from fabl.lab.race import Race
from fabl.lab.recipe import DEFAULT_EPISODES, Change, Edit, Moment, Recipe, Tune, Walk
from fabl.lab.stage import edited, tuned
from fabl.learning.agent import MAX_EPISODES, MAX_STEPS
from fabl.learning.memory import GOALS

HOLD_SECONDS = 1.4
# Up to this speed, the first goal holds the race; up to the lower one, each update is animated.
_HOLD_SPEED, _CLOSE_UP_SPEED = 5000, 30
# A race that falls behind, as after a laptop's sleep, does not rush to catch up.
_MOST_SECONDS_OWED = 0.25
# How much work before the moment is replayed to find a cell's last update.
_LOOK_BACK = 4_000_000
# A replay that is over sooner than this shows no pictures on the way.
_QUIET_SECONDS = 0.15


class Refusal(TypedDict):
    id: int
    text: str


class Frame(TypedDict):
    answered: int
    playing: bool
    holding: bool
    progress: float | None
    """The share done of a replay or a long episode, while one is under way."""
    refusals: list[Refusal]
    race: NotRequired[RaceFrame]


class Session:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._now = clock
        self._pacer: Pacer | None = None
        self._camera: Camera | None = None
        self._waiting: deque[Command] = deque()
        self._task: Progress | None = None
        self._task_began = self._progress = 0.0
        self._begun = self._answered = 0
        self._refusals: list[Refusal] = []
        self._look = Look()
        self._speed: Speed = 200.0
        self._clock: Clock = "steps"
        self._playing = self._changed = False
        self._owed = self._paid_at = self._hold_until = 0.0

    @property
    def race(self) -> Race:
        return self.pacer.race

    @property
    def pacer(self) -> Pacer:
        if self._pacer is None:
            raise InputError("No race is open.")
        return self._pacer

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
        behind = (
            self._playing and not self._look.hidden and not self._hold_until and (not self._speed or self._owed >= 2)
        )
        return bool(self._task or self._waiting or behind)

    def idle_seconds(self) -> float:
        """How long until the next step is due."""
        if not self._playing or self._look.hidden:
            return math.inf
        next_step = self._paid_at + (1 - self._owed) / self._speed if self._speed else 0.0
        return max(0.0, max(next_step, self._hold_until) - self._now())

    def submit(self, command: Command) -> None:
        if isinstance(command, commands.Cancel | commands.Open) and self._task:
            self._task = None
            self._playing &= isinstance(command, commands.Open)
        self._waiting.append(command)

    def work(self, seconds: float) -> None:
        """Carry out commands, replay or play, for about that long at most."""
        deadline = self._now() + seconds
        try:
            while self._work_a_little() and self._now() < deadline:
                pass
        except ValueError as error:
            self._refusals.append({"id": self._begun, "text": explain(error)})
            # A refused command leaves the race playing. A recipe that fails in mid-play cannot go on.
            self._playing &= self._task is not None
            self._task, self._answered, self._changed = None, self._begun, True

    def frame(self) -> tuple[Frame, list[Planes]]:
        holding = self._playing and self._now() < self._hold_until
        frame: Frame = {
            "answered": self._answered,
            "playing": self._playing,
            "holding": holding,
            "progress": self._progress if self._task else None,
            "refusals": self._refusals,
        }
        self._refusals, self._changed = [], False
        if self._camera is None:
            return frame, []
        close_up = holding or not self._playing or (self._speed or math.inf) <= _CLOSE_UP_SPEED
        frame["race"], planes = self._camera.frame(self._look, close_up and not self._task)
        return frame, planes

    def _work_a_little(self) -> bool:
        if self._task is None and self._waiting:
            command = self._waiting.popleft()
            self._begun, self._task_began, self._progress = command.id, self._now(), 0.0
            self._task = self._obey(command)
        if self._task is None:
            return self._playing and not self._look.hidden and self._play()
        self._changed = True
        progress = next(self._task, None)
        if progress is None:
            self._task, self._answered = None, self._begun
        else:
            self._progress = progress
        return True

    def _obey(self, command: Command) -> Progress:
        match command:
            case commands.Open():
                self._open(command.recipe)
                for moment in (command.furthest, command.moment):
                    yield from self._seek(moment) if moment else ()
            case commands.Play():
                self._playing, self._owed, self._paid_at = self._pacer is not None, 1.0, self._now()
            case commands.Pause():
                self._playing, self._hold_until = False, 0.0
            case commands.Pace():
                self._speed, self._clock = command.speed, command.clock
            case commands.Step(back=True):
                self._playing = False
                yield from self._seek(self.pacer.step_back())
            case commands.Step():
                self._playing = False
                self.pacer.advance(1, self._clock)
            case commands.Episode():
                self._playing = False
                yield from self.pacer.finish_episode()
            case commands.Continue():
                self.race.finish = min(10 * self.race.finish, MAX_EPISODES)
            case commands.Seek():
                self._playing = False
                yield from self._seek(self._moment_of(command))
            case commands.Make():
                self._make(command.change)
            case Look():
                yield from self._change_look(command)

    def _open(self, recipe: Recipe) -> None:
        race = Race(recipe)
        for agent in race.agents:
            agent.compile()
        self._pacer, self._camera, self._hold_until = Pacer(race), Camera(race), 0.0
        race.watch(self._cell_in_view())
        for _ in self._pacer.seek(recipe.beginning):
            pass

    def _seek(self, moment: Moment) -> Progress:
        self._hold_until = 0.0
        margin = None if self.race.watched is None else math.inf if self._look.why else _LOOK_BACK
        return self.pacer.seek(moment, margin)

    def _moment_of(self, seek: commands.Seek) -> Moment:
        race = self.race
        if seek.axis == "episodes":
            return tuple(curve.step_at(seek.to, end) for curve, end in zip(race.curves, race.furthest, strict=True))
        if seek.axis == "steps":
            return race.timeline.moment_at(round(seek.to), race.furthest)
        if seek.axis >= len(race.agents):
            raise InputError(f"There is no pane {seek.axis + 1}.")
        return race.timeline.moment_at(race.timeline.time_of_step(seek.axis, round(seek.to)), race.furthest)

    def _make(self, change: Change) -> None:
        race = self.race
        if race.time == 0 and race.stage.applied == 0 and isinstance(change, Edit | Tune):
            self._open(_with_new_opening(race.opening, change))
            return
        race.add(change)
        assert self._camera is not None
        self._camera.note_fork()
        if isinstance(change, Walk):
            self.pacer.advance(1)
        # A pane that had finished gets the chance to answer the change.
        furthest = max(agent.episodes for agent in race.agents)
        if furthest >= race.finish:
            race.finish = min(furthest + DEFAULT_EPISODES, MAX_EPISODES)

    def _change_look(self, look: Look) -> Iterator[float]:
        self._look, self._paid_at = look, self._now() if self._look.hidden else self._paid_at
        if self._pacer is None:
            return
        race, cell = self.race, self._cell_in_view()
        if cell != race.watched or (cell is not None and look.why and any(race.watched_since)):
            race.watch(cell)
            if cell is not None:
                yield from self._seek(race.moment)

    def _cell_in_view(self) -> int | None:
        cell = self._look.cell
        return cell if cell is not None and cell < self.race.stage.maze.size else None

    def _play(self) -> bool:
        now = self._now()
        if now < self._hold_until:
            return False
        if self._hold_until:
            self._hold_until, self._paid_at, self._owed = 0.0, now, 1.0
        steps = MAX_STEPS
        if self._speed:
            self._owed = min(self._owed + (now - self._paid_at) * self._speed, 1 + _MOST_SECONDS_OWED * self._speed)
            self._paid_at, steps = now, int(self._owed)
            if steps == 0:
                return False
        if self._speed and self._speed <= _HOLD_SPEED and not self._goal_was_reached():
            taken = (
                self.pacer.advance_within_episode(steps)
                if self._clock == "steps"
                else self.pacer.advance(steps, "episodes")
            )
            if self._goal_was_reached():
                self._hold_until = now + HOLD_SECONDS
        else:
            taken = self.pacer.advance(steps, self._clock)
        self._owed = max(0.0, self._owed - taken)
        self._playing, self._changed = bool(self.pacer.running()), True
        return self._playing and (self._owed >= 1 or not self._speed)

    def _goal_was_reached(self) -> bool:
        return any(agent.count(GOALS) for agent in self.race.agents if agent.learner.walks)


def _with_new_opening(recipe: Recipe, change: Edit | Tune) -> Recipe:
    """Before the first step a change simply alters the recipe, and the defaults are fitted afresh."""
    if isinstance(change, Edit):
        panes = tuple(pane.without_defaults() for pane in recipe.panes)
        return recipe.model_copy(update={"maze": edited(recipe.maze, change), "panes": panes})
    if change.pane >= len(recipe.panes):
        raise InputError(f"There is no pane {change.pane + 1}.")
    panes = tuple(
        tuned(pane, recipe.maze, change) if index == change.pane else pane for index, pane in enumerate(recipe.panes)
    )
    return recipe.model_copy(update={"panes": panes})
