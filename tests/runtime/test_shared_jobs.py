"""Those who ask for the same work share one job."""

import asyncio
import json
import threading
from contextlib import ExitStack

import pytest

from fabl.errors import InputError
from fabl.runtime import shared_jobs
from fabl.runtime.pool import WorkerPool
from fabl.runtime.shared_jobs import SharedJobs


class Work:
    """Goes on until it is told to finish."""

    def __init__(self, result="done"):
        self.result, self.runs, self.finish = result, 0, threading.Event()

    def __call__(self, job):
        self.runs += 1
        while not self.finish.wait(0.002):
            with job.turn():
                pass
        return self.result


def outcome(jobs, key, work):
    with jobs.listening(key, work) as job:
        return job.outcome.result(60)


def test_sharers_take_no_place_and_only_the_last_to_leave_stops_the_job():
    jobs, work = SharedJobs(WorkerPool(2), places=1), Work()
    with ExitStack() as stayer:
        with jobs.listening("a", work) as job:
            assert stayer.enter_context(jobs.listening("a", work)) is job
            with jobs.listening("b", work) as refused:
                assert refused is None
        with job.job.turn():  # it would raise if the job had been stopped
            pass
    assert isinstance(job.outcome.result(60), InputError)
    work.finish.set()
    assert (outcome(jobs, "a", work), work.runs) == (b'"done"', 2)


@pytest.mark.parametrize("error", [InputError("It cannot be done."), KeyError("a secret")])
def test_a_failure_is_not_kept(error):
    def fail(_):
        raise error

    jobs = SharedJobs(WorkerPool(2))
    assert "secret" not in str(outcome(jobs, "a", fail))
    assert outcome(jobs, "a", lambda _: 1) == b"1"


def test_results_are_kept_within_their_bytes_and_the_least_wanted_goes():
    jobs = SharedJobs(WorkerPool(2), most_bytes=50_000)
    for key in "abcdae":
        outcome(jobs, key, lambda _: "x" * 12_000)
    outcome(jobs, "huge", lambda _: "x" * 13_000)
    assert [key for key in [*"acdeb", "huge"] if outcome(jobs, key, lambda _: 0) == b"0"] == ["b", "huge"]


def test_each_listener_gets_progress_and_a_partial_result_that_is_built_once(monkeypatch):
    monkeypatch.setattr(shared_jobs, "_FIRST_PARTIAL_SECONDS", 0)
    jobs, built, rest = SharedJobs(WorkerPool(2)), [], Work()

    def work(job):
        job.report(1, 2, lambda: built.append(1) or "half")
        return rest(job)

    async def listen(heard):
        with jobs.listening("a", work) as job:
            async for lines in job.lines():
                heard += map(json.loads, lines.splitlines())

    async def run():
        pages, tasks = [[], []], []
        for heard in pages:  # the second joins late
            tasks.append(asyncio.create_task(listen(heard)))
            while len(heard) < 4 or not any(line["type"] == "partial" for line in heard):
                await asyncio.sleep(0.01)
        rest.finish.set()
        await asyncio.gather(*tasks)
        return pages

    for heard in asyncio.run(run()):
        assert [(line["type"], line["value"]) for line in heard if "value" in line] == [
            ("partial", "half"),
            ("result", "done"),
        ]
        assert {"type": "progress", "done": 1, "total": 2, "compiling": False} in heard
    assert built == [1]
