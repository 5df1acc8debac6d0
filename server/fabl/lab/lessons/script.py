"""Runs a lesson through once, to find the moment at which each step ends and the figures that it quotes."""

import re
from collections.abc import Callable
from typing import Any

from fabl.errors import InputError, Model, reading_a_file, within
from fabl.lab.lessons.facts import Facts, facts_of, filled_in
from fabl.lab.lessons.lesson import Lesson, LessonStep, maze_of
from fabl.lab.saved import SavedRun, View
from fabl.learning.agent import MAX_EPISODES, MAX_STEPS
from fabl.learning.catalogue import LEARNERS, Catalogue
from fabl.maze.model import MOVE_NAMES
from fabl.race.checkpoints import work_of
from fabl.race.curve import Milestone
from fabl.race.race import Race
from fabl.race.recipe import DEFAULT_EPISODES, Change, Drive, Moment, Recipe, Tune, Walk, check_pane
from fabl.race.stepper import Stepper, replay
from fabl.wording import listed, must_be, no_such, shown

MAX_WORK = 50_000_000
"""Steps and updates, over all the panes and steps of a lesson."""

_STEPS_BETWEEN_CHECKS = 1 << 14
# What `until` may name: a milestone of the curves, and whether the first pane or the last pane to pass it decides.
_MILESTONES = {"first route": ("route", min), "every route": ("route", max), "first shortest route": ("shortest", min)}
_LAYERS = ("fill", "arrows", "route", "trail", "workings", "truth", "measure", "clock")


class Scene(Model):
    """One step of a lesson."""

    text: str
    watch: str
    choices: tuple[str, ...]
    answer: int | None
    """Counted from 0."""
    run: SavedRun
    """The picture that the text speaks of."""
    begins: Moment | None
    """The moment from which it plays, if it plays."""
    facts: Facts


class Script(Model):
    title: str
    scenes: list[Scene]
    following: str | None = None
    """The name of the course's next lesson."""


def script_of(lesson: Lesson, catalogue: Catalogue = LEARNERS) -> Script:
    with reading_a_file():
        writer, scenes = _ScriptWriter(lesson, catalogue), []
        for number, step in enumerate(lesson.steps, start=1):
            with within(f"step {number}"):
                scenes.append(writer.scene_of(step))
    return Script(title=lesson.title, scenes=scenes)


class _ScriptWriter:
    def __init__(self, lesson: Lesson, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._maze, self._learners, self._seed = lesson.maze, lesson.learners, lesson.seed
        self._layers: dict[str, bool | str] = {}
        self._work_left = MAX_WORK
        self._begin()

    def scene_of(self, step: LessonStep) -> Scene:
        if step.restarts:
            self._maze, self._learners = step.maze or self._maze, step.learners or self._learners
            self._seed = self._seed if step.seed is None else step.seed
            self._begin()
        if unknown := set(step.view) - set(_LAYERS):
            raise InputError(no_such("key", min(unknown), _LAYERS), places=("in 'view'",))
        self._layers |= step.view
        if step.tune:
            self._change(Tune(pane=self._pane(step.tune.pane), settings=step.tune.model_extra or {}))
        begins, before = self._race.moment, facts_of(self._race)
        if step.moves:
            self._walk(step.moves)
        elif step.until:
            self._play(" ".join(step.until.lower().split()))
        race, facts = self._race, facts_of(self._race)
        # A finish line on the way would stop the play short.
        episodes = min(MAX_EPISODES, max(DEFAULT_EPISODES, *(2 * agent.episodes for agent in race.agents)))
        recipe = race.recipe.model_copy(update={"episodes": episodes})
        return Scene(
            text=filled_in(step.text, facts),
            watch=filled_in(step.watch, before),
            choices=tuple(filled_in(choice, facts) for choice in step.choices),
            answer=step.answer - 1 if step.answer else None,
            run=SavedRun(recipe=recipe, moment=race.moment, view=self._view(step, begins)),
            begins=begins if race.moment != begins else None,
            facts=facts,
        )

    def _begin(self) -> None:
        panes = tuple(learner.pane() for learner in self._learners)
        self._race = Race(Recipe(maze=maze_of(self._maze), panes=panes, seed=self._seed), self._catalogue)

    def _pane(self, number: int) -> int:
        check_pane(number - 1, self._race.agents)
        return number - 1

    def _change(self, change: Change) -> None:
        self._race.timeline.append(change.model_copy(update={"at": self._race.moment}))
        self._race.make_due_change()

    def _walk(self, moves: str) -> None:
        if self._race.setup.driver != "hand":
            self._change(Drive(driver="hand"))
        self._change(Walk(moves=moves))
        self._run(self._race)

    def _play(self, until: str) -> None:
        race = self._race
        if race.setup.driver == "hand":
            self._change(Drive(driver="own"))
        if until in _MILESTONES:
            count, unit = self._find_milestone(until)
        elif found := re.fullmatch(r"(\d[\d,]{0,12}) (episode|step)s?", until):
            count, unit = int(found[1].replace(",", "")), found[2]
        else:
            examples = listed(map(shown, ("5 episodes", "300 steps", *_MILESTONES)), "or")
            raise InputError("'until'" + must_be(f"like {examples}", until))
        before = race.moment
        race.finish = min(count, MAX_EPISODES) if unit == "episode" else MAX_EPISODES
        self._run(race, stop=(count,) * len(before) if unit == "step" else None)
        if race.moment == before and until not in _MILESTONES:
            raise InputError(f"The run is already past {until}. They count from its beginning.")

    def _find_milestone(self, milestone: str) -> tuple[int, str]:
        """Looks ahead in a copy of the race, and says when the milestone falls on the clock in use."""
        name, first_or_last = _MILESTONES[milestone]
        copy = replay(Race(self._race.recipe, self._catalogue), self._race.moment)
        copy.finish = MAX_EPISODES
        by_steps = self._layers.get("clock", "steps") == "steps"
        never = Milestone(MAX_STEPS, MAX_STEPS, MAX_STEPS)

        def when() -> int | None:
            firsts = (curve.first(name) or never for curve in copy.curves)
            count = first_or_last(first.step if by_steps else first.episode for first in firsts)
            return count if count < MAX_STEPS else None

        self._run(copy, done=when, by_episodes=not by_steps)
        if (count := when()) is None:
            raise InputError(f"The run ends before its {milestone}.")
        return count, "step" if by_steps else "episode"

    def _run(
        self,
        race: Race,
        stop: Moment | None = None,
        done: Callable[[], object] = bool,
        by_episodes: bool = False,
    ) -> None:
        stepper = Stepper(race)
        stepper.stop = stop
        allowed = work_of(race.agents) + self._work_left
        while not done() and stepper.advance(_STEPS_BETWEEN_CHECKS, "episodes" if by_episodes else "steps"):
            if work_of(race.agents) > allowed:
                raise InputError(f"It does not end within {MAX_WORK:,} steps and updates, the limit for a lesson.")
        self._work_left = allowed - work_of(race.agents)

    def _view(self, step: LessonStep, begins: Moment) -> View:
        race, maze = self._race, self._race.setup.maze
        steps = max(now - then for now, then in zip(race.moment, begins, strict=True))
        view: dict[str, Any] = {**self._layers, "speed": max(1.0, float(f"{steps / step.seconds:.2g}"))}
        if step.inspect:
            row, col = step.inspect
            if row > maze.rows or col > maze.cols:
                raise InputError(
                    f"Row {shown(row)}, column {shown(col)} lies outside the {maze.rows} × {maze.cols} maze."
                )
            view["cell"] = (row - 1) * maze.cols + col - 1
        if step.why:
            view["why"] = {"pane": self._pane(step.why.pane), "action": MOVE_NAMES.index(step.why.move)}
        if step.diagnose:
            view["consulted"] = self._pane(step.diagnose)
        return View.model_validate(view)
