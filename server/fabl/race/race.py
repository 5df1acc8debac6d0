"""A recipe, run to some moment: it can go on, go back, and take new changes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from fabl.errors import InputError
from fabl.learning.agent import MAX_EPISODES, MAX_STEPS, Agent, Episodes, new_agent
from fabl.learning.catalogue import LEARNERS, Catalogue
from fabl.maze.model import MOVES
from fabl.maze.paths import Paths
from fabl.maze.table import GOES_ON, table_of
from fabl.race.checkpoints import FIRST_SPACING, Checkpoint, Checkpoints, Forgetting, work_of
from fabl.race.curve import Curve
from fabl.race.external import ExternalPanes
from fabl.race.judge import Judge
from fabl.race.recipe import (
    MAX_CHANGES,
    MAX_ENTRIES,
    TOO_MANY_CHANGES,
    Change,
    Drive,
    Edit,
    Forget,
    Moment,
    Recipe,
    Tune,
    Walk,
    reached,
    size_of,
)
from fabl.race.running import run_slice
from fabl.race.setup import Setup
from fabl.race.timeline import Timeline

_NOTES_KEPT = 4096
_BYTES_AN_ENTRY = 100
# What a change costs to replay, in steps: a fixed part, and a part for each cell of the table that it rebuilds.
_CHANGE_WORK, _CHANGE_WORK_A_CELL = 50_000, 30
# What a step or an update in plain Python costs, in compiled ones.
_EXTERNAL_WORK_A_STEP = 300


def actions_of(moves: str) -> NDArray[np.uint8]:
    return np.array([MOVES.index(move) for move in moves], np.uint8)


class Race:
    def __init__(
        self, recipe: Recipe, catalogue: Catalogue = LEARNERS, checkpoint_spacing: int = FIRST_SPACING
    ) -> None:
        self.opening = recipe.completed(catalogue).model_copy(update={"changes": ()})
        self.catalogue = catalogue
        self.timeline = Timeline(recipe.beginning, recipe.changes)
        self.finish = recipe.episodes
        self.furthest = recipe.beginning
        self.curves = [Curve() for _ in recipe.panes]
        self.checkpoints = Checkpoints(checkpoint_spacing)
        self.forks = 0
        self.watched: int | None = None
        self.setup = Setup.opening(self.opening, self.catalogue)
        self._build_table()
        self._restore(None)
        self.first_errors = [agent.error for agent in self.agents]

    @property
    def recipe(self) -> Recipe:
        return self.opening.model_copy(update={"changes": tuple(self.timeline.changes), "episodes": self.finish})

    @property
    def moment(self) -> Moment:
        return tuple([agent.steps for agent in self.agents])

    @property
    def time(self) -> int:
        return self.timeline.time_of(self.moment, self.setup.applied)

    def total_reward(self, pane: int) -> float:
        return self.curves[pane].earned + self.agents[pane].episode_reward

    def bytes(self) -> int:
        """About how much memory it holds."""
        arrays = self.table.nbytes + sum([agent.nbytes for agent in self.agents])
        return arrays + self.checkpoints.bytes + _BYTES_AN_ENTRY * self.timeline.size

    def work(self) -> int:
        """What a replay to this moment costs, in compiled steps."""
        a_change = _CHANGE_WORK + _CHANGE_WORK_A_CELL * self.setup.maze.size
        external = _EXTERNAL_WORK_A_STEP * work_of(self.agents[pane] for pane in self.external.agents)
        return work_of(self.agents) + external + a_change * self.setup.applied

    def compile(self) -> None:
        """Compile now what its steps will need, those after its later changes included."""
        for agent in self.agents:
            agent.compile(shares_walk=self.setup.driver != "own")
            if any(map(_may_leave_fast_path, self.timeline.changes[self.setup.applied :])):
                agent.compile(shares_walk=True)

    def finished(self, pane: int) -> bool:
        """Whether it has crossed the finish line. On a shared walk the leader decides, and by hand there is no line."""
        if not self._has_finish_line():
            return False
        agent = self.agents[self.setup.driver if isinstance(self.setup.driver, int) else pane]
        return agent.episodes >= self.finish or agent.steps >= MAX_STEPS or agent.settled

    def steps_left(self, pane: int) -> int:
        """How far it may run before it must wait for the others at a change, wait for a move by hand, or end."""
        left = MAX_STEPS
        for agent in (self.agents[pane],) if self.setup.driver == "own" else self.agents:
            left = min(left, MAX_STEPS - agent.steps) if agent.episodes < MAX_EPISODES else 0
        if next_change := self.timeline.next_moment(self.setup.applied):
            left = min(left, next_change[pane] - self.agents[pane].steps)
        if self.setup.driver == "hand":
            walk = self.setup.walk
            left = min(left, walk.at[0] + len(walk.moves) - self.agents[0].steps if walk else 0)
        return max(0, left)

    def run(self, steps: Sequence[int], episodes: Sequence[int], to_finish: bool = False) -> int:
        """Run each pane for at most its steps and episodes, up to the next change. Returns the most steps taken.

        With `to_finish`, no pane runs past its finish.
        """
        before = self.moment
        steps = [min(wanted, self.steps_left(pane)) for pane, wanted in enumerate(steps)]
        to_finish = to_finish and self._has_finish_line()
        if to_finish:
            episodes = [min(episodes[pane], self.finish - agent.episodes) for pane, agent in enumerate(self.agents)]
        steps = self.external.limit_steps(steps, episodes, alone=self.setup.driver == "own")
        for pane, finished in self._walk(steps, episodes, to_finish):
            self.curves[pane].add(finished, self.timeline.time_ahead(pane, self.setup.applied), self.shortest)
        moment = self.moment
        self.furthest = tuple(map(max, self.furthest, moment))
        if self.checkpoints.due(work := self.work()):
            agents = tuple(agent.snapshot() for agent in self.agents)
            bins = tuple(curve.open_bin.copy() for curve in self.curves)
            earned = tuple(curve.earned for curve in self.curves)
            self.checkpoints.add(Checkpoint(moment, work, self.setup, agents, bins, earned, tuple(self.forgot)))
        return max(now - then for now, then in zip(moment, before, strict=True))

    def make_due_change(self) -> bool:
        """Make the recipe's next change, if its moment has come."""
        if self.timeline.next_moment(self.setup.applied) != self.moment:
            return False
        change = self.timeline.changes[self.setup.applied]
        self._make(change, self.setup.after(change))
        return True

    def rewind_for(self, moment: Moment, margin: float | None = None) -> None:
        """If needed, go back to a checkpoint before `moment`. With a `margin`, go back at least that much work."""
        applied = self.timeline.applied_by(moment)
        checkpoint = self.checkpoints.before(moment, applied, margin or 0)
        on_the_way = self.setup.applied <= applied and reached(self.moment, moment)
        if margin is not None or not on_the_way or (checkpoint and checkpoint.work > self.work()):
            self._restore(checkpoint)

    def watch(self, cell: int | None) -> None:
        """Note each update of that cell from now on."""
        self.watched, self.watched_since = cell, self.moment
        for agent in self.agents:
            agent.watch(*((-1, 0) if cell is None else (cell, _NOTES_KEPT)))

    def add(self, change: Change) -> None:
        """Make a new change at this moment. If that is in the past, the run forks and its old future is dropped."""
        moment, walk = self.moment, self.setup.walk
        change = change.model_copy(update={"at": moment})
        setup = self.setup.after(change)
        if setup.applied > MAX_CHANGES or self.timeline.size_of(self.setup.applied) + size_of(change) > MAX_ENTRIES:
            raise InputError(f"{TOO_MANY_CHANGES} Reset it to go on; the maze is kept.")
        if isinstance(change, Walk):
            self._check_move(change.moves)
        self._drop_future()
        if walk:
            # Cut the current walk off at this moment. A new move extends it, and does not become a change of its own.
            moves = walk.moves[: moment[0] - walk.at[0]] + (change.moves if isinstance(change, Walk) else "")
            self._rewrite_walk(Walk(at=walk.at, moves=moves) if moves else None)
            if isinstance(change, Walk):
                return
            setup = self.setup.after(change)
        self.timeline.append(change)
        self._make(change, setup)

    def _has_finish_line(self) -> bool:
        return self.setup.driver != "hand" and not self.timeline.next_moment(self.setup.applied)

    def _check_move(self, moves: str) -> None:
        if len(moves) > 1:
            raise InputError("Send one move at a time.")
        for agent in self.agents:
            state = agent.progress.state if agent.progress.ending == GOES_ON else self.table.starts[0]
            if agent.learner.walks and not self.table.legal[state] >> MOVES.index(moves) & 1:
                raise InputError("There is a wall that way.")

    def _drop_future(self) -> None:
        moment, applied = self.moment, self.setup.applied
        self.forks += moment != self.furthest
        self.furthest = moment
        self.timeline.keep(applied)
        self.checkpoints.drop_after(moment, applied)
        for curve in self.curves:
            curve.drop_future()

    def _rewrite_walk(self, walk: Walk | None) -> None:
        applied = self.setup.applied - 1
        self.timeline.keep(applied)
        # Checkpoints from within the walk hold its old moves.
        self.checkpoints.drop_after(self.moment, applied)
        if walk:
            self.timeline.append(walk)
        self.setup = replace(self.setup, walk=walk, applied=len(self.timeline.changes))

    def _walk(self, steps: list[int], episodes: Sequence[int], to_finish: bool) -> list[tuple[int, Episodes]]:
        driver, panes = self.setup.driver, list(enumerate(self.agents))
        if driver == "own":
            return [
                (pane, run_slice(agent, steps[pane], episodes[pane], to_finish)) for pane, agent in panes if steps[pane]
            ]
        leader = next((pane for pane, agent in panes if agent.learner.walks), 0) if driver == "hand" else driver
        agent, count = self.agents[leader], steps[leader]
        most_episodes = min(episodes[leader], MAX_EPISODES - max(other.episodes for other in self.agents))
        if not count:
            return []
        if self.setup.walk:
            before = agent.steps
            moves = actions_of(self.setup.walk.moves[before - self.setup.walk.at[leader] :][:count])
            led = agent.follow(moves, most_episodes)
            moves = moves[: agent.steps - before]
        else:
            led, moves = agent.lead(count, most_episodes)
        return [(pane, led if pane == leader else other.follow(moves)) for pane, other in panes]

    def _make(self, change: Change, setup: Setup) -> None:
        before, self.setup = self.setup, setup
        open_rewards = [agent.episode_reward for agent in self.agents]
        match change:
            case Edit():
                self._build_table()
                for agent in self.agents:
                    agent.move_to(self.table)
            case Tune():
                self.agents[change.pane].configure(setup.panes[change.pane].settings)
            case Forget():
                self.agents[change.pane].forget()
        for pane, agent in enumerate(self.agents):
            altered = isinstance(change, Edit) or before.panes[pane].settings != setup.panes[pane].settings
            # Without a discount, a planner begins again from 0 whenever its task alters.
            begins_again = altered and not agent.learner.walks and agent.settings["gamma"] == 1
            if begins_again or (isinstance(change, Forget) and change.pane == pane):
                self.forgot[pane] = Forgetting(agent.steps, agent.episodes)
        if isinstance(change, Drive) and setup.driver == "own":
            for agent in self.agents:
                agent.walk_alone()
        elif setup.driver != "own" and (isinstance(change, Drive | Forget) or _tunes_step_limit(change)):
            self._start_shared_walk()
        for curve, agent, open_reward in zip(self.curves, self.agents, open_rewards, strict=True):
            curve.earned += open_reward - agent.episode_reward  # 0, unless the change broke its episode off

    def _start_shared_walk(self) -> None:
        limits = [int(agent.settings["max_steps"]) for agent in self.agents if "max_steps" in agent.settings]
        random_step = self.agents[0].steps  # all take their slips from the same place in the random stream
        for agent in self.agents:
            agent.share_walk(random_step, min(limits, default=MAX_STEPS))

    def _build_table(self) -> None:
        self.table = table_of(self.setup.maze)
        self.shortest = Paths(self.table).shortest_steps()
        self.judge = Judge(self.setup.maze, self.table)

    def _restore(self, checkpoint: Checkpoint | None) -> None:
        maze = self.setup.maze
        self.setup = checkpoint.setup if checkpoint else Setup.opening(self.opening, self.catalogue)
        if self.setup.maze is not maze:
            self._build_table()
        if checkpoint:
            for agent, snapshot in zip(self.agents, checkpoint.agents, strict=True):
                agent.restore(snapshot, self.table)
        else:
            self.agents: list[Agent] = [
                new_agent(self.table, self.catalogue[pane.learner], pane.settings, self.opening.seed)
                for pane in self.setup.panes
            ]
            self.external = ExternalPanes(self.agents)
        for pane, curve in enumerate(self.curves):
            curve.open_bin[:] = checkpoint.open_bins[pane] if checkpoint else 0
            curve.earned = checkpoint.earned[pane] if checkpoint else 0.0
        self.forgot: list[Forgetting | None] = list(checkpoint.forgot) if checkpoint else [None] * len(self.agents)
        self.watch(self.watched)


def _tunes_step_limit(change: Change) -> bool:
    return isinstance(change, Tune) and "max_steps" in change.settings


def _may_leave_fast_path(change: Change) -> bool:
    if isinstance(change, Tune):
        return "backtrack" in change.settings or "exploration" in change.settings
    if isinstance(change, Edit):
        return bool(change.noise or (change.rules and change.rules.slip))
    return isinstance(change, Drive)
