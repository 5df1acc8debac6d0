"""Over 10,000 damaged files, links, lessons and messages: each is understood, or refused in our own words.

FUZZ_SEED picks other damage.
"""

import base64
import json
import os
import random
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from pydantic import ValidationError

from fabl.errors import InputError, explain
from fabl.experiments.plans import Compare
from fabl.experiments.running import run_experiment
from fabl.lab import commands, session
from fabl.lab.lessons.lesson import bundled_lessons
from fabl.lab.links import encode_lesson, encode_link
from fabl.lab.othello import watch
from fabl.lab.othello.play import Training, train
from fabl.lab.saved import SavedRun
from fabl.maze.formats import write_maze
from fabl.maze.model import Maze
from fabl.runtime import shared_jobs
from fabl.runtime.job import Job
from fabl.web.app import create_app
from fabl.web.wire import Packer
from fuzz.damage import damaged_bytes, damaged_json
from plain import assert_plain

MAZE = {
    "grid": ["S.#.", ".H..", "C..G"],
    "thin": ["0000", "0010", "0000"],
    "rewards": [[1, -2]],
    "rules": {"slip": 0.1, "step_reward": -0.1, "goal_reward": 1, "bump": True},
    "name": "Small",
    "settings": {"all": {"gamma": 0.9}},
}
PANES = [{"learner": "q-learning", "settings": {"alpha": 0.5, "epsilon": 0.2, "max_steps": 50}}, {"learner": "fabl"}]
CHANGES = [
    {"kind": "edit", "at": [5, 5], "cells": [[3, "#"]], "thin": [[0, 1]], "rewards": [[4, 2]], "rules": {"bump": True}},
    {"kind": "tune", "at": [7, 8], "pane": 0, "settings": {"gamma": 0.5}},
    {"kind": "forget", "at": [8, 8], "pane": 1},
    {"kind": "drive", "at": [9, 9], "driver": "hand"},
    {"kind": "walk", "at": [9, 9], "moves": "DU"},
    {"kind": "drive", "at": [11, 11], "driver": 0},
]
RECIPE = {"maze": MAZE, "panes": PANES, "seed": 3, "changes": CHANGES, "episodes": 20}
RUN = {"format": "fabl-run", "version": 1, "recipe": RECIPE, "moment": [20, 20], "view": {"cell": 0}, "caption": "Hi"}
RACE_MESSAGES = [
    *[{"type": "open", "id": 1, "recipe": RECIPE, "moment": [10, 10], "furthest": [30, 30]}] * 6,
    *({"type": "change", "change": change} for change in CHANGES),
    {"type": "look", "layers": ["truth", "wedges", "visits"], "cell": 1, "why": {"pane": 0, "action": 1}},
    {"type": "look", "scale": "log", "one_scale": True, "numbered": {"rows": [0, 2], "cols": [1, 3]}},
    {"type": "seek", "axis": "episodes", "to": 2},
    {"type": "seek", "axis": 1, "to": 9},
    {"type": "pace", "speed": 500, "clock": "episodes"},
    {"type": "step", "back": True},
    *({"type": kind, "id": 2} for kind in ("play", "episode", "continue")),
]
OTHELLO = {"size": 4, "method": "improved", "epsilon": 0.1, "margin": 0, "limit": 4, "order": "oldest"}
OTHELLO_MESSAGES = [
    *[{"type": "open", "id": 1, "settings": OTHELLO, "seed": 1, "step": 30}] * 3,
    {"type": "pace", "speed": 5, "hidden": False},
    {"type": "step", "back": True},
    *({"type": kind, "id": 2} for kind in ("play", "episode")),
]
MAZE_FILES = [
    *(write_maze(Maze(**MAZE), kind).data for kind in ("txt", "csv", "png")),
    b'FABL maze 2\nrules: {"bump_reward": -1, "endless": true}\nnoise: [[0, 1, 2]]\nwind: [[0, 2, "UU"]]\n'
    b'portals: [[0, 1, 1, 2, 5]]\npolicy: [[0, 0, "RD"]]\n\nS..\nH#.\n',
    b"+---+---+\n| S     |\n+---+   +\n| G     |\n+---+---+\n",
    b"0 0 0 1 1 1\n0 1 0 0 0 1\n0 2 1 0 0 1\n",
    b"type octile\nheight 2\nwidth 3\nmap\n.S@\nTG.\n",
    b"version 1\n0\ta.map\t3\t2\t0\t0\t2\t1\t2.4\n",
    b"%%%%%\n%P G%\n% %.%\n%%%%%\n",
    b'["SFF", "FHG"]',
    b"1;1;1\n0;0;0\n1;1;1\n",
    b"Level 1\n,A,B,C\n1,Start,,X\n2,,-5,10\n",
    b"m = np.array([[0, 1, 0],  # top\n  [0, None, -1]])\nstart, goal = (0, 0), (len(m) - 1, 0)\n",
    b'{"size": [2, 3], "walls": [[0, 1]], "start": {"x": 0, "y": 0}}',
    b"M = [0 1 0; 0 0 0];\nint[][] m = {{0, 1, 0}, {0, 0, 0}};\n",
    b"   _ _\n|_  | |\n|_ _  |\n",
    "╷ ╶─┐\n├─╴ │\n└─╴ ╵\n".encode(),
    (Path(__file__).parents[1] / "maze" / "cases" / "workbook.xlsx").read_bytes(),
]
FEW = {"trials": 2, "seed": 1, "episodes": 3, "budget": 500}
PLANS = [
    {"kind": "compare", "maze": MAZE, "learners": PANES, **FEW},
    {"kind": "sweep", "maze": MAZE, "learner": PANES[0], "axes": [{"setting": "alpha", "values": [0.1, 1]}], **FEW},
    {"kind": "survey", "learners": PANES, "sizes": [5], "loops": [0.5], "generator": "rooms", **FEW},
]


@pytest.fixture
def dice(request):
    return random.Random(request.node.name + os.environ.get("FUZZ_SEED", ""))


@pytest.fixture
def post(monkeypatch):
    # Damage may make a job huge, and it is the deadline that keeps such a job from hanging.
    monkeypatch.setattr(shared_jobs, "MAX_SECONDS", 0.2)

    def post(path, body):
        reply = client.post(path, content=body, headers={"Content-Type": "application/json"})
        assert reply.status_code in (200, 400), (body, reply.text)
        last = reply.content.splitlines()[-1] if reply.content else b""
        if reply.status_code == 400 or last.startswith(b'{"type":"error"'):
            assert_plain(json.loads(last)["error"])
        assert b"The job failed" not in reply.content, body
        return reply.status_code

    with TestClient(create_app(), base_url="http://127.0.0.1") as client:
        yield post


def assert_some_pass_and_some_are_refused(statuses):
    assert set(statuses) == {200, 400}


def test_maze_files(post, dice):
    files = (damaged_bytes(dice.choice(MAZE_FILES), dice) for _ in range(2000))
    assert_some_pass_and_some_are_refused(post("/api/mazes/read", file) for file in files)


def test_links(post, dice):
    links = [encode_link(SavedRun(**RUN)).encode(), encode_lesson(next(iter(bundled_lessons().values()))).encode()]
    bodies = (json.dumps({"fragment": damaged_bytes(dice.choice(links), dice).decode("latin-1")}) for _ in range(600))
    assert 400 in {post(dice.choice(["/api/links/read", "/api/lessons/read"]), body) for body in bodies}


def test_lesson_files(post, dice):
    lessons = list(bundled_lessons().values())
    files = (damaged_bytes(dice.choice(lessons), dice) for _ in range(600))
    assert_some_pass_and_some_are_refused(post("/api/files/read", file) for file in files)


def test_lessons_that_are_played(post, dice):
    lessons = [file for name, file in bundled_lessons().items() if b"moves =" in file]
    links = (encode_lesson(damaged_bytes(dice.choice(lessons), dice)) for _ in range(200))
    assert_some_pass_and_some_are_refused(post("/api/lessons/read", json.dumps({"fragment": link})) for link in links)


@pytest.mark.parametrize(
    ("path", "documents", "count"),
    [
        ("files/read", [RUN], 600),
        ("links", [RUN], 300),
        ("links/qr", [{"url": "http://127.0.0.1/#run=1"}], 50),
        ("runs/q", [RUN], 200),
        ("runs/curves", [RUN], 200),
        ("mazes/analyse", [MAZE], 300),
        ("mazes/write?format=txt", [MAZE], 300),
        ("mazes/generate", [{"generator": "wilson", "rows": 5, "cols": 4, "loops": 0.5, "seed": 1}], 200),
        ("experiments", [{"plan": plan} for plan in PLANS], 400),
        ("othello/train", [{"settings": OTHELLO, "moves": 50, "seed": 1}], 100),
        ("othello/race", [{"size": 4, "moves": 1000, "seeds": 1, "order": "oldest"}], 100),
    ],
)
def test_requests(post, dice, path, documents, count):
    bodies = (damaged_json(dice.choice(documents), dice) for _ in range(count))
    assert_some_pass_and_some_are_refused(post(f"/api/{path}", body) for body in bodies)


def test_reports_sent_back_for_export(post, dice):
    report = run_experiment(Compare(**PLANS[0]).completed(), Job()).model_dump(mode="json")
    for name in ("compare.json", "compare-trials.csv"):
        bodies = (damaged_json({"report": report, "name": name}, dice) for _ in range(100))
        assert_some_pass_and_some_are_refused(post("/api/experiments/export", body) for body in bodies)


def test_othello_agents_and_moves(post, dice):
    agent = train(Training(settings={"size": 4}, moves=30), Job())["file"]
    for _ in range(200):
        file = base64.b64encode(damaged_bytes(base64.b64decode(agent), dice)).decode()
        post("/api/othello/turn", json.dumps({"agent": file, "moves": [], "you": "white"}))
    bodies = (damaged_json({"agent": agent, "moves": ["b1"], "you": "black", "seed": 1}, dice) for _ in range(200))
    assert_some_pass_and_some_are_refused(post("/api/othello/turn", body) for body in bodies)


def explain_our_own(error):
    """NumPy's errors are ValueErrors too, and must not pass for refusals."""
    assert isinstance(error, InputError | ValidationError)
    assert_plain(explain(error))
    return explain(error)


@pytest.mark.parametrize(
    ("live", "adapter", "messages", "count"),
    [
        (session.Session, commands.COMMAND, RACE_MESSAGES, 2000),
        (watch.Watch, watch.COMMAND, OTHELLO_MESSAGES, 600),
    ],
)
def test_messages(monkeypatch, dice, live, adapter, messages, count):
    monkeypatch.setattr(session, "explain", explain_our_own)
    page, understood = live(), 0
    for number in range(count):
        # Whole messages between the damaged ones take the session through its states.
        for text in (damaged_json(dice.choice(messages), dice), json.dumps(dice.choice(messages))):
            try:
                page.submit(adapter.validate_json(text))
            except ValidationError as error:
                assert_plain(explain(error))
                continue
            understood += 1
            for _ in range(30):
                page.work(0)
            assert Packer().pack(*page.frame())
        if number % 50 == 49:
            page = live()
    assert count < understood < 2 * count
