"""A class asks for the same thing at once, and it is computed once."""

import asyncio
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from fastapi.testclient import TestClient

from fabl.errors import InputError
from fabl.homework.files import own_learners
from fabl.lab.lessons.lesson import bundled_lessons
from fabl.lab.links import encode_lesson
from fabl.web import jobs
from fabl.web.app import create_app
from fabl.web.jobs import Jobs
from fabl.web.routes import experiments, lessons, othello
from own_files import EXAMPLES, saved

PLAN = {"kind": "compare", "maze": {"grid": ["S..G"]}, "trials": 2, "episodes": 5}
FIRST_LESSON, SECOND_LESSON = [encode_lesson(file) for file in bundled_lessons().values()][:2]
CONTEST = {"size": 4, "moves": 1000, "seeds": 2}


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


def outcome(board, key, work):
    with board.listening(key, work) as job:
        return job.outcome.result(60)


@pytest.fixture
def client():
    return TestClient(create_app(), base_url="http://localhost")


@pytest.mark.parametrize(
    ("module", "name", "path", "body", "other"),
    [
        (experiments, "run_experiment", "experiments", {"plan": PLAN}, {"plan": PLAN | {"seed": 2}}),
        (othello, "race", "othello/race", CONTEST, CONTEST | {"seeds": 3}),
        (lessons, "rehearse", "lessons/read", {"fragment": FIRST_LESSON}, {"fragment": SECOND_LESSON}),
    ],
    ids=["experiment", "othello", "lesson"],
)
def test_more_pages_than_places_cost_one_computation(client, monkeypatch, module, name, path, body, other):
    calls, compute = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *given: calls.append(given) or compute(*given))

    def ask(body):
        response = client.post(f"/api/{path}", json=body)
        assert response.status_code == 200
        return response.text.splitlines()[-1]

    with ThreadPoolExecutor(40) as pages:
        [answer] = set(pages.map(ask, [body] * 40))
    assert ("error" in json.loads(answer), len(calls)) == (False, 1)
    assert (ask(other) != answer, len(calls)) == (True, 2)


def test_a_saved_file_is_a_new_learner(client, tmp_path):
    def routes():
        response = client.post("/api/experiments", json={"plan": PLAN | {"learners": [{"learner": "own-rule"}]}})
        return json.loads(response.text.splitlines()[-1])["value"]["sheets"]["trials"]["final_route"]

    with own_learners([saved(tmp_path, "rule.py", EXAMPLES["my_q.py"])], serving=True):
        assert routes() == [3, 3]
        saved(tmp_path, "rule.py", "def step(Q, s, a):\n    Q[s, a] = 0\n")
        assert routes() == [None, None]


def test_sharers_take_no_place_and_only_the_last_to_leave_stops_the_job():
    board, work = Jobs(places=1), Work()
    with ExitStack() as stayer:
        with board.listening("a", work) as job:
            assert stayer.enter_context(board.listening("a", work)) is job
            with board.listening("b", work) as refused:
                assert refused is None
        with job.job.turn():  # it would raise if the job had been stopped
            pass
    assert isinstance(job.outcome.result(60), InputError)
    work.finish.set()
    assert (outcome(board, "a", work), work.runs) == (b'"done"', 2)


@pytest.mark.parametrize("error", [InputError("It cannot be done."), KeyError("a secret")])
def test_a_failure_is_not_kept(error):
    def fail(_):
        raise error

    board = Jobs()
    assert "secret" not in str(outcome(board, "a", fail))
    assert outcome(board, "a", lambda _: 1) == b"1"


def test_results_are_kept_within_their_bytes_and_the_least_wanted_goes():
    board = Jobs(most_bytes=50_000)
    for key in "abcdae":
        outcome(board, key, lambda _: "x" * 12_000)
    outcome(board, "huge", lambda _: "x" * 13_000)
    assert [key for key in [*"acdeb", "huge"] if outcome(board, key, lambda _: 0) == b"0"] == ["b", "huge"]


def test_each_listener_gets_progress_and_a_partial_result_that_is_built_once(monkeypatch):
    monkeypatch.setattr(jobs, "_FIRST_PARTIAL_SECONDS", 0)
    board, built, rest = Jobs(), [], Work()

    def work(job):
        job.report(1, 2, lambda: built.append(1) or "half")
        return rest(job)

    async def listen(heard):
        with board.listening("a", work) as job:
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
