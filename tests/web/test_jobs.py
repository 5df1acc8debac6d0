"""Requests for jobs. When a class asks for the same thing at once, it is computed once."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from fastapi.testclient import TestClient

from fabl.lab.lessons.lesson import bundled_lessons
from fabl.lab.links import encode_lesson
from fabl.runtime import shared_jobs
from fabl.runtime.pool import WorkerPool
from fabl.runtime.shared_jobs import SharedJobs
from fabl.web.app import create_app
from fabl.web.config import Config
from fabl.web.routes import experiments, lessons, othello
from own_files import EXAMPLES, saved

PLAN = {"kind": "compare", "maze": {"grid": ["S..G"]}, "trials": 2, "episodes": 5}
ENDLESS = {**PLAN, "maze": {"grid": ["S.#G"]}, "trials": 60, "episodes": 100_000, "budget": 10**9}
FIRST_LESSON, SECOND_LESSON = [encode_lesson(file) for file in bundled_lessons().values()][:2]
CONTEST = {"size": 4, "moves": 1000, "seeds": 2}


@pytest.fixture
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
    monkeypatch.setattr(client.app.state.scheduler, "jobs", SharedJobs(WorkerPool(2), places=1))
    with monkeypatch.context() as patch:
        patch.setattr(shared_jobs, "MAX_SECONDS", 0.2)
        assert "stops a job" in last_line(client.post("/api/experiments", json={"plan": ENDLESS}))["error"]
    assert last_line(client.post("/api/experiments", json={"plan": PLAN}))["type"] == "result"


def test_a_full_server_says_so(client, monkeypatch):
    monkeypatch.setattr(client.app.state.scheduler, "jobs", SharedJobs(WorkerPool(2), places=0))
    response = client.post("/api/experiments", json={"plan": PLAN})
    assert (response.status_code, "full" in response.json()["error"]) == (503, True)


def test_an_unknown_export_is_refused(client):
    report = last_line(client.post("/api/experiments", json={"plan": PLAN}))["value"]
    response = client.post("/api/experiments/export", json={"report": report, "name": "compare.pdf"})
    assert "compare-trials.csv" in response.json()["error"]


@pytest.mark.parametrize(
    ("module", "name", "path", "body", "other"),
    [
        (experiments, "run_experiment", "experiments", {"plan": PLAN}, {"plan": PLAN | {"seed": 2}}),
        (othello, "race", "othello/race", CONTEST, CONTEST | {"seeds": 3}),
        (lessons, "script_of", "lessons/read", {"fragment": FIRST_LESSON}, {"fragment": SECOND_LESSON}),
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


def test_a_saved_file_is_a_new_learner(tmp_path):
    def routes():
        response = client.post("/api/experiments", json={"plan": PLAN | {"learners": [{"learner": "own-rule"}]}})
        return json.loads(response.text.splitlines()[-1])["value"]["sheets"]["trials"]["final_route"]

    app = create_app(Config(learner_files=(saved(tmp_path, "rule.py", EXAMPLES["my_q.py"]),)))
    client = TestClient(app, base_url="http://localhost")
    with closing(app.state.learner_files):
        assert routes() == [3, 3]
        saved(tmp_path, "rule.py", "def step(Q, s, a):\n    Q[s, a] = 0\n")
        assert routes() == [None, None]
