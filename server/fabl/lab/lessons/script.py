"""Runs a lesson through once, to find the moment at which each step ends and the figures that it quotes."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from fabl.errors import InputError, Model, reading_a_file, within
from fabl.lab.lessons.edits import cell_at
from fabl.lab.lessons.facts import Facts, facts_of, pane_spoken_of
from fabl.lab.lessons.lesson import Lesson, LessonStep, maze_of
from fabl.lab.lessons.markup import Text
from fabl.lab.lessons.moments import cut_off, leads_to, moment_of, run_of
from fabl.lab.lessons.text import plain_text, rich_text
from fabl.lab.saved import SavedRun, View
from fabl.learning.agent import MAX_EPISODES, MAX_STEPS
from fabl.learning.catalogue import LEARNERS, Catalogue
from fabl.maze.model import MOVE_NAMES
from fabl.race.checkpoints import work_of
from fabl.race.curve import Milestone
from fabl.race.race import Race
from fabl.race.recipe import DEFAULT_EPISODES, Change, Drive, Moment, Recipe, Tune, Walk, check_pane
from fabl.race.stepper import Clock, Stepper, replay
from fabl.wording import listed, must_be, no_such, shown

MAX_WORK = 50_000_000
"""Steps and updates, over all the panes and steps of a lesson."""

# A change takes time to replay too, and more in a larger maze.
_WORK_A_CHANGE = 10_000
_STEPS_BETWEEN_CHECKS = 1 << 14
# What `until` may name: a milestone of the curves, and whether the first pane or the last pane to pass it decides.
_MILESTONES = {"first route": ("route", min), "every route": ("route", max), "first shortest route": ("shortest", min)}
# The rest of a view is set by other keys, and lasts for one step.
_LAYERS = tuple(name for name in View.model_fields if name not in ("speed", "cell", "why", "camera", "consulted"))


class Scene(Model):
    """One step of a lesson."""

    text: Text
    watch: Text
    choices: tuple[Text, ...]
    answer: int | None
    """Counted from 0."""
    run: SavedRun
    """The picture that the text speaks of."""
    begins: Moment | None
    """The moment from which it plays, if it plays."""
    facts: Facts
    card: int | None
    """The pane whose inspector a phone should show."""


_Stretch = tuple[SavedRun, Moment, Facts, Facts]
"""A step's run, the moment from which it plays, and the figures at that moment and at its end."""


class Script(Model):
    title: str
    scenes: list[Scene]
    following: str | None = None
    """The name of the course's next lesson."""


def script_of(lesson: Lesson, catalogue: Catalogue = LEARNERS) -> Script:
    with reading_a_file():
        writer, scenes = ScriptWriter(catalogue, plain=lesson.version == 1), []
        if lesson.steps[0].run is None:
            writer.restart(lesson)
        for number, step in enumerate(lesson.steps, start=1):
            with within(f"step {number}"):
                scenes.append(writer.scene_of(step))
    return Script(title=lesson.title, scenes=scenes)


class ScriptWriter:
    def __init__(self, catalogue: Catalogue, plain: bool = False) -> None:
        self._catalogue, self._text_of = catalogue, plain_text if plain else rich_text
        self._layers: dict[str, Any] = {}
        self._work_left = MAX_WORK
        self._last: SavedRun | None = None
        """What the step before shows."""
        self._replayed: SavedRun | None = None
        """What `_race` shows. It falls behind at a step with a `run`, until a figure or a later step needs it."""
        self._race: Race

    def restart(self, given: Lesson | LessonStep) -> None:
        """What is not given stays the same. The maze keeps its edits, and the learners lose their tuning."""
        recipe = Recipe(
            maze=self._race.setup.maze if self._last and not given.maze else maze_of(given.maze or ""),
            panes=tuple(learner.pane() for learner in given.learners or ())
            or tuple(pane.without_defaults() for pane in self._race.recipe.panes),
            seed=self._race.recipe.seed if given.seed is None else given.seed,
            styles=() if given.learners else self._race.recipe.styles,
        )
        self._race = Race(recipe, self._catalogue)
        self._last = self._replayed = SavedRun(recipe=self._race.recipe)

    def scene_of(self, step: LessonStep) -> Scene:
        if unknown := set(step.view) - set(_LAYERS):
            raise InputError(no_such("key", min(unknown), _LAYERS), places=("in 'view'",))
        run, begins, before, facts = self._go_on(step) if step.run is None else self._take(step, step.run)
        return Scene(
            text=self._text_of(step.text, facts),
            watch=self._text_of(step.watch, before),
            choices=tuple(self._text_of(choice, facts) for choice in step.choices),
            answer=step.answer - 1 if step.answer else None,
            run=SavedRun(recipe=run.recipe, moment=run.moment, view=self._view(step, run, begins)),
            begins=begins if step.seconds and run.moment != begins else None,
            facts=facts,
            card=pane_spoken_of(step.text),
        )

    def _take(self, step: LessonStep, text: str) -> _Stretch:
        """A step with a run of its own."""
        last, run = self._last, run_of(text, self._catalogue)
        self._last, self._layers = run, run.view.model_dump(include=set(_LAYERS)) | step.view
        begins = moment_of(last or run) if not last or leads_to(last, run) else run.recipe.beginning
        if not step.figures:
            return run, begins, {}, {}
        cell = cell_at(step.inspect, run.recipe.maze) if step.inspect else run.view.cell
        before = facts_of(self._replay(cut_off(run.model_copy(update={"moment": begins}))), cell)
        return run, begins, before, facts_of(self._replay(run), cell)

    def _go_on(self, step: LessonStep) -> _Stretch:
        """A step that starts from the step before."""
        assert self._last
        if self._replayed is not self._last:
            self._replay(self._last)
        if step.restarts:
            self.restart(step)
        race = self._race
        self._layers |= step.view
        if step.edit:
            self._change(step.edit.change_to(race.setup.maze))
        if step.tune:
            self._change(Tune(pane=self._pane(step.tune.pane), settings=step.tune.model_extra or {}))
        cell = step.inspect and cell_at(step.inspect, race.setup.maze)
        begins, before = race.moment, facts_of(race, cell)
        if step.moves:
            self._walk(step.moves)
        elif step.until:
            self._play(" ".join(step.until.lower().split()))
        # A finish line on the way would stop the play short.
        episodes = min(MAX_EPISODES, max(DEFAULT_EPISODES, *(2 * agent.episodes for agent in race.agents)))
        run = SavedRun(recipe=race.recipe.model_copy(update={"episodes": episodes}), moment=race.moment)
        self._last = self._replayed = run
        return run, begins, before, facts_of(race, cell)

    def _replay(self, run: SavedRun) -> Race:
        """Goes on from where `_race` stands, if that is on the way."""
        here, self._replayed = self._replayed, None
        made = here.recipe.changes if here else ()
        if here and leads_to(here, run) and run.recipe.changes[: len(made)] == made:
            for change in run.recipe.changes[len(made) :]:
                self._race.timeline.append(change)
        else:
            self._race = Race(run.recipe, self._catalogue)
        self._spend(self._race, Stepper(self._race).seek(moment_of(run)), "Its figures cannot be found")
        self._replayed = run
        return self._race

    def _pane(self, number: int) -> int:
        assert self._last
        check_pane(number - 1, self._last.recipe.panes)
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
        if until == "settled":
            if any(agent.learner.walks for agent in race.agents):
                raise InputError("Only learners that sweep can settle. With one that walks, count episodes or steps.")
            count, unit = MAX_EPISODES, "episode"  # a pane stops by itself when it has settled
        elif until in _MILESTONES:
            count, unit = self._find_milestone(until)
        elif found := re.fullmatch(r"(\d[\d,]{0,12}) (episode|sweep|step)s?", until):
            count, unit = int(found[1].replace(",", "")), found[2]
        else:
            examples = listed(map(shown, ("5 episodes", "300 steps", "3 sweeps", "settled", *_MILESTONES)), "or")
            raise InputError("'until'" + must_be(f"like {examples}", until))
        before = race.moment
        race.finish = MAX_EPISODES if unit == "step" else min(count, MAX_EPISODES)
        self._run(race, stop=(count,) * len(before) if unit == "step" else None)
        if race.moment == before and until not in ("settled", *_MILESTONES):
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
        clock: Clock = "episodes" if by_episodes else "steps"
        slices = iter(lambda: 0 if done() else stepper.advance(_STEPS_BETWEEN_CHECKS, clock), 0)
        self._spend(race, slices, "It does not end")

    def _spend(self, race: Race, slices: Iterable[object], refusal: str) -> None:
        def work() -> int:
            return work_of(race.agents) + race.setup.applied * (_WORK_A_CHANGE + race.setup.maze.size)

        done = work()
        for _ in slices:
            before, done = done, work()
            self._work_left -= max(0, done - before)
            if self._work_left < 0:
                raise InputError(f"{refusal} within {MAX_WORK:,} steps and updates, the limit for a lesson.")

    def _view(self, step: LessonStep, run: SavedRun, begins: Moment) -> View:
        steps = max(now - then for now, then in zip(moment_of(run), begins, strict=True))
        speed = float(f"{min(max(1, steps / (step.seconds or 1)), 1e9):.2g}")
        view: dict[str, Any] = {**run.view.model_dump(), **self._layers, "speed": speed}
        if step.inspect:
            view["cell"] = cell_at(step.inspect, run.recipe.maze)
        if step.why:
            view["why"] = {"pane": self._pane(step.why.pane), "action": MOVE_NAMES.index(step.why.move)}
        if step.diagnose:
            view["consulted"] = self._pane(step.diagnose)
        return View.model_validate(view)
