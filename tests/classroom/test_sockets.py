"""What a connection to a room can do and know. Two servers share one folder, as two workers do."""

import csv
import io
import json
import os
from contextlib import ExitStack
from urllib.parse import urljoin

import httpx2
import pytest
from fastapi.testclient import TestClient
from websockets.sync.client import connect

from fabl.classroom import limits
from fabl.classroom.codes import new_secret
from fabl.web import limits as web_limits
from fabl.web.app import create_app
from fabl.web.config import Config
from peers import Peer
from servers import Server
from sessions import recipe_of

MAZE = "S..#/.#../...G"
POLL = {"id": "winner", "text": "Who wins?", "choices": ["Q", "MC", "FABL"], "moment": [0, 0, 0]}


@pytest.fixture(scope="module")
def workers(tmp_path_factory):
    env = {**os.environ, "FABL_LIBRARY": str(tmp_path_factory.mktemp("rooms"))}
    with Server(env=env) as first, Server(env=env) as second:
        yield first, second


class Page(Peer):
    """It remembers all that it was ever sent."""

    room = race = None

    def __init__(self, link):
        super().__init__(link)
        self.frames = []

    def hear(self, acknowledge=True, timeout=90):
        self.frames.append(frame := super().hear(acknowledge, timeout))
        self.room, self.race = frame.get("room", self.room), frame.get("race", self.race)
        return frame

    def until(self, holds):
        while not holds():
            self.hear()

    def refusal(self, kind, **fields):
        self.post(kind, **fields)
        while "type" not in (frame := self.hear()) and frame["answered"] < self.last_id:
            pass
        return frame["text"] if "type" in frame else " ".join(refusal["text"] for refusal in frame["refusals"])

    @property
    def tally(self):
        return self.room["tallies"].get(POLL["id"], {})


class Class:
    """The lecturer's race is on one worker, and their room on the other."""

    def __init__(self, workers, stack, maze=MAZE):
        self._workers, self._stack, self._opened = workers, stack, 0
        self.keys = httpx2.post(workers[0].address("api/rooms"), json={}, trust_env=False).json()
        self.code, self.tab = self.keys["code"], new_secret()
        self.lecturer, self.race = self.page(), self.page("ws/race")
        self.lecturer.ask("lead", key=self.keys["key"], tab=self.tab)
        self.race.ask("open", recipe=recipe_of(maze))
        self.race.ask("broadcast", room=self.code, tab=self.tab)
        self.show()

    def page(self, path=None):
        self._opened += 1
        url = self._workers[self._opened % 2].socket_url(path or f"ws/rooms/{self.code.lower()}")
        return Page(self._stack.enter_context(connect(url, open_timeout=90, max_queue=None, close_timeout=0)))

    def student(self, voter=None):
        page = self.page()
        page.ask("join", voter=voter or new_secret())
        page.until(lambda: page.race)
        return page

    def show(self, *polls, **screen):
        assert self.lecturer.refusal("show", screen={"polls": polls, **screen}) == ""

    def votes(self, **keys):
        return httpx2.post(self._workers[1].address("api/rooms/votes"), json=self.keys | keys, trust_env=False)

    def settle(self, student):
        """Returns once the student has been sent whatever the lecturer's race had shown."""
        self.race.ask("look", hidden=True)
        self.page("ws/race").ask("pause")  # by now its worker has stored that
        student.refusal("vote", poll="none", choice=0)


@pytest.fixture
def new_class(workers):
    with ExitStack() as stack:
        yield lambda *arguments: Class(workers, stack, *arguments)


def test_a_student_cannot_steer_reveal_or_end_and_the_code_gives_no_right(new_class):
    room = new_class()
    room.show(POLL)
    student, guess = room.student(), room.code * 4
    for kind, fields in ("show", {"screen": {}}), ("reveal", {"poll": "winner"}), ("end", {}):
        assert student.refusal(kind, **fields) == "Only the lecturer can do that."
        assert room.page().refusal(kind, **fields) == "Join the class first."
    for kind in ("play", "step", "open", "broadcast"):
        assert student.refusal(kind)
    assert student.refusal("lead", key=room.keys["key"], tab=guess) == "This page is already in the class."
    assert student.refusal("vote", poll="winner", choice="I think FABL")
    assert "the limit is 1,024 bytes" in student.refusal("look", layers=["wedges"] * 200)

    pretender = room.page()
    assert pretender.ask("lead", key=guess, tab=guess, takes_over=True)["room"]["status"] == "unknown"
    pretender.ask("end")
    own_race = room.page("ws/race")
    own_race.ask("open", recipe=recipe_of("SG"))
    own_race.ask("broadcast", room=room.code, tab=guess)
    assert room.votes(key=guess).json() == {"error": "This lab has no such class."}

    room.settle(student)
    assert (student.room["status"], student.tally["revealed"], student.race["moment"]) == ("open", False, [0, 0, 0])
    mazes = [frame["race"]["world"]["maze"]["grid"] for frame in student.frames if "world" in frame.get("race", {})]
    assert mazes == [MAZE.split("/")]
    assert not any(secret in json.dumps(student.frames) for secret in (room.keys["key"], room.tab))


def test_a_browser_has_one_vote_however_often_and_wherever_it_votes(new_class):
    room, voter = new_class(), new_secret()
    room.show(POLL)
    tab, second_tab, other = room.student(voter), room.student(voter), room.student()
    for page, choice in (tab, 0), (tab, 1), (second_tab, 2), (other, 2):
        assert page.refusal("vote", poll="winner", choice=choice) == ""
    assert tab.refusal("join", voter=new_secret()) == "This page is already in the class."
    assert tab.refusal("vote", poll="winner", choice=3) == "That is not one of the possible answers."
    assert room.lecturer.refusal("vote", poll="winner", choice=0) == "Only a student can do that."
    assert tab.tally["mine"] == 2

    room.lecturer.ask("reveal", poll="winner")
    assert tab.refusal("vote", poll="winner", choice=0) == "This question is closed, so your answer was not counted."
    assert tab.ask("vote", poll="winner", choice=2)["refusals"] == []
    assert room.lecturer.room["students"] == 2
    assert tab.tally["counts"] == room.lecturer.tally["counts"] == [[2, 2]]
    assert [row["votes"] for row in csv.DictReader(io.StringIO(room.votes().text))] == ["0", "0", "2"]


def test_nothing_of_the_answer_reaches_a_student_before_the_reveal(new_class):
    """Even if the lecturer's page sends the answer, and plays the race, too early."""
    room = new_class()
    room.show(POLL | {"answer": [2]})
    student = room.student()
    room.student().ask("vote", poll="winner", choice=1)
    room.race.ask("episode")
    student.ask("look", cell=10, why={"pane": 2, "action": 1}, numbered={"rows": [0, 3], "cols": [0, 4]})
    room.settle(student)
    latecomer = room.page()
    latecomer.ask("join", voter=new_secret())
    room.settle(latecomer)

    for frame in student.frames + latecomer.frames:
        if "race" in frame:
            assert frame["race"]["moment"] == frame["race"]["furthest"] == [0, 0, 0]
        if "room" in frame:
            assert frame["room"]["screen"]["polls"][0]["answer"] is None
            assert frame["room"]["tallies"]["winner"] == {
                "revealed": False,
                "votes": None,
                "counts": None,
                "mine": None,
            }
    room.lecturer.until(lambda: room.lecturer.tally["votes"] == 1)
    assert room.lecturer.tally["counts"] is None

    room.lecturer.ask("reveal", poll="winner")
    for page in (student, latecomer):
        page.until(lambda page=page: page.race and page.race["moment"] == room.race.race["moment"])
        assert (page.room["screen"]["polls"][0]["answer"], page.tally["counts"]) == ([2], [[1, 1]])


def test_two_rooms_do_not_mix(new_class):
    one, other, voter = new_class(), new_class("S.G"), new_secret()
    for room in (one, other):
        room.show(POLL, caption=room.code)
    here, there = one.student(voter), other.student(voter)
    here.ask("vote", poll="winner", choice=1)
    one.lecturer.ask("reveal", poll="winner")
    one.race.ask("broadcast", room=other.code, tab=one.tab)
    one.lecturer.ask("end")
    assert other.page().ask("lead", key=one.keys["key"], tab=one.tab, takes_over=True)["room"]["status"] == "unknown"

    other.settle(there)
    here.until(lambda: here.room["status"] == "ended")
    assert there.tally == {"revealed": False, "votes": None, "counts": None, "mine": None}
    assert (there.room["status"], there.room["screen"]["caption"]) == ("open", other.code)
    assert one.code not in json.dumps(there.frames)
    assert '"S..#"' not in json.dumps(there.frames)
    assert [row["votes"] for row in csv.DictReader(io.StringIO(other.votes().text))] == ["0", "0", "0"]


def test_one_tab_leads_and_a_reconnection_does_not_take_the_room_back(new_class):
    room = new_class()
    room.page().ask("lead", key=room.keys["key"], tab=new_secret(), takes_over=True)
    assert room.lecturer.refusal("end") == "Another tab now leads this class."
    assert room.lecturer.room["status"] == "taken-over"
    assert room.page().ask("lead", key=room.keys["key"], tab=room.tab)["room"]["status"] == "taken-over"


def test_a_stalled_student_holds_up_nobody_and_then_lands_on_the_newest_frame(new_class):
    room = new_class()
    stalled, student = room.student(), room.student()
    for steps in range(1, 7):
        room.race.ask("step")
        student.until(lambda steps=steps: student.race["moment"][0] == steps)
    stalled.until(lambda: stalled.race["moment"][0] == 6)
    assert [4, 4, 4] not in [frame["race"]["moment"] for frame in stalled.frames if "race" in frame]


def test_only_bold_words_links_and_formulas_pass_from_a_lecturer_to_the_class(new_class):
    lecturer = new_class().lecturer
    for tag, attributes in ("img", {}), ("b", {"onclick": "go()"}), ("a", {"href": "javascript:go()"}):
        text = {"tag": "span", "children": [{"tag": tag, "attributes": attributes, "children": []}]}
        assert lecturer.refusal("show", screen={"polls": [POLL | {"text": text}]})
    assert lecturer.room["screen"]["polls"] == []


@pytest.fixture
def client(tmp_path, monkeypatch):
    monkeypatch.setenv("FABL_LIBRARY", str(tmp_path))
    monkeypatch.setattr(limits, "NEW_ROOM_RATE", (1e-6, 1))
    monkeypatch.setattr(limits, "VOTE_RATE", (1e-6, 1))
    monkeypatch.setattr(web_limits, "MAX_ROOM_PAGES", 1)
    with TestClient(create_app(Config(("lab.example",), "/course")), base_url="https://lab.example") as client:
        yield client


def test_past_a_rate_or_the_servers_limit_the_cause_is_named(client):
    code = client.post("/api/rooms", json={}).json()["code"]
    assert "Too many classes were started just now" in client.post("/api/rooms", json={}).json()["error"]
    with client.websocket_connect(address := f"wss://lab.example/course/ws/rooms/{code}") as first:
        vote = {"type": "vote", "poll": "none", "choice": 0}
        for command in ({"type": "join", "voter": new_secret()}, vote, vote):
            first.send_json(command)
            frame = first.receive_bytes()
            first.send_text("ack")
        assert b"You are changing your answer too fast" in frame
        with client.websocket_connect(address) as second:
            assert "This server is full" in second.receive()["reason"]


@pytest.mark.parametrize("passed_on", ["", "/course"])
def test_the_short_address_leads_to_the_class_behind_a_proxy(client, passed_on):
    for typed, code in ("/join/k7rm3", "K7RM3"), ("/join/K7R M3/", "K7RM3"), ("/join", ""), ("/join/", ""):
        leads_to = client.get(passed_on + typed, follow_redirects=False).headers["location"]
        assert urljoin(f"https://lab.example/course{typed}", leads_to) == f"https://lab.example/course/#class={code}"
