"""One learner in one world: its state, and everything that can be done to it between steps."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fabl.chance import stream_key
from fabl.errors import InputError
from fabl.learning import backtrack, trajectory
from fabl.learning.choice import SOFTMAX, Behaviour
from fabl.learning.learner import Learner
from fabl.learning.log import (
    AMOUNTS,
    AT,
    EPISODE,
    EPISODE_REWARD,
    EPSILON_LEFT,
    MOST_TERMS,
    NOT_BEGUN,
    NOTE_FIELDS,
    TRAIL_LENGTH,
    Log,
    Progress,
)
from fabl.learning.loop import Loop, Task, compiled_loop, is_plain
from fabl.learning.route import Route, greedy_route, route_scratch
from fabl.learning.state import Numbers, arrays_of, new_state, with_settings
from fabl.learning.values import ILLEGAL
from fabl.maze.table import GOES_ON, Table
from fabl.runtime.compiling import Kernel
from fabl.settings import Setting, Settings

MAX_STEPS = 10**9
MAX_EPISODES = 10**6

Episodes = NDArray[np.void]
"""Finished episodes, as records of `log.EPISODE`."""
Arrays = tuple[NDArray[Any], ...]
States = slice | NDArray[np.uint32]

EVERY_STATE = slice(None)
NO_MOVES = np.empty(0, np.uint8)
EPISODES_A_CALL = 2048
# Some milliseconds of the uncompiled loop, where a step is light and where it may update hundreds of values.
_UNCOMPILED_STEPS, _UNCOMPILED_HEAVY_STEPS = 128, 2
# A snapshot copies the log up to here. It shares the trajectory, and the notes belong to whoever is watching.
_COPIED = Log._fields.index("trajectory")


@dataclass(frozen=True)
class Snapshot:
    arrays: Arrays
    trajectory: trajectory.Saved
    walled_off: Arrays
    settings: Settings
    shared_limit: int | None

    def buffers(self) -> Iterator[NDArray[Any]]:
        """Every array that it keeps alive. Some are shared with other snapshots."""
        yield from (*self.arrays, *self.trajectory.steps, *self.trajectory.rewards, *self.walled_off)


class Agent:
    def __init__(self, table: Table, learner: Learner, settings: Settings, seed: int) -> None:
        """`settings` must be complete and checked; see `defaults.resolve`."""
        self.learner, self.table, self.settings = learner, table, settings
        self._shared_limit: int | None = None
        states, actions = table.target.shape[:2]
        numbers = self._numbers()
        choice_key, slip_key, start_key, random_key, noise_key = (stream_key(seed, stream) for stream in range(5))
        self.behaviour = Behaviour(choice_key, slip_key, start_key, noise_key).with_settings(numbers)
        self.state = new_state(learner.rule.state, states, actions, numbers)
        self.log = Log(
            counts=np.zeros(len(AT), np.int64),
            amounts=np.zeros(len(AMOUNTS)),
            visits=np.zeros(states, np.uint32),
            final_action=np.zeros(states, np.uint8),
            last_visit=np.zeros(states, np.uint32),
            trail=np.zeros(TRAIL_LENGTH, np.uint32),
            flags=backtrack.no_flags(states),
            trajectory=np.empty(0, np.uint32),
            rewards=np.empty(0),
            notes=np.empty((0, len(NOTE_FIELDS) + MOST_TERMS)),
            watched=-1,
            random_key=random_key,
        )
        # Several times faster to read than the array.
        self._counts = self.log.counts.data
        own = self._own_arrays = list(arrays_of(self.state))
        self._arrays: tuple[Any, ...] = (*self.log[:_COPIED], *(array for array, _ in own))
        self._action_values = [array for array, layout in own if layout.holds_values and layout.per == "action"]
        self._saved_trajectory = trajectory.Saved()
        self._scratch = route_scratch(table)
        self._begin_afresh()

    @property
    def progress(self) -> Progress:
        return Progress._make(self._counts)

    @property
    def steps(self) -> int:
        return self._counts[AT.steps]

    @property
    def episodes(self) -> int:
        return self._counts[AT.episodes]

    @property
    def goals(self) -> int:
        return self._counts[AT.goals]

    @property
    def updates(self) -> int:
        return self._counts[AT.updates]

    @property
    def episode_reward(self) -> float:
        """So far, in an episode that has not ended."""
        return self.log.amounts.item(EPISODE_REWARD) if self._counts[AT.ending] == GOES_ON else 0.0

    @property
    def settled(self) -> bool:
        """Whether further steps can teach it nothing, which only a learner that does not walk can know."""
        return self.settled_at is not None

    @property
    def settled_at(self) -> int | None:
        """The step at which it settled."""
        return None

    @property
    def drifts(self) -> bool:
        """Whether it has settled only by giving up on values that change without end."""
        return False

    @property
    def nbytes(self) -> int:
        log = self.log
        return sum([array.nbytes for array in (*self._arrays, log.trajectory, log.rewards, log.notes)])

    def values(self) -> NDArray[np.float64]:
        """[state, action], with -inf for an illegal action. A learner of state values gives V(state) for each."""
        values: NDArray[np.float64] = getattr(self.state, self.learner.rule.values)
        return values if values.ndim == 2 else np.where(self.policy() == ILLEGAL, ILLEGAL, values[:, None])

    def policy(self) -> NDArray[np.float64]:
        """[state, action], with -inf for an illegal action. The greedy policy takes the highest of each row."""
        policy: NDArray[np.float64] = getattr(self.state, self.learner.rule.policy)
        return policy

    def chances(self, states: States = EVERY_STATE) -> NDArray[np.float64] | None:
        """π(action | state), for a learner whose policy is made of chances and is not just greedy in its values."""
        if not self.learner.rule.has_preferences:
            return None
        stands, policy = self.table.legal[states] != 0, self.policy()[states]
        preferences, chances = policy[stands], np.zeros(policy.shape)
        weights = np.exp(preferences - preferences.max(axis=1, keepdims=True))
        chances[stands] = weights / weights.sum(axis=1, keepdims=True)
        return chances

    @property
    def error(self) -> float | None:
        """For a learner that predicts, the root mean square of V − the exact values, if those are known."""
        return None

    def workings(self) -> NDArray[np.float64]:
        assert self.learner.workings
        return self.learner.workings.read(self.state, self.log)

    def route(self, start: int | None = None) -> Route:
        start = int(self.table.starts[0]) if start is None else start
        initial_value, preferences = self.behaviour.initial_value, self.learner.rule.has_preferences
        return greedy_route(self.table, self.policy(), initial_value, start, self._scratch, preferences)

    def run(self, steps: int = MAX_STEPS, episodes: int = MAX_EPISODES) -> Episodes:
        """Act and learn for `steps` more steps or `episodes` more episodes, whichever ends first."""
        return self._run(steps, episodes, NO_MOVES, scripted=False)

    def lead(self, steps: int, episodes: int = MAX_EPISODES) -> tuple[Episodes, NDArray[np.uint8]]:
        """As `run`, and also returns the actions, for others to `follow`."""
        before, moves = self.steps, np.empty(steps, np.uint8)
        return self._run(steps, episodes, moves, scripted=False), moves[: self.steps - before]

    def follow(self, moves: NDArray[np.uint8], episodes: int = MAX_EPISODES) -> Episodes:
        """Take the given actions in place of its own, and learn from them."""
        return self._run(len(moves), episodes, np.require(moves, np.uint8, ["C", "W"]), scripted=True)

    def compile(self, shares_walk: bool = False) -> None:
        """Load the kernels now, or order them, so that the next step does not have to."""
        task = Task(0, np.empty(0, EPISODE), NO_MOVES, False, *self._scratch)
        self._loop(shares_walk)(self.table, self.state, self.log, self.behaviour, task)
        self.route()

    def steps_at_once(self, shares_walk: bool) -> int:
        """How many steps a caller who must stay responsive may ask for, as far as compiling decides that."""
        if isinstance(loop := self._loop(shares_walk), Kernel) and not loop.loaded:
            return _UNCOMPILED_STEPS if self.learner.rule.fast_path else _UNCOMPILED_HEAVY_STEPS
        return MAX_STEPS

    def configure(self, settings: Settings) -> None:
        if settings.get("epsilon") != self.settings.get("epsilon"):
            self.log.amounts[EPSILON_LEFT] = 1.0
        self.settings = settings
        self._apply_settings()

    def move_to(self, table: Table) -> None:
        """Carry on in an edited world, with all that was learnt. A move that a wall had closed gets its value back."""
        pairs = zip(self._action_values, self._walled_off, strict=True)
        self._walled_off: Arrays = tuple(np.where(values == ILLEGAL, kept, values) for values, kept in pairs)
        self.table = table
        self._lay_walls()
        self.log.flags[:] = backtrack.no_flags(len(table.legal))
        progress = self.progress
        if progress.ending == NOT_BEGUN or (progress.ending == GOES_ON and not table.legal[progress.state]):
            self.log.counts[[AT.state, AT.waiting]] = table.starts[0], 0

    def abandon_episode(self) -> None:
        """Go back to the start. The unfinished episode is not counted, and nothing more is learnt from it."""
        counts = self.log.counts
        counts[AT.state], counts[AT.ending], counts[AT.episode_start] = self.table.starts[0], NOT_BEGUN, self.steps
        counts[AT.trajectory_steps] = counts[AT.trajectory_rewards] = counts[AT.branch] = 0
        self.log.flags[:] = backtrack.no_flags(len(self.table.legal))

    def forget(self) -> None:
        """Lose all that was learnt, and begin a new episode. Steps and episodes count on."""
        for array in (self.log.visits, self.log.final_action, self.log.last_visit):
            array.fill(0)
        self._begin_afresh()

    def share_walk(self, luck: int, max_steps: int) -> None:
        """Begin a new episode as one of a group that slips alike, is cut off alike, and never jumps to a flag."""
        self.log.counts[AT.luck_shift] = luck - self.steps
        self._shared_limit = max_steps
        self._apply_settings()
        self.abandon_episode()

    def walk_alone(self) -> None:
        self._shared_limit = None
        self._apply_settings()

    def watch(self, state: int, room: int) -> None:
        """From now on, keep a note of the latest `room` updates that change a value of `state`."""
        self.log = self.log._replace(watched=state, notes=np.zeros((room, self.log.notes.shape[1])))
        self.log.counts[AT.notes] = 0

    def notes(self) -> NDArray[np.float64]:
        """The kept notes, oldest first. Each begins with the columns of `NOTE_FIELDS`."""
        made, ring = self._counts[AT.notes], self.log.notes
        return ring[np.arange(max(0, made - len(ring)), made) % len(ring)]

    def update_of(self, note: list[float]) -> dict[str, float]:
        """A note's numbers, by the names that its formula uses."""
        formula = self.learner.formulas[int(note[NOTE_FIELDS.index("formula")])]
        return dict(zip((*NOTE_FIELDS, *formula.terms), note, strict=False))

    def snapshot(self) -> Snapshot:
        self._saved_trajectory = self._saved_trajectory.updated(self.log)
        arrays = tuple(array.copy() for array in self._arrays)
        return Snapshot(arrays, self._saved_trajectory, self._walled_off, self.settings, self._shared_limit)

    def restore(self, snapshot: Snapshot, table: Table) -> None:
        """`table` is the world as it was when the snapshot was taken."""
        for array, saved in zip(self._arrays, snapshot.arrays, strict=True):
            array[:] = saved
        if self.learner.rule.needs_trajectory:
            self.log = snapshot.trajectory.put_into(self.log)
        self.table, self._walled_off, self._saved_trajectory = table, snapshot.walled_off, snapshot.trajectory
        self.settings, self._shared_limit = snapshot.settings, snapshot.shared_limit
        self._apply_settings()

    def _begin_afresh(self) -> None:
        self._reset_state()
        self.log.amounts[EPSILON_LEFT] = 1.0
        self.abandon_episode()

    def _reset_state(self) -> None:
        start = self.behaviour.initial_value
        for array, layout in self._own_arrays:
            array.fill(start if layout.holds_values else 0)
        self._walled_off = (np.full((1, 1), start),) * len(self._action_values)
        self._lay_walls()

    def _lay_walls(self) -> None:
        legal = self.table.legal_moves()
        for values, kept in zip(self._action_values, self._walled_off, strict=True):
            values[:] = np.where(legal, kept, ILLEGAL)

    def _compiled_settings(self) -> tuple[Setting, ...]:
        """Those that the loop and the rule's state are given."""
        return self.learner.settings

    def _numbers(self) -> Numbers:
        """The settings as compiled code takes them. A choice is its place among the choices."""
        numbers: dict[str, float] = {"cols": self.table.cols}
        for setting in self._compiled_settings():
            value = self.settings[setting.name]
            number = setting.choices.index(value) if isinstance(value, str) else value
            numbers[setting.name] = float(number) if setting.kind == "number" else int(number)
        if self.learner.rule.has_preferences:
            numbers.update(exploration=SOFTMAX, temperature=1.0)
        if self._shared_limit is not None:
            numbers.update(max_steps=self._shared_limit, backtrack=0)
        return numbers

    def _apply_settings(self) -> None:
        numbers = self._numbers()
        self.state, self.behaviour = with_settings(self.state, numbers), self.behaviour.with_settings(numbers)

    def _world(self, scripted: bool) -> Table:
        """The table that the loop is given."""
        return self.table

    def _loop(self, shares_walk: bool) -> Loop:
        plain = self.learner.rule.fast_path and not shares_walk and is_plain(self.table, self.behaviour)
        return compiled_loop(self.learner, plain)

    def _run(self, steps: int, episodes: int, moves: NDArray[np.uint8], scripted: bool) -> Episodes:
        loop, first, room = self._loop(len(moves) > 0), self.steps, MAX_STEPS
        last_step, last_episode = min(first + steps, MAX_STEPS), min(self.episodes + episodes, MAX_EPISODES)
        batches = []
        while (now := self.steps) < last_step and (done := self.episodes) < last_episode:
            if self.learner.rule.needs_trajectory:
                self.log, room = trajectory.with_room(self.log)
            allowed = min(last_step - now, room)
            finished = np.empty(min(last_episode - done, allowed, EPISODES_A_CALL), EPISODE)
            task = Task(allowed, finished, moves[now - first :], scripted, *self._scratch)
            loop(self._world(scripted), self.state, self.log, self.behaviour, task)
            batches.append(finished[: self.episodes - done])
            if self.steps == now:
                raise InputError(f"Move {now - first + 1} runs into a wall.")
        return joined(batches)


def joined(batches: list[Episodes]) -> Episodes:
    if len(batches) == 1:
        return batches[0]
    # Joining records costs ten times more than joining their bytes. A read-only array would be compiled for anew.
    return np.frombuffer(bytearray().join(batch.tobytes() for batch in batches), EPISODE)


def new_agent(table: Table, learner: Learner, settings: Settings, seed: int) -> Agent:
    return (learner.agent_class or Agent)(table, learner, settings, seed)
