"""One learner in one world: its memory, and everything that can be done to it between steps."""

import keyword
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

import fabl.learning.memory as slot
from fabl.chance import stream_key
from fabl.errors import InputError
from fabl.learning import backtrack, tape
from fabl.learning.learner import Learner
from fabl.learning.log import Progress
from fabl.learning.loop import Errand, Loop, compiled_loop, is_plain
from fabl.learning.memory import EPISODE, Memory, Params
from fabl.learning.route import Route, greedy_route, route_scratch
from fabl.learning.tape import Chunks
from fabl.learning.values import ILLEGAL
from fabl.maze.table import GOES_ON, Table
from fabl.runtime.compiling import Kernel
from fabl.settings import Setting, Settings

MAX_STEPS = 10**9
MAX_EPISODES = 10**6

Episodes = NDArray[np.void]
"""Finished episodes, as records of `memory.EPISODE`."""

_NO_MOVES = np.empty(0, np.uint8)
_EPISODES_A_CALL = 2048
# Some milliseconds of the uncompiled loop, where a step is light and where it may update hundreds of values.
_UNCOMPILED_STEPS, _UNCOMPILED_HEAVY_STEPS = 128, 2
# The fields of Memory that a snapshot copies. The tapes are shared, and the notes belong to an observer.
_COPIED = Memory._fields[: Memory._fields.index("tape")]


@dataclass(frozen=True)
class Snapshot:
    arrays: tuple[NDArray[Any], ...]
    tape: Chunks
    rewards: Chunks
    shelf: NDArray[np.float64]
    settings: Settings
    shared_limit: int | None

    def buffers(self) -> Iterator[NDArray[Any]]:
        """Every array that it keeps alive. Some are shared with other snapshots."""
        yield from (*self.arrays, *self.tape, *self.rewards, self.shelf)


class Agent:
    def __init__(self, table: Table, learner: Learner, settings: Settings, seed: int) -> None:
        """`settings` must be complete and checked; see `defaults.resolve`."""
        self.learner, self.table, self.settings = learner, table, settings
        self._shared_limit: int | None = None
        self.params = Params(*(stream_key(seed, stream) for stream in range(4)))
        self._read_settings()
        # Values of the moves that are walled off, kept for when the wall is erased.
        self._shelf = np.full((1, 1), self.params.initial_value)
        states, actions = table.target.shape[:2]
        self.memory = Memory(
            q=np.where(table.legal_moves(), self._shelf, ILLEGAL),
            visits=np.zeros(states, np.uint32),
            final_action=np.zeros(states, np.uint8),
            last_visit=np.zeros(states, np.uint32),
            trail=np.zeros(slot.TRAIL_LENGTH, np.uint32),
            counts=np.zeros(slot.COUNT_SLOTS, np.int64),
            amounts=np.zeros(slot.AMOUNT_SLOTS),
            flags=backtrack.no_flags(states),
            ints=np.zeros((learner.rule.int_rows, states * actions), np.int32),
            reals=np.zeros((learner.rule.real_rows, states * actions)),
            marks=np.zeros((learner.rule.mark_rows, states), np.int32),
            tallies=np.zeros(8, np.int64),
            tape=np.empty(0, np.uint32),
            rewards=np.empty(0),
            notes=np.empty((0, len(slot.NOTE_FIELDS))),
        )
        # Several times faster to read than the array.
        self._counts = self.memory.counts.data
        self.memory.amounts[slot.EPSILON_LEFT] = 1.0
        self.abandon_episode()
        self._saved_tapes: tuple[int, Chunks, Chunks] = (-1, (), ())
        self._scratch = route_scratch(table)

    def count(self, which: int) -> int:
        """One of the slots of `Memory.counts`."""
        return self._counts[which]

    @property
    def progress(self) -> Progress:
        return Progress._make(self._counts)

    @property
    def log(self) -> Memory:
        return self.memory

    @property
    def behaviour(self) -> Params:
        return self.params

    @property
    def nbytes(self) -> int:
        return sum([array.nbytes for array in self.memory])

    def values(self, with_walls: bool = False) -> NDArray[np.float64]:
        """[state, action]. An illegal action holds -inf, unless `with_walls`."""
        return self.q_values() if with_walls else self.memory.q

    def policy(self) -> NDArray[np.float64]:
        """[state, action]: the greedy policy takes the highest of each row. An illegal action holds -inf."""
        return self.memory.q

    def workings(self) -> NDArray[np.float64]:
        assert self.learner.workings
        return self.learner.workings.read(self.memory)

    @property
    def steps(self) -> int:
        return self._counts[slot.STEPS]

    @property
    def episodes(self) -> int:
        return self._counts[slot.EPISODES]

    @property
    def settled(self) -> bool:
        """Whether further steps can teach it nothing, which only a learner that does not walk can know."""
        return self.settled_at is not None

    @property
    def settled_at(self) -> int | None:
        """The step at which it settled."""
        return None

    def route(self, start: int | None = None) -> Route:
        start = int(self.table.starts[0]) if start is None else start
        return greedy_route(self.table, self.memory.q, self.params.initial_value, start, self._scratch)

    def q_values(self) -> NDArray[np.float64]:
        """A copy of Q that also holds the values of illegal moves."""
        return np.where(self.memory.q == ILLEGAL, self._shelf, self.memory.q)

    def run(self, steps: int = MAX_STEPS, episodes: int = MAX_EPISODES) -> Episodes:
        """Act and learn for `steps` more steps or `episodes` more episodes, whichever ends first."""
        return self._run(steps, episodes, _NO_MOVES, scripted=False)

    def lead(self, steps: int, episodes: int = MAX_EPISODES) -> tuple[Episodes, NDArray[np.uint8]]:
        """As `run`, and also returns the actions, for others to `follow`."""
        before, moves = self.steps, np.empty(steps, np.uint8)
        return self._run(steps, episodes, moves, scripted=False), moves[: self.steps - before]

    def follow(self, moves: NDArray[np.uint8], episodes: int = MAX_EPISODES) -> Episodes:
        """Take the given actions in place of its own, and learn from them."""
        return self._run(len(moves), episodes, np.require(moves, np.uint8, ["C", "W"]), scripted=True)

    def compile(self, shares_walk: bool = False) -> None:
        """Load the kernels now, or order them, so that the next step does not have to."""
        errand = Errand(0, np.empty(0, EPISODE), _NO_MOVES, False, *self._scratch)
        self._loop(shares_walk)(self.table, self.memory, self.params, errand)
        self.route()

    def steps_at_once(self, shares_walk: bool) -> int:
        """How many steps a caller who must stay responsive may ask for, as far as compiling decides that."""
        if isinstance(loop := self._loop(shares_walk), Kernel) and not loop.loaded:
            return _UNCOMPILED_STEPS if self.learner.rule.fast_path else _UNCOMPILED_HEAVY_STEPS
        return MAX_STEPS

    def configure(self, settings: Settings) -> None:
        if settings.get("epsilon") != self.settings.get("epsilon"):
            self.memory.amounts[slot.EPSILON_LEFT] = 1.0
        self.settings = settings
        self._read_settings()

    def move_to(self, table: Table) -> None:
        """Carry on in an edited world, with all that was learnt."""
        self._shelf, self.table = self.q_values(), table
        self.memory.q[:] = np.where(table.legal_moves(), self._shelf, ILLEGAL)
        self.memory.flags[:] = backtrack.no_flags(len(table.legal))
        counts = self.memory.counts
        walled_over = counts[slot.ENDING] == GOES_ON and not table.legal[counts[slot.STATE]]
        if walled_over or counts[slot.ENDING] == slot.NOT_BEGUN:
            counts[slot.STATE], counts[slot.WAITING] = table.starts[0], 0

    def abandon_episode(self) -> None:
        """Go back to the start. The unfinished episode is not counted, and nothing more is learnt from it."""
        counts = self.memory.counts
        counts[slot.STATE], counts[slot.ENDING] = self.table.starts[0], slot.NOT_BEGUN
        counts[slot.EPISODE_START] = counts[slot.STEPS]
        counts[slot.TAPE_USED] = counts[slot.REWARDS_USED] = counts[slot.BRANCH] = 0
        self.memory.flags[:] = backtrack.no_flags(len(self.table.legal))

    def forget(self) -> None:
        """Lose all that was learnt, and begin a new episode. Steps and episodes count on."""
        m = self.memory
        self._shelf = np.full((1, 1), self.params.initial_value)
        m.q[m.q != ILLEGAL] = self.params.initial_value
        for array in (m.visits, m.final_action, m.last_visit, m.ints, m.reals, m.marks, m.tallies):
            array.fill(0)
        m.amounts[slot.EPSILON_LEFT] = 1.0
        self.abandon_episode()

    def share_walk(self, luck: int, max_steps: int) -> None:
        """Begin a new episode as one of a group that slips alike, is cut off alike, and never jumps to a flag."""
        self.memory.counts[slot.LUCK_SHIFT] = luck - self.steps
        self._shared_limit = max_steps
        self._read_settings()
        self.abandon_episode()

    def walk_alone(self) -> None:
        self._shared_limit = None
        self._read_settings()

    def watch(self, state: int, room: int) -> None:
        """From now on, keep a note of the latest `room` updates that change a value of `state`."""
        self.params = self.params._replace(watched=state)
        self.memory = self.memory._replace(notes=np.zeros((room, len(slot.NOTE_FIELDS))))
        self.memory.counts[slot.NOTES] = 0

    def notes(self) -> NDArray[np.float64]:
        """The kept notes, oldest first, in the columns of `NOTE_FIELDS`."""
        made, ring = self.count(slot.NOTES), self.memory.notes
        return ring[np.arange(max(0, made - len(ring)), made) % len(ring)]

    def update_of(self, note: list[float]) -> dict[str, float]:
        """A note's numbers, by the names that its formula uses."""
        update = dict(zip(slot.NOTE_FIELDS, note, strict=True))
        return update | {"change": update["x"]}

    def snapshot(self) -> Snapshot:
        m, (episode, steps, rewards) = self.memory, self._saved_tapes
        if episode != self.count(slot.EPISODE_START) or self.count(slot.ENDING) != GOES_ON:
            steps = rewards = ()
        if self.count(slot.ENDING) == GOES_ON:
            steps = tape.extended(steps, m.tape, self.count(slot.TAPE_USED))
            rewards = tape.extended(rewards, m.rewards, self.count(slot.REWARDS_USED))
        self._saved_tapes = (self.count(slot.EPISODE_START), steps, rewards)
        arrays = tuple(getattr(m, name).copy() for name in _COPIED)
        return Snapshot(arrays, steps, rewards, self._shelf, self.settings, self._shared_limit)

    def restore(self, snapshot: Snapshot, table: Table) -> None:
        """`table` is the world as it was when the snapshot was taken."""
        for name, array in zip(_COPIED, snapshot.arrays, strict=True):
            getattr(self.memory, name)[:] = array
        m = self.memory
        if self.learner.rule.uses_tape:
            self.memory = m._replace(
                tape=tape.joined(snapshot.tape, m.tape.dtype), rewards=tape.joined(snapshot.rewards, m.rewards.dtype)
            )
        self._saved_tapes = (self.count(slot.EPISODE_START), snapshot.tape, snapshot.rewards)
        self.table, self._shelf = table, snapshot.shelf
        self.settings, self._shared_limit = snapshot.settings, snapshot.shared_limit
        self._read_settings()

    def _loop_settings(self) -> tuple[Setting, ...]:
        return self.learner.settings

    def _read_settings(self) -> None:
        numbers: dict[str, Any] = {}
        for setting in self._loop_settings():
            value = self.settings[setting.name]
            number = setting.choices.index(value) if isinstance(value, str) else value
            field = f"{setting.name}_" if keyword.iskeyword(setting.name) else setting.name
            numbers[field] = float(number) if setting.kind == "number" else int(number)
        if self._shared_limit is not None:
            numbers.update(max_steps=self._shared_limit, backtrack=0)
        self.params = self.params._replace(**numbers)

    def _loop(self, shares_walk: bool) -> Loop:
        rule = self.learner.rule
        plain = rule.fast_path and not shares_walk and is_plain(self.table, self.params)
        return compiled_loop(self.learner, plain)

    def _run(self, steps: int, episodes: int, moves: NDArray[np.uint8], scripted: bool) -> Episodes:
        loop, first = self._loop(len(moves) > 0), self.steps
        last_step, last_episode = min(first + steps, MAX_STEPS), min(self.episodes + episodes, MAX_EPISODES)
        batches = []
        while (now := self.steps) < last_step and (done := self.episodes) < last_episode:
            allowed = min(last_step - now, self._tape_room())
            room = np.empty(min(last_episode - done, allowed, _EPISODES_A_CALL), EPISODE)
            loop(
                self.table,
                self.memory,
                self.params,
                Errand(allowed, room, moves[now - first :], scripted, *self._scratch),
            )
            batches.append(room[: self.episodes - done])
            if self.steps == now:
                raise InputError(f"Move {now - first + 1} runs into a wall.")
        if len(batches) == 1:
            return batches[0]
        # Joining records costs ten times more than joining their bytes. A read-only array would be compiled for anew.
        return np.frombuffer(bytearray().join(batch.tobytes() for batch in batches), EPISODE)

    def _tape_room(self) -> int:
        if not self.learner.rule.uses_tape:
            return MAX_STEPS
        m, going = self.memory, self.count(slot.ENDING) == GOES_ON
        steps, rewards = going * self.count(slot.TAPE_USED), going * self.count(slot.REWARDS_USED)
        tapes = tape.with_room(m.tape, steps), tape.with_room(m.rewards, rewards)
        if tapes[0] is not m.tape or tapes[1] is not m.rewards:
            m = self.memory = m._replace(tape=tapes[0], rewards=tapes[1])
        return min(len(m.tape) - steps, len(m.rewards) - rewards)


def new_agent(table: Table, learner: Learner, settings: Settings, seed: int) -> Agent:
    return (learner.agent_class or Agent)(table, learner, settings, seed)
