"""The worlds of a check, and our learner's walk through each. The real rule and loop make it, uncompiled."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from fabl.homework.kinds import Tables
from fabl.homework.messages import Call, Script
from fabl.learning.agent import Agent
from fabl.learning.defaults import complete
from fabl.learning.learner import Formula, Learner
from fabl.learning.log import AT, Log, decayed
from fabl.learning.loop import Loop, python_loop
from fabl.learning.rule import EpisodeEnd, Transition
from fabl.learning.state import ActionValues
from fabl.learning.values import ILLEGAL
from fabl.maze.model import Maze, Rules
from fabl.maze.table import table_of
from fabl.settings import Settings, Value

SEED = 1
_NOTES_KEPT = 4096


@dataclass(frozen=True, eq=False)
class World:
    maze: Maze
    episodes: int
    settings: Settings


def _world(name: str, grid: str, rules: Rules, episodes: int, coin: int | None = None, **settings: Value) -> World:
    rewards = () if coin is None else ((coin, 2.0),)
    return World(Maze(name=name, grid=tuple(grid.split()), rules=rules, rewards=rewards), episodes, settings)


# The first has round numbers and no -inf, so that most mistakes show there, in sums that are easy to follow.
# A goal always pays, as FABL's paper needs. γ to the step limit stays above 10⁻⁷, since a right rule may divide by it.
WORLDS = (
    _world(
        "A room with costs",
        "S.. ..G",
        Rules(step_reward=-1, goal_reward=10, bump=True),
        40,
        alpha=0.25,
        gamma=0.9,
        epsilon=0.4,
        max_steps=100,
    ),
    _world("A maze with walls", "S... .#.# ...G", Rules(), 25, alpha=0.6, gamma=0.75, epsilon=0.3, max_steps=50),
    _world(
        "Holes and a coin",
        "S... .H.. ...G",
        Rules(step_reward=-0.5, goal_reward=5, hole_reward=-4),
        25,
        coin=2,
        alpha=0.1,
        gamma=0.95,
        epsilon=0.5,
        max_steps=60,
    ),
    _world(
        "Slippery ice",
        "S.. ..H ..G",
        Rules(goal_reward=3, hole_reward=0.5, slip=0.3, bump=True),
        20,
        alpha=0.8,
        gamma=0.5,
        epsilon=0.2,
        max_steps=20,
    ),
    _world(
        "Short episodes",
        "S.. .#. ..G",
        Rules(step_reward=-0.25, goal_reward=4),
        40,
        coin=2,
        alpha=0.3,
        gamma=0.8,
        epsilon=0.9,
        epsilon_decay=0.97,
        initial_value=1.5,
        max_steps=6,
    ),
    _world(
        "A cliff",
        ".... SCCG",
        Rules(step_reward=-1, goal_reward=0.5, cliff_reward=-100),
        10,
        alpha=1,
        gamma=1,
        epsilon=0.1,
        max_steps=40,
    ),
    _world(
        "A long way",
        "S.... ####. ..... .#### ....G",
        Rules(step_reward=-0.1, goal_reward=2),
        4,
        alpha=0.05,
        gamma=0.99,
        epsilon=1,
        max_steps=300,
    ),
)


def worlds_with(without: tuple[str, ...] = (), **settings: tuple[Value, ...]) -> tuple[World, ...]:
    """The same worlds, each with its own value of each of these settings."""
    return tuple(
        replace(
            world,
            settings={name: value for name, value in world.settings.items() if name not in without}
            | {name: values[index] for name, values in settings.items()},
        )
        for index, world in enumerate(WORLDS)
    )


class Step(NamedTuple):
    """With the names that a rule knows."""

    s: int
    a: int
    r: float
    s2: int
    a2: int
    done: bool
    epsilon: float
    episode: tuple[tuple[int, int, float], ...] = ()
    """The whole episode, if this step is its last."""
    reached_goal: bool = False

    @property
    def cut_off(self) -> bool:
        return bool(self.episode) and not self.done


class Update(NamedTuple):
    formula: Formula
    numbers: dict[str, float]


@dataclass(frozen=True)
class Walk:
    world: World
    settings: Settings
    """All of our learner's, and γ even if it has none."""
    steps: list[Step]
    table_names: Tables
    tables: list[ActionValues]
    """As in `Script.q`: at the beginning, and then after each step."""
    updates: list[list[Update]]
    """For each step, those of the watched state that changed a value."""
    random_key: int
    """As in a race, so that a rule which draws random numbers does the same there."""

    def script(self, steps: int | None = None) -> Script:
        turns = [_calls_after(step) for step in self.steps[:steps]]
        turns[0].insert(0, Call("begin_episode", {"epsilon": self.steps[0].epsilon}))
        return Script(self.tables[0], self.world.maze.cols, self.settings, turns, self.random_key)


@cache
def walk_through(
    world: World, learner: Learner, options: tuple[tuple[str, Value], ...], tables: Tables, watched: int
) -> Walk:
    settings = complete(learner, dict(options), world.settings)
    recorder = _Recorder(table_of(world.maze), learner, settings, SEED)
    recorder.watch(watched, _NOTES_KEPT)
    recorder.record(world.episodes, tables)
    notes = [recorder.update_of(note) for note in recorder.notes().tolist()]
    updates = [Update(learner.formulas[int(numbers["formula"])], numbers) for numbers in notes]
    by_step = [updates[first:last] for first, last in zip([0, *recorder.noted], recorder.noted, strict=False)]
    return Walk(
        world, world.settings | settings, recorder.taken, tables, recorder.tables, by_step, recorder.log.random_key
    )


class _Recorder(Agent):
    """It is no `Predictor`, which would solve the world. All of a predictor's moves then tie: the random policy."""

    def record(self, episodes: int, tables: Tables) -> None:
        self.taken: list[Step] = []
        self._names = tables
        self.tables = [self._side_by_side()]
        self.noted: list[int] = []
        self._episode_start = 0
        with np.errstate(all="ignore"):  # the loop's random numbers wrap around, and a wall's value is -inf
            self.run(episodes=episodes)

    def _side_by_side(self) -> ActionValues:
        stands = self.table.legal != 0
        return np.column_stack(
            [np.where(stands, self.state.v, ILLEGAL) if name == "V" else self.policy() for name in self._names]
        )

    def _loop(self, shares_walk: bool) -> Loop:
        return python_loop(replace(self.learner.rule, step=self._step, end=self._end), plain=False)

    def _step(self, agent: Any, log: Log, step: Transition) -> None:
        self.learner.rule.step(agent, log, step)
        s, a, s2, a2 = int(step.state), int(step.action), int(step.next_state), int(step.next_action)
        if not self.learner.rule.needs_next_action:
            # A student's rule may ask for it all the same. Until the next step tells, any possible move stands in.
            a2 = int(self.policy()[s2].argmax())
            if len(self.taken) > self._episode_start:
                self.taken[-1] = self.taken[-1]._replace(a2=a)
        epsilon = decayed(log, self.behaviour.epsilon)
        self.taken.append(Step(s, a, float(step.reward), s2, a2, bool(step.terminal), epsilon))
        self.tables.append(self._side_by_side())
        self.noted.append(log.counts.item(AT.notes))

    def _end(self, agent: Any, log: Log, end: EpisodeEnd) -> None:
        self.learner.rule.end(agent, log, end)
        episode = tuple((step.s, step.a, step.r) for step in self.taken[self._episode_start :])
        self.taken[-1] = self.taken[-1]._replace(episode=episode, reached_goal=bool(end.reached_goal))
        self.tables[-1], self.noted[-1] = self._side_by_side(), log.counts.item(AT.notes)
        self._episode_start = len(self.taken)


def _calls_after(step: Step) -> list[Call]:
    """All that comes before the next choice. It does not matter in which of these calls a rule makes its update."""
    values = step._asdict() | {"episode": list(step.episode)}
    return [Call(hook, values) for hook in (("step", "end_episode", "begin_episode") if step.episode else ("step",))]
