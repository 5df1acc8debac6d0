"""Until a kernel is ready its source runs as Python, and nothing may differ by a bit."""

import math
import random
import sys

import numpy as np
import pytest
from pydantic_core import to_json

from fabl.learning.catalogue import LEARNERS
from fabl.maze.bundled import load_maze
from fabl.maze.generators import GENERATORS, Blueprint, generate
from fabl.runtime.compiling import Caller, kernel
from fabl.runtime.compiling.caller import GaveUp
from learning.worlds import agent_in, edit, maze_of, whole_state
from sessions import PAPER_THREE, Remote, fingerprint

pytestmark = pytest.mark.filterwarnings("error")

SMOOTH, ROUGH = "S..#./.#.../...#./....G", "S..#./.#.../..H#./C...G"
CHOICES = {
    "epsilon": [0.0, 0.1, 1.0],
    "epsilon_decay": [0.9, 1.0],
    "gamma": [0.0, 0.9, 1.0],
    "initial_value": [-1.0, 0.0, 2.0],
    "max_steps": [7, 60],
    "first_visit": [False, True],
    "traces": ["replacing", "accumulating"],
    "planning_steps": [1, 3],
    "recheck": [0, 2],
    "backtrack_margin": [0.0, 0.5],
}
GENERAL = {"exploration": ["epsilon-greedy", "softmax"], "backtrack": [False, True], "temperature": [0.01, 1.0]}


def never_waiting(seconds=math.inf):
    return Caller(lambda _: pytest.fail("It waited for a kernel."), seconds)


def lifetime(name, plain, seed, midway=lambda: None):
    dice = random.Random(seed)
    choices = CHOICES if plain else CHOICES | GENERAL
    rows = [row for row in LEARNERS[name].settings if row.name in choices]
    settings = {row.name: dice.choice(choices[row.name]) for row in rows}
    settings |= {row.name: min(max(settings["gamma"], row.least), row.most) for row in rows if row.name == "gamma"}
    rules = {"step_reward": dice.choice([0.0, -0.1]), "bump": dice.random() < 0.5, "slip": 0.0 if plain else 0.2}
    agent = agent_in(maze_of(dice.choice([SMOOTH, ROUGH]), **rules), name, dice.randrange(2**32), **settings)
    agent.watch(0, 16)
    episodes = agent.run(151).tolist()
    midway()
    edit(agent, "S..../.#.../..H#./....G", **rules)
    episodes += agent.run(149).tolist()
    return episodes, whole_state(agent), agent.notes().tobytes(), agent.route().states.tolist()


@pytest.mark.parametrize("name", LEARNERS)
@pytest.mark.parametrize("plain", [True, False], ids=["fast", "general"])
def test_a_learner_is_the_same_uncompiled_and_when_it_switches_in_mid_run(withheld, name, plain):
    compiled = [lifetime(name, plain, seed) for seed in range(4)]
    withheld.begin()
    with never_waiting() as caller:
        assert [lifetime(name, plain, seed) for seed in range(4)] == compiled
        assert caller.uncompiled_seconds > 0
        assert lifetime(name, plain, 0, midway=withheld.release) == compiled[0]
    with never_waiting(seconds=0):
        assert lifetime(name, plain, 1) == compiled[1]


def film(maze, learners):
    """All that a page is sent, as it steps, looks, shares a walk and rewinds."""
    remote, frames = Remote(maze, learners), []
    for kind, fields in [
        ("look", {"layers": ["wedges", "visits", "truth", "workings"], "cell": 0}),
        *[("episode", {})] * 3,
        ("change", {"change": {"kind": "drive", "driver": 0}}),
        ("episode", {}),
        ("step", {"back": True}),
    ]:
        frame = remote.send(kind, **fields)
        planes = [{name: array.tobytes() for name, array in pane.items()} for pane in remote.planes]
        frames.append((to_json(frame), planes))
    return frames, fingerprint(remote.race)


@pytest.mark.parametrize(
    "maze",
    [maze_of(SMOOTH), maze_of(ROUGH, step_reward=-1, cliff_reward=-100), load_maze("frozen-lake-4x4")],
    ids=["plain", "costs", "ice"],
)
def test_frames_are_the_same_with_no_kernel_at_all(withheld, maze):
    learners = (*PAPER_THREE, "value-iteration")
    compiled = film(maze, learners)
    withheld.begin()
    with never_waiting():
        assert film(maze, learners) == compiled
    assert len(withheld.orders) > 10


def test_generated_mazes_are_the_same_uncompiled(withheld):
    blueprints = [Blueprint(generator=name, seed=2**63 - 1, loops=0.2) for name in GENERATORS]
    compiled = list(map(generate, blueprints))
    withheld.begin()
    with never_waiting():
        assert list(map(generate, blueprints)) == compiled


@pytest.mark.parametrize("learner", ["q-learning", ("dyna-q", {"planning_steps": 500})], ids=["light", "heavy"])
def test_a_race_is_given_short_slices_until_its_loop_is_ready(withheld, learner):
    withheld.begin()
    with never_waiting():
        stepper = Remote("S#G", [learner]).session.stepper
        uncompiled = stepper.advance(1000)
    withheld.release()
    assert 0 < uncompiled <= (128 if learner == "q-learning" else 2) < stepper.advance(1000)


def count_up(counts, until):
    while counts[0] < until:
        counts[0] += 1
    return counts[0], counts[0] > 0


def test_a_call_that_takes_too_long_is_undone_and_waits_for_the_kernel(withheld, empty_cache):
    withheld.begin()
    counts, seen, tracer = np.array([5]), [], sys.gettrace()
    with Caller(lambda _: (seen.append(counts.tolist()), withheld.release()), seconds=0.01):
        assert kernel(count_up)(counts, 10**8) == (10**8, True)
    assert (seen, sys.gettrace()) == ([[5]], tracer)


def test_an_uncompiled_call_returns_plain_numbers():
    assert to_json(Caller().run_uncompiled(count_up, (np.array([0]), 3))) == b"[3,true]"


def test_a_sum_that_only_python_refuses_is_left_to_the_kernel():
    def divide(out, divisor):
        out[0] = 7
        out[1] = 1.0 / divisor

    out = np.zeros(2)
    with pytest.raises(GaveUp):
        Caller().run_uncompiled(divide, (out, 0.0))
    assert out.tolist() == [0, 0]
