"""Jobs and the crews that run them."""

import json
import threading

import pytest
from fastapi.testclient import TestClient

from fabl.errors import InputError
from fabl.runtime.job import Job, Stopped, Turns
from fabl.web import jobs
from fabl.web.app import create_app

PLAN = {"kind": "compare", "maze": {"grid": ["S..G"]}, "trials": 2, "episodes": 5}
ENDLESS = {**PLAN, "maze": {"grid": ["S.#G"]}, "trials": 60, "episodes": 100_000, "budget": 10**9}


@pytest.fixture(scope="module")
def client():
    return TestClient(create_app(), base_url="http://localhost")


def last_line(response):
    return json.loads(response.text.splitlines()[-1])


def test_a_job_ends_with_its_result(client):
    line = last_line(client.post("/api/experiments", json={"plan": PLAN}))
    assert (line["type"], line["value"]["sheets"]["trials"]["seed"]) == ("result", [1, 2] * 3)


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({"trials": 2000}, "at most 5,000 trials in all, but this has 6,000"),
        ({"episodes": 10**6}, "at most 100,000"),
        ({"trials": 100, "episodes": 100_000}, "at most 20,000,000"),
        ({"maze": {"grid": ["S.."]}}, "no goal"),
        ({"learners": [{"learner": "fabl", "settings": {"alpha": float("nan")}}]}, "alpha"),
    ],
)
def test_a_bad_or_oversized_request_is_refused_before_any_work(client, more, message):
    body = json.dumps({"plan": PLAN | more})
    response = client.post("/api/experiments", content=body, headers={"content-type": "application/json"})
    assert response.status_code == 400
    assert message in response.json()["error"]


def test_the_server_stops_an_endless_job_and_frees_its_place(client, monkeypatch):
    monkeypatch.setattr(client.app.state.scheduler, "jobs", jobs.Jobs(places=1))
    with monkeypatch.context() as patch:
        patch.setattr(jobs, "MAX_SECONDS", 0.2)
        assert "stops a job" in last_line(client.post("/api/experiments", json={"plan": ENDLESS}))["error"]
    assert last_line(client.post("/api/experiments", json={"plan": PLAN}))["type"] == "result"


def test_a_full_server_says_so(client, monkeypatch):
    monkeypatch.setattr(client.app.state.scheduler, "jobs", jobs.Jobs(places=0))
    response = client.post("/api/experiments", json={"plan": PLAN})
    assert (response.status_code, "full" in response.json()["error"]) == (503, True)


def test_an_unknown_export_is_refused(client):
    report = last_line(client.post("/api/experiments", json={"plan": PLAN}))["value"]
    response = client.post("/api/experiments/export", json={"report": report, "name": "compare.pdf"})
    assert "compare-trials.csv" in response.json()["error"]


def test_crews_that_share_turns_never_work_in_more_places():
    turns, working, most = Turns(2), set(), []

    def run(job):
        def work(task):
            for _ in range(20):
                working.add((job, task))
                threading.Event().wait(0.0002)
                most.append(len(working))
                working.remove((job, task))
                job.pause()

        list(job.map(work, range(4)))

    threads = [threading.Thread(target=run, args=[Job(turns=turns)]) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert (len(most), max(most) <= 2) == (240, True)


def test_an_error_in_one_task_stops_the_others():
    job, began, stopped = Job(2), threading.Event(), threading.Event()

    def work(fails):
        if fails:
            began.wait()
            raise InputError("It failed.")
        began.set()
        try:
            while True:
                job.pause()
        except Stopped:
            stopped.set()

    with pytest.raises(InputError):
        list(job.map(work, [True, False]))
    assert stopped.wait(30)
