"""Every route that looks a learner up knows the files that the server was given."""

import json
from contextlib import closing

import pytest
from fastapi.testclient import TestClient

from fabl import LEARNERS
from fabl.web.app import create_app
from fabl.web.config import Config
from own_files import EXAMPLES, saved
from sessions import recipe_of

LESSON = b"""format = "fabl-lesson"
version = 1
title = "Mine"
maze = "corridor"
learners = [{ name = "own-rule" }]

[[steps]]
text = "Before."

[[steps]]
tune = { pane = 1, size = 2 }
until = "first route"
text = "The route has {1.route} steps."
"""
SETS_Q = "def step(Q, s, a, size=1):\n    Q[s, a] = size\n"


def run_of(**settings):
    return {"recipe": recipe_of("SG", [("own-rule", settings)]), "moment": [2]}


def result_of(response):
    return json.loads(response.text.splitlines()[-1])["value"]


@pytest.fixture(scope="module")
def app(folder):
    app = create_app(Config(learner_files=(saved(folder, "rule.py", SETS_Q),)))
    with closing(app.state.learner_files):
        yield app


@pytest.fixture
def client(app):
    return TestClient(app, base_url="http://localhost")


@pytest.fixture(autouse=True)
def save(app, folder):
    def save(text):
        saved(folder, "rule.py", text)
        app.state.learner_files.catalogue(["own-rule"])

    save(SETS_Q)
    return save


def test_only_that_server_lists_the_file(client):
    assert "own-rule" in client.get("/").text
    assert "own-rule" not in TestClient(create_app(), base_url="http://localhost").get("/").text
    assert "own-rule" not in LEARNERS


def test_a_run_goes_into_a_link_and_a_file_and_comes_back(client):
    link = client.post("/api/links", json=run_of(size=7)).json()["fragment"]
    file = client.post("/api/runs/file", json=run_of(size=7))
    assert client.post("/api/files/read", content=file.content).json() == {"fragment": link}
    opened = client.post("/api/links/read", json={"fragment": link}).json()
    assert client.post("/api/runs/file", json=opened).content == file.content
    assert file.json()["recipe"]["panes"][0]["settings"]["size"] == 7


def test_a_link_is_read_with_the_file_as_it_was_last_saved(client, folder):
    link = client.post("/api/links", json=run_of()).json()["fragment"]
    saved(folder, "rule.py", SETS_Q.replace("size=1", "size=1, added=3"))
    pane = client.post("/api/links/read", json={"fragment": link}).json()["recipe"]["panes"][0]
    assert pane["settings"]["added"] == 3


def test_an_open_race_can_be_shared_after_its_file_has_lost_a_setting(client, save):
    save(EXAMPLES["my_q.py"])
    assert client.post("/api/links", json=run_of(size=7)).json()["fits"]


def test_tables_come_from_the_present_version(client, save):
    assert ",own-rule,1,1,,7.0," in result_of(client.post("/api/runs/q", json=run_of(size=7)))
    assert result_of(client.post("/api/runs/curves", json=run_of())).count("own-rule") == 2
    save(SETS_Q.replace("= size", "= size + 1"))
    assert ",own-rule,1,1,,8.0," in result_of(client.post("/api/runs/q", json=run_of(size=7)))


def test_a_lesson_can_name_it(client, save):
    save(EXAMPLES["my_q.py"].replace("gamma):", "gamma, size=1):"))
    link = client.post("/api/files/read", content=LESSON).json()
    assert client.post("/api/lessons/read", json=link).json()["scenes"][1]["text"] == "The route has 11 steps."
