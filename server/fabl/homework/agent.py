"""An agent whose steps are taken in another process. Its state stays here, so all else treats it as any other."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fabl.errors import InputError
from fabl.homework.kinds import ONLY_Q, RULES, State, Tables, bytes_of
from fabl.homework.messages import Fault, Request, Result
from fabl.homework.version import Version
from fabl.learning import trajectory
from fabl.learning.agent import EPISODES_A_CALL, MAX_EPISODES, MAX_STEPS, NO_MOVES, Agent, Episodes, Snapshot
from fabl.learning.choice import Behaviour
from fabl.learning.learner import Learner
from fabl.learning.log import AT, Log
from fabl.learning.loop import Loop, Task, python_loop
from fabl.learning.prediction.predictor import Predictor
from fabl.learning.rule import Rule
from fabl.learning.state import arrays_of
from fabl.maze.table import Table
from fabl.runtime.slices import SLICE_SECONDS
from fabl.settings import Setting, Settings

# No request goes on past this. It grows with the state that has to travel, as does a slice.
_REQUEST_SECONDS, _SECONDS_A_BYTE = 0.05, 1e-8
_MOST_STEPS_A_REQUEST = 1 << 14


@dataclass(frozen=True)
class OwnRule(Rule[State]):
    version: Version | None = None
    tables: Tables = ONLY_Q
    loop_settings: tuple[str, ...] = ()
    """Those that steer its walk. The others are only for the student's functions."""


@dataclass(frozen=True)
class OwnSnapshot(Snapshot):
    variables: bytes
    fault: Fault | None
    last_printed: str

    def buffers(self) -> Iterator[NDArray[Any]]:
        yield from super().buffers()
        yield np.frombuffer(self.variables, np.uint8)


class _Attempt(NamedTuple):
    """The steps that went well, and the fault of the next one."""

    done: Result | None
    fault: Fault | None

    @property
    def steps(self) -> int:
        return (self.done.steps if self.done else 0) + (self.fault is not None)


class OwnAgent(Agent):
    """A fault raises InputError, unless it is `racing`. Then it has settled, and learns nothing from further steps."""

    def __init__(self, table: Table, learner: Learner, settings: Settings, seed: int) -> None:
        assert isinstance(learner.rule, OwnRule)
        assert learner.rule.version
        self._rule, self._version = learner.rule, learner.rule.version
        super().__init__(table, learner, settings, seed)
        self._variables = b""
        self._worked_ahead: _Attempt | None = None
        self.fault = self._version.fault
        self.last_printed = ""
        self.racing = False
        self.pace = 1
        """About how many steps fit in a slice."""

    @property
    def settled_at(self) -> int | None:
        return self.fault.step if self.fault and self.racing else None

    def compile(self, shares_walk: bool = False) -> None:
        self.route()

    def work_ahead(self, steps: int, episodes: int) -> int:
        """Work out the next `run` without taking it. Returns how many of the steps there is time for."""
        self._worked_ahead = None
        if self.fault or steps <= 0 or episodes <= 0:
            return steps
        self._worked_ahead = self._attempt(steps, min(episodes, EPISODES_A_CALL), NO_MOVES, False)
        done = self._worked_ahead.done
        return done.steps if done and done.out_of_time else steps

    def run(self, steps: int = MAX_STEPS, episodes: int = MAX_EPISODES) -> Episodes:
        if self._worked_ahead and self._worked_ahead.steps > steps:
            self._worked_ahead = None
        try:
            return super().run(self._worked_ahead.steps if self._worked_ahead else steps, episodes)
        finally:
            self._worked_ahead = None

    def forget(self) -> None:
        super().forget()
        self._variables, self.fault = b"", self._version.fault

    def snapshot(self) -> Snapshot:
        shared = vars(super().snapshot())
        return OwnSnapshot(**shared, variables=self._variables, fault=self.fault, last_printed=self.last_printed)

    def restore(self, snapshot: Snapshot, table: Table) -> None:
        assert isinstance(snapshot, OwnSnapshot)
        super().restore(snapshot, table)
        self._variables, self.fault, self.last_printed = snapshot.variables, snapshot.fault, snapshot.last_printed

    def _compiled_settings(self) -> tuple[Setting, ...]:
        return tuple(setting for setting in self.learner.settings if setting.name in self._rule.loop_settings)

    def _loop(self, shares_walk: bool) -> Loop:
        return self._step_elsewhere

    def _step_elsewhere(self, table: Table, state: State, log: Log, how: Behaviour, task: Task) -> None:
        if not self.fault:
            attempt = self._worked_ahead or self._attempt(task.steps, len(task.episodes), task.moves, task.scripted)
            self._worked_ahead = None
            if attempt.done:
                task = self._accept(attempt.done, task)
            if not attempt.fault:
                return
            self.fault, task = replace(attempt.fault, step=self.steps + 1), task._replace(steps=1)
            self._note_printed(attempt.fault.printed)
        if not self.racing:
            raise InputError(self.fault.text + (f" (at step {self.fault.step:,})" if self.fault.step else ""))
        self._version.report(self.fault)
        # It must keep up with a shared walk, and reach the moments of a recipe's changes.
        if not self.fault.step and not len(task.moves):
            log.counts[AT.steps] += task.steps  # code that never ran must leave no episodes that look like its own
            return
        with np.errstate(over="ignore"):
            python_loop(RULES[self._rule.tables], plain=False)(table, state, log, how, task)

    def _attempt(self, steps: int, episodes: int, moves: NDArray[np.uint8], scripted: bool) -> _Attempt:
        first, known = self.steps, self._version.fatal_steps
        if first + 1 in known and known[first + 1][0] == self._digest(moves[:1] if scripted else NO_MOVES):
            return _Attempt(None, known[first + 1][1])
        steps = min(steps, _MOST_STEPS_A_REQUEST)
        log = trajectory.trimmed(self.log)
        parts = (*_arrays_in(self.state), *log)
        travel = _SECONDS_A_BYTE * (sum(np.asarray(part).nbytes for part in parts) + 10 * len(self._variables))
        allowed = min([steps, *(step - first - 1 for step in list(known) if step > first + 1)])
        state = (
            self._version.code,
            self._world(scripted),
            self.state,
            log,
            self.behaviour,
            self.settings,
            self._variables,
        )
        request = Request(*state, allowed, episodes, moves[:allowed], scripted, _REQUEST_SECONDS + travel)
        answer, fault = self._version.runner.ask(request), None
        while isinstance(answer, Fault):
            # The state from just before the fault is lost with it, so go there once more.
            fault, good_steps = answer, min(answer.step - 1 - first, request.steps - 1)
            request = replace(request, steps=good_steps, seconds=float("inf"))
            answer = self._version.runner.ask(request) if good_steps > 0 else None
        if answer and answer.steps:
            fitting = answer.steps * (SLICE_SECONDS + travel) / max(answer.seconds, 1e-6)
            self.pace = max(1, min(4 * self.pace, int(fitting)))
            answer = replace(answer, out_of_time=answer.out_of_time or (not fault and answer.steps == allowed < steps))
        if fault and fault.fatal:
            after = answer.steps if answer else 0
            known[first + after + 1] = (self._digest(moves[after:][:1] if scripted else NO_MOVES, answer), fault)
        if fault and answer:
            fault = replace(fault, printed=fault.printed.removeprefix(answer.printed))
        return _Attempt(answer, fault)

    def _digest(self, next_move: NDArray[np.uint8], after: Result | None = None) -> bytes:
        """Of what decides the next step, now or `after` a request."""
        state, log = (after.state, after.log) if after else (self.state, self.log)
        digest = hashlib.sha256(repr((self.settings, self.behaviour)).encode() + bytes_of(state))
        for array in (np.delete(log.counts, AT.notes), log.amounts, next_move, *self.table):
            digest.update(np.asarray(array).tobytes())
        return digest.digest()

    def _accept(self, done: Result, task: Task) -> Task:
        """Returns what is left of the task."""
        for array, new in zip((*_arrays_in(self.state), *self.log), (*_arrays_in(done.state), *done.log), strict=True):
            if isinstance(array, np.ndarray) and isinstance(new, np.ndarray):
                array[: len(new)] = new
        self._variables = done.variables
        self._note_printed(done.printed)
        task.episodes[: len(done.episodes)] = done.episodes
        if not task.scripted:
            task.moves[: len(done.moves)] = done.moves
        return task._replace(episodes=task.episodes[len(done.episodes) :], moves=task.moves[done.steps :])

    def _note_printed(self, printed: str) -> None:
        self._version.echo(printed)
        if text := printed.strip():
            self.last_printed = text.rpartition("\n")[2][:200]


class OwnPredictor(OwnAgent, Predictor):
    """For a rule that learns only V."""


def _arrays_in(state: State) -> list[NDArray[Any]]:
    return [array for array, _ in arrays_of(state)]
