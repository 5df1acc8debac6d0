"""Slices change when work can stop, and never what it gives."""

import pytest

from fabl.race import running
from fabl.race.running import run_episodes
from fabl.runtime.job import Job, Stopped
from fabl.runtime.slices import SliceSize
from learning.worlds import agent_in


@pytest.mark.parametrize("name", ["q-learning", "monte-carlo", "dyna-q", "value-iteration"])
def test_slices_give_what_one_call_gives(name, monkeypatch):
    monkeypatch.setattr(running, "SliceSize", lambda _: SliceSize(7))
    sliced, whole = agent_in("S.../.#../...G", name), agent_in("S.../.#../...G", name)
    assert run_episodes(sliced, 20).tolist() == whole.run(episodes=20).tolist()
    assert sliced.values().tobytes() == whole.values().tobytes()


def test_limits_count_from_the_beginning():
    agent = agent_in("SG", "q-learning")
    assert len(run_episodes(agent, 3)) == 3
    assert len(run_episodes(agent, 5)) == 2
    assert len(run_episodes(agent, 5)) == 0
    assert len(run_episodes(agent, steps=9)) == 4


def test_a_planner_can_end_at_the_sweep_that_settles_it():
    agent = agent_in("S..G", "value-iteration")
    sweeps = run_episodes(agent, 100, until_settled=True)
    assert len(sweeps) < 100
    assert sweeps["end_step"][-1] == agent.settled_at


def test_a_stopped_job_ends_the_run_after_a_slice(monkeypatch):
    monkeypatch.setattr(running, "SLICE_SECONDS", -1)
    agent, job = agent_in("S.#G", "q-learning"), Job(1)
    with job.turn():
        job.stop()
        with pytest.raises(Stopped):
            run_episodes(agent, job=job)
    assert agent.steps == running.slice_size_for([agent]).steps


@pytest.mark.parametrize(
    ("steps", "seconds", "next_steps"),
    [(100, 0.001, 200), (60, 0.001, 100), (100, 0.01, 100), (100, 0.03, 50)],
    ids=["quick", "quick but cut short", "as wanted", "slow"],
)
def test_the_next_slice_follows_the_time_of_the_last(steps, seconds, next_steps):
    size = SliceSize(3200)
    size.adapt(steps, seconds, wanted_seconds=0.01)
    assert size.steps == next_steps


def test_a_slice_stays_within_its_bounds():
    size = SliceSize(1600)
    for seconds, bound in ((0, 1600), (1, 30)):
        for _ in range(20):
            size.adapt(size.steps, seconds, least=30)
        assert size.steps == bound
