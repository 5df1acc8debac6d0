"""Ways to move a race along. Each yields after a few milliseconds of work, so that its caller stays responsive.

None of this can alter a result: it only decides how many steps the loop is given at a time.
"""

import time
from collections.abc import Iterator, Sequence
from typing import Literal

from fabl.errors import InputError
from fabl.learning.agent import MAX_EPISODES, MAX_STEPS
from fabl.race.race import Race
from fabl.race.recipe import Moment
from fabl.race.running import slice_size_for

Clock = Literal["steps", "episodes"]
SlicedWork = Iterator[float]
"""Work in slices. Each yields the share done, where that is known."""

# A page waits for a race, so its slices are shorter than a trial's. Each pair is the seconds, and the fewest steps.
_USUAL_SLICE, _BRIEF_SLICE = (0.002, 1), (0.0004, 256)


class Stepper:
    def __init__(self, race: Race) -> None:
        self.race = race
        self._panes = range(len(race.agents))
        self._size = slice_size_for(race.agents)
        self._no_episode_limit = [MAX_EPISODES] * len(race.agents)
        self.brief = False
        """Whether slices must be as short as they usefully can be."""
        self.stop: Moment | None = None
        """Where the panes wait. Only seeking passes it."""

    def running(self) -> list[int]:
        """The panes that can take a step now."""
        return [pane for pane in self._panes if self._can_step(pane)]

    def can_go_on(self) -> bool:
        return any(map(self._can_step, self._panes))

    def advance(self, steps: int, clock: Clock = "steps") -> int:
        """One slice of at most `steps` on the race's clock. Returns the steps taken: 0 if the race cannot go on."""
        running = self.running()
        episodes = self._no_episode_limit
        if clock == "episodes" and running and self.race.setup.driver == "own":
            done = [agent.episodes for agent in self.race.agents]
            # At a high speed, the panes wait for each other only every few episodes.
            at_once = min(steps, self._size.steps) // (1000 + 10 * (self.race.shortest or 0))
            goal = min(done[pane] for pane in running) + max(1, at_once)
            episodes = [goal - count for count in done]
        return self._run(self._only_for(running, steps), episodes)

    def advance_within_episode(self, steps: int) -> int:
        """As `advance`, but if all panes end an episode at the same step, stop there."""
        before, running = self.race.moment, self.running()
        applied = self.race.setup.applied
        taken = self._run(self._only_for(running, steps), [1 for _ in self._panes])
        if applied == self.race.setup.applied:
            # Panes that stopped early, at the end of an episode, catch up with the others.
            now = self.race.moment
            behind = [before[pane] + taken - now[pane] if pane in running else 0 for pane in self._panes]
            if any(behind):
                self._run(behind, self._no_episode_limit)
        return taken

    def finish_episode(self) -> SlicedWork:
        """Take each pane to the end of its own episode."""
        goals = [agent.episodes + 1 for agent in self.race.agents]
        while True:
            episodes = [goal - agent.episodes for goal, agent in zip(goals, self.race.agents, strict=True)]
            if not self._run(self._only_for(self.running(), MAX_STEPS), episodes):
                return
            yield 0.0

    def seek(self, moment: Moment, margin: float | None = None) -> SlicedWork:
        """Go to `moment`, or as near as the changes on the way allow. See `Race.rewind_for` for `margin`."""
        race = self.race
        race.rewind_for(moment, margin)
        applied, first = race.timeline.applied_by(moment), sum(race.moment)
        while True:
            if not (race.setup.applied < applied and race.make_due_change()):
                left = [max(0, goal - steps) for goal, steps in zip(moment, race.moment, strict=True)]
                if not self._timed(left, self._no_episode_limit, to_finish=False):
                    break
            yield (sum(race.moment) - first) / max(1, sum(moment) - first)
        if race.setup.applied < applied:
            raise InputError(
                f"This run is damaged: the moment of its change {race.setup.applied + 1} cannot be reached."
            )
        self._make_due_changes()

    def step_back(self) -> Moment:
        """The moment one step ago. A pane that had finished by then stays where it is."""
        race, now = self.race, self.race.time
        earlier = race.timeline.moment_at(max(0, now - 1), race.furthest)
        if race.timeline.applied_by(earlier) < race.setup.applied:
            return earlier
        last_change = race.timeline.changes[race.setup.applied - 1].at if race.setup.applied else race.opening.beginning
        return tuple(
            min(steps, earlier[pane]) if race.finished(pane) else max(steps - 1, last_change[pane])
            for pane, steps in enumerate(race.moment)
        )

    def _run(self, steps: Sequence[int], episodes: Sequence[int]) -> int:
        if self.stop:
            steps = [min(steps[pane], self._room(pane)) for pane in self._panes]
        before = self.race.moment
        taken = self._timed(steps, episodes, to_finish=True)
        self._bring_waiting_panes_along(before)
        self._make_due_changes()
        return taken

    def _bring_waiting_panes_along(self, before: Moment) -> None:
        """They count the steps that go by, so that their code is level with the others once it runs."""
        race = self.race
        panes = [pane for pane in race.external.waiting() if race.finished(pane)]
        if panes and race.setup.driver == "own":
            passed = max(race.moment) - max(before)
            race.run(self._only_for(panes, passed), self._no_episode_limit)

    def _can_step(self, pane: int) -> bool:
        return self.race.steps_left(pane) > 0 and self._room(pane) > 0 and not self.race.finished(pane)

    def _only_for(self, panes: list[int], steps: int) -> list[int]:
        return [steps if pane in panes else 0 for pane in self._panes]

    def _room(self, pane: int) -> int:
        """Its steps until `stop`."""
        return max(0, self.stop[pane] - self.race.agents[pane].steps) if self.stop else MAX_STEPS

    def _make_due_changes(self) -> None:
        while self.race.make_due_change():
            pass

    def _timed(self, steps: Sequence[int], episodes: Sequence[int], to_finish: bool) -> int:
        began = time.perf_counter()
        taken = self.race.run([min(wanted, self._size.steps) for wanted in steps], episodes, to_finish)
        seconds = time.perf_counter() - began
        if not self.race.external.set_the_pace:
            self._size.adapt(taken, seconds, *(_BRIEF_SLICE if self.brief else _USUAL_SLICE))
        return taken


def replay(race: Race, moment: Moment) -> Race:
    """Seek in one go."""
    for _ in Stepper(race).seek(moment):
        pass
    return race
