"""The lecturer's page in a live class. Its students are sockets."""

import contextlib
import csv
import json
from pathlib import Path

import pytest
from playwright.sync_api import expect
from websockets.sync.client import connect

from browser.driver import RacePage, violations
from browser.lessons.test_lesson_questions import QUIZ
from fabl.lab.links import encode_lesson
from peers import Peer
from servers import Server

pytestmark = pytest.mark.server_only


@pytest.fixture(scope="module")
def lab():
    with Server("--site-url", "https://example.edu/lab/") as running:
        yield running


class Student(Peer):
    def __init__(self, link):
        super().__init__(link)
        self.rooms = []

    def hear(self, acknowledge=True, timeout=90):
        frame = super().hear(acknowledge, timeout)
        self.rooms += [frame["room"]] if "room" in frame else []
        return frame

    def sees(self, test):
        while not (self.rooms[-1]["screen"] and test(self.rooms[-1]["screen"])):
            self.hear()
        return self.rooms[-1]["screen"]


class Lecturer(RacePage):
    def part(self, name):
        return self.page.locator(f"#lesson-{name}")

    def start(self, lab, sockets):
        self.press("Share")
        self.page.get_by_role("button", name="Start a class").dblclick()
        expect(self.page.locator("#class-dialog")).to_be_visible()
        self.code = self.page.locator("#class-code").inner_text()
        address = lab.socket_url(f"ws/rooms/{self.code}")
        self.students = [Student(sockets.enter_context(connect(address, open_timeout=90))) for _ in range(3)]
        for number, student in enumerate(self.students):
            student.ask("join", voter=f"student-{number:08}")
        expect(self.page.locator("#class-sign")).to_have_text(f"{self.code} 3 students")

    def use(self, name):
        if not self.page.locator("#class-dialog").is_visible():
            self.page.locator("#class-sign").click()
        self.press(name)

    def collect(self, words, *choices):
        expect(self.part("note")).to_have_text("0 of 3 have answered")
        for student, choice in zip(self.students, choices, strict=False):
            screen = student.sees(lambda screen: screen["polls"] and words in str(screen["polls"][-1]["text"]))
            assert student.ask("vote", poll=screen["polls"][-1]["id"], choice=choice)["refusals"] == []
        expect(self.part("note")).to_have_text(f"{len(choices)} of 3 have answered")

    def go(self, label):
        """A clicker's press, once the main button has that name."""
        expect(self.part("press")).to_have_text(label)
        self.keys("PageDown")


@pytest.fixture
def sockets():
    with contextlib.ExitStack() as stack:
        yield stack


def test_a_lesson_waits_for_each_reveal_and_its_votes_outlast_the_class(page, lab, sockets):
    lecturer = Lecturer(page, f"{lab.url}#{encode_lesson(QUIZ.encode())}")
    lecturer.start(lab, sockets)
    expect(page.locator("#class-address")).to_have_text(f"127.0.0.1:{lab.port}/join/{lecturer.code}")
    expect(page.locator("#class-local")).to_be_visible()
    assert violations(page, "#class-dialog") == []
    lecturer.use("Which pane wins?")
    expect(page.locator("#class-status")).to_contain_text("still answering")
    lecturer.keys("Escape", "1")
    lecturer.collect("Who has a route", 0, 1, 1)
    # The browser's history may hold a later step, from a rehearsal.
    page.evaluate("history.replaceState({ lesson: { index: 1 } }, '')")
    lecturer.reload()
    expect(page.locator("#notices")).to_contain_text("The lesson went back to a question")
    expect(lecturer.part("question")).to_have_text("Predict: Q-learning FABL 3 of 3 have answered", use_inner_text=True)

    # Two presses that come before the server's answer only reveal.
    page.evaluate("for (const _ of [1, 2]) dispatchEvent(new KeyboardEvent('keydown', { key: 'PageDown' }))")
    expect(lecturer.part("choices").locator("label")).to_have_text(["Q-learning1", "FABL2"])
    expect(lecturer.part("place")).to_have_text("Step 1 of 3")
    lecturer.go("Play")
    lecturer.go("Pause")
    expect(lecturer.part("earlier")).to_have_text("The answer: “FABL”. 2 of 3 were right.")
    lecturer.collect("catch up", 1, 1)
    first = lecturer.students[0]
    early = [room for room in first.rooms if not any(tally["revealed"] for tally in room["tallies"].values())]
    assert early
    assert "catch up" not in json.dumps(early)
    lecturer.go("Reveal")
    lecturer.go("Next")
    lecturer.collect("How many routes", 0, 1)
    lecturer.go("Reveal")
    lecturer.press("Ask again")
    expect(lecturer.part("note")).to_have_text("0 of 3 have answered")
    lecturer.go("Reveal")
    lecturer.go("Show answer")
    assert first.sees(lambda screen: len(screen["polls"]) == 1)["polls"][0]["answer"] == [0]

    lecturer.use("End the class")
    lecturer.press("Bring it back")
    expect(page.locator("#class-sign")).to_have_text(f"{lecturer.code} 3 students")
    lecturer.use("End the class")
    expect(page.locator("#class-sign")).to_be_hidden()
    lecturer.press("Share")
    page.get_by_text("Your earlier classes").click()
    with page.expect_download() as saving:
        page.get_by_role("button", name="Save votes").click()
    table = Path(saving.value.path()).read_text(encoding="utf-8-sig")
    rows = csv.DictReader(table.splitlines())
    assert [row["votes"] for row in rows] == list("12021100")


def test_questions_on_the_spot_follow_the_race_and_one_tab_leads(page, lab, sockets):
    lecturer = Lecturer(page, lab.url)
    lecturer.open("S...G/.....", ["q-learning", "fabl"], {"speed": None, "fill": "visits"})
    lecturer.start(lab, sockets)
    lecturer.use("Tap the cell that changes next")
    expect(lecturer.part("text")).to_have_text("Q-learning, from the start: tap the cell where a value changes next.")
    assert lecturer.state("state.view.fill") == "heat"
    lecturer.collect("tap the cell", 3, 3, 9)
    lecturer.drag((1, 1), (1, 2))
    expect(page.locator("#lesson")).to_be_hidden()
    lecturer.keys("Control+z")
    expect(lecturer.part("note")).to_have_text("3 of 3 have answered")
    lecturer.reload()
    lecturer.go("Reveal")
    expect(lecturer.part("note")).to_have_text("Most tapped: row 1, column 4 (2 votes).")
    assert lecturer.colour(0, 3, down=0.5, across=0.2) == lecturer.theme_colour("many-taps")
    lecturer.go("Play to the answer")
    expect(lecturer.part("press")).to_have_text("Close")
    learnt = lecturer.state("[...race.planes[0].heat.keys()].filter((cell) => race.planes[0].heat[cell] > 1)")
    marked = lecturer.students[0].sees(lambda screen: screen["polls"] and screen["polls"][0]["answer"])
    assert marked["polls"][0]["answer"] == learnt
    lecturer.go("Close")

    lecturer.use("Which pane wins?")
    expect(page.locator("#class-status")).to_contain_text("already decided")
    lecturer.keys("Escape", "r")
    lecturer.use("Which pane wins?")
    lecturer.collect("fewest steps", 1, 2)
    lecturer.keys(".")
    expect(lecturer.part("verdict")).to_have_text("The class says:")
    page.get_by_role("slider", name="Speed").fill("0")
    speed = lecturer.state("state.view.speed")
    lecturer.press("Skip ahead")
    expect(lecturer.part("choices").locator(".right")).to_have_text("✓FABL1")
    assert lecturer.state("race.frame.standings.winners") == [1]
    lecturer.wait_until(lambda: lecturer.state("state.view.speed") == speed)
    lecturer.drag((1, 1), (1, 2))
    expect(page.locator("#lesson")).to_be_hidden()
    lecturer.students[0].sees(lambda screen: not screen["polls"])

    lecturer.open("S.#G", ["q-learning", "fabl"], {"speed": None}, episodes=1)
    lecturer.use("Which pane wins?")
    lecturer.collect("fewest steps")
    lecturer.go("Reveal")
    lecturer.go("Play to the answer")
    expect(lecturer.part("note")).to_have_text("The race has finished, and it has no winner.")
    lecturer.students[0].sees(lambda screen: screen["polls"] and screen["polls"][0]["answer"] == [])

    other = Lecturer(page.context.new_page(), lab.url)
    expect(other.page.locator("#class-sign")).to_be_hidden()
    other.press("Share")
    other.press("Go on with it")
    expect(page.locator("#notices")).to_contain_text(f"Another tab now leads the class {lecturer.code}.")
    lecturer.press("Take it back")
    expect(page.locator("#class-sign")).to_have_text(f"{lecturer.code} 3 students")
    expect(other.page.locator("#class-sign")).to_be_hidden()
