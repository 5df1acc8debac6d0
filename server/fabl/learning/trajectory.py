"""The steps of the running episode, for a rule that `needs_trajectory`.

An episode may have ten million steps, so a step takes four bytes: its state, five bits for its action, and a bit that
says whether it has a reward. Only rewards other than 0 are kept.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fabl.learning.log import AT, Log
from fabl.learning.rule import Transition
from fabl.maze.table import GOES_ON
from fabl.runtime.compiling import inlined, unsigned

_STATE_SHIFT = 6
# The loop is given no more steps at a time than there is room for.
_LEAST_ROOM = 1 << 15

Chunks = tuple[NDArray[Any], ...]


@inlined
def length(log: Log) -> int:
    return int(log.counts[AT.trajectory_steps])


@inlined
def append(log: Log, step: Transition) -> None:
    rewarded = step.reward != 0.0
    entry = step.state << unsigned(_STATE_SHIFT) | step.action << unsigned(1) | unsigned(rewarded)
    log.trajectory[unsigned(length(log))] = entry
    log.counts[AT.trajectory_steps] += 1
    if rewarded:
        log.rewards[log.counts[AT.trajectory_rewards]] = step.reward
        log.counts[AT.trajectory_rewards] += 1


@inlined
def state_and_action_at(log: Log, time: int) -> tuple[int, int]:
    entry = unsigned(log.trajectory[unsigned(time)])
    return entry >> unsigned(_STATE_SHIFT), entry >> unsigned(1) & unsigned(31)


@inlined
def pop(log: Log) -> tuple[int, int, float]:
    """Takes the last step off, and gives its state, action and reward."""
    time = log.counts[AT.trajectory_steps] = length(log) - 1
    state, action = state_and_action_at(log, time)
    if not log.trajectory[unsigned(time)] & 1:
        return state, action, 0.0
    log.counts[AT.trajectory_rewards] -= 1
    return state, action, log.rewards[log.counts[AT.trajectory_rewards]]


def states_and_actions(log: Log, steps: int) -> tuple[NDArray[np.integer], NDArray[np.integer]]:
    """The first steps of the latest episode. They can be read until the agent runs again."""
    entries = log.trajectory[:steps]
    return entries >> _STATE_SHIFT, entries >> 1 & 31


def trimmed(log: Log) -> Log:
    """With no room left over, for sending to another process."""
    steps, rewards = _used(log)
    return log._replace(trajectory=log.trajectory[:steps], rewards=log.rewards[:rewards])


def with_room(log: Log) -> tuple[Log, int]:
    """The log, and how many more steps it can hold. Its arrays grow when nearly full, and shrink when long idle."""
    steps, rewards = _used(log)
    trajectory, earned = _with_room(log.trajectory, steps), _with_room(log.rewards, rewards)
    if trajectory is not log.trajectory or earned is not log.rewards:
        log = log._replace(trajectory=trajectory, rewards=earned)
    return log, min(len(trajectory) - steps, len(earned) - rewards)


class Saved(NamedTuple):
    """A trajectory in a snapshot. Snapshots of one episode share the chunks that they have in common."""

    episode_start: int = -1
    steps: Chunks = ()
    rewards: Chunks = ()

    def updated(self, log: Log) -> "Saved":
        start, (steps, rewards) = log.counts.item(AT.episode_start), _used(log)
        kept = self if steps and start == self.episode_start else Saved()
        return Saved(start, _extended(kept.steps, log.trajectory, steps), _extended(kept.rewards, log.rewards, rewards))

    def put_into(self, log: Log) -> Log:
        return log._replace(trajectory=_joined(self.steps, log.trajectory), rewards=_joined(self.rewards, log.rewards))


def _used(log: Log) -> tuple[int, int]:
    counts = log.counts
    if counts.item(AT.ending) != GOES_ON:
        return 0, 0
    return counts.item(AT.trajectory_steps), counts.item(AT.trajectory_rewards)


def _with_room(array: NDArray[Any], used: int) -> NDArray[Any]:
    return array if used + _LEAST_ROOM <= len(array) <= 8 * (used + _LEAST_ROOM) else _joined((array[:used],), array)


def _extended(saved: Chunks, array: NDArray[Any], used: int) -> Chunks:
    done = sum(map(len, saved))
    return (*saved, array[done:used].copy()) if used > done else saved


def _joined(chunks: Chunks, like: NDArray[Any]) -> NDArray[Any]:
    used = sum(map(len, chunks))
    array = np.empty(used + used // 2 + 2 * _LEAST_ROOM, like.dtype)
    if chunks:
        np.concatenate(chunks, out=array[:used])
    return array
