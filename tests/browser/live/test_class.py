"""A live class with real pages on both sides: a lecturer's, and students' on phones."""

import contextlib
import csv
import json
import os
import socket
from pathlib import Path

import pytest
from playwright.sync_api import expect

from browser.driver import violations
from browser.editor_driver import HAND_OVER
from browser.live.test_lecturer import Lecturer
from browser.phone_driver import PHONE, Phone
from browser.relay import Relay
from lab.stored import WALKED_FILE
from servers import KILL, Server


def start_class(lecturer):
    """Gives its code."""
    lecturer.press("Share")
    lecturer.page.get_by_role("button", name="Start a class").click()
    expect(lecturer.page.locator("#class-dialog")).to_be_visible()
    lecturer.keys("Escape")
    return lecturer.page.locator("#class-code").text_content()


def forgive_lost_sockets(console_errors):
    assert all("WebSocket connection" in error for error in console_errors)
    console_errors.clear()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def assert_answer_is_unknown(phone, lecturer, next_words):
    poll = lecturer.page.evaluate("import('./static/js/pages/race/class/state.js').then(({ openPoll }) => openPoll())")
    assert next_words not in phone.page.content() + json.dumps(phone.frames)
    expect(phone.page.locator("#lesson-choices :is(.right, b)")).to_have_count(0)
    rooms = [frame["room"] for frame in phone.frames if poll["id"] in frame.get("room", {}).get("tallies", ())]
    assert {room["screen"]["polls"][-1]["answer"] for room in rooms} == {None}
    assert {room["tallies"][poll["id"]]["counts"] for room in rooms} == {None}
    assert max(frame["race"]["furthest"] for frame in phone.frames if "race" in frame) == poll["moment"]


def assert_all_show(lecturer, phones, part):
    for phone in phones:
        expect(phone.page.locator(part)).to_have_text(lecturer.page.locator(part).text_content())


@pytest.mark.server_only
def test_three_phones_walk_a_lesson_with_the_lecturer_although_the_server_is_killed(new_page, tmp_path, console_errors):
    env = {**os.environ, "FABL_LIBRARY": str(tmp_path)}
    doomed = Server("--workers", 2, env=env)
    try:
        lecturer = Lecturer(new_page(), f"{doomed.url}#lesson=delayed-reward")
        code = start_class(lecturer)
        address = "http://" + lecturer.page.locator("#class-address").text_content()
        phones = ann, bo, cy = [Phone(new_page(**PHONE), url) for url in (address, address, f"{doomed.url}join")]
        cy.page.get_by_label("Class code").fill(" ".join(code.lower()))
        cy.tap("Join")
        for phone, choice in [(ann, "About 200"), (bo, "About 800"), (cy, "Thousands"), (ann, "Thousands")]:
            phone.vote(choice)
        expect(lecturer.part("note")).to_have_text("3 of 3 have answered")
        for phone in phones:
            phone.reaches(lecturer.moment)
            assert_answer_is_unknown(phone, lecturer, "a random walk often goes back")
            assert not phone.has_race_socket
        expect(ann.page.locator(".pane canvas").last).to_be_in_viewport(ratio=1)

        lecturer.go("Reveal")
        bars = ["About 200 steps0", "About 800 steps1", "Thousands of steps2"]
        expect(bo.page.locator("#lesson-choices label")).to_have_text(bars)
        lecturer.go("Play")
        lecturer.go("Pause")
        expect(ann.page.locator("#lesson")).to_contain_text("a random walk often goes back")
        expect(ann.page.locator("#lesson-verdict")).to_have_text("You were right:")
        expect(bo.page.locator("#lesson-verdict")).to_have_text("Not this time:")

        for phone in (ann, bo):
            phone.reaches(lecturer.moment)
            phone.tap("Explore a copy")
            phone.settle()
            assert phone.moment == lecturer.moment
            phone.press("Step")
        explored = bo.moment
        assert explored > lecturer.moment
        ann.tap("Back to the class")
        ann.reaches(lecturer.moment)
        assert not ann.has_race_socket

        ann.enlarge()
        size = ann.page.locator(".enlarged canvas").bounding_box()["height"]
        ann.tap_cell(1, 1)
        assert ann.page.locator(".enlarged canvas").bounding_box()["height"] == size
        cy.tap("Help and keys")
        lecturer.go("Next")
        expect(cy.page.locator("#spoken")).to_have_text("The lecturer has asked a question.")
        expect(cy.page.locator("dialog:visible")).to_have_count(0)
        expect(ann.page.locator("#student-bar")).to_be_in_viewport()
        ann.keys("Escape")
        expect(bo.page.locator("#notices")).to_contain_text("The lecturer has asked a question.")
        bo.page.go_back()
        expect(bo.page.locator("#notices")).to_contain_text("A question is open.")
        expect(bo.page.locator("#student-explore")).to_be_disabled()
        assert bo.page.evaluate("navigation.entries().slice(-2).map(({ url }) => url.includes('#'))") == [False, True]
        ann.vote("One")
        bo.vote("All of them")
    finally:
        doomed.stop(KILL)

    expect(cy.standing).to_have_text("No connection")
    cy.sent.clear()
    cy.pick("Those on the route")
    cy.pick("One")
    expect(cy.note).to_contain_text("not counted yet")
    cy.wait_until(lambda: not is_listening(doomed.port))
    with Server("--workers", 2, port=doomed.port, env=env):
        expect(lecturer.part("note")).to_have_text("3 of 3 have answered")
        expect(cy.note).to_contain_text("Your answer is counted.")
        assert sum('"vote"' in message for message in cy.sent) == 1
        for phone in phones:
            expect(phone.standing).to_have_text("Following")
            assert_answer_is_unknown(phone, lecturer, "Only in the cell next to the goal")
        lecturer.go("Reveal")
        lecturer.go("Next")
        lecturer.go("Play")
        lecturer.go("Pause")
        expect(lecturer.part("text")).to_contain_text("After ten episodes")
        lecturer.click(*divmod(lecturer.state("race.planes[2].route.at(-2)"), lecturer.grid.index("/")))
        expect(lecturer.page.locator("#inspector .formula")).to_have_count(6)
        for part in ("#inspector", "#scoreboard", "#lesson-text"):
            assert_all_show(lecturer, phones, part)
        bo.tap("My copy")
        bo.reaches(explored)

        with lecturer.page.expect_download() as saving:
            lecturer.use("Save votes")
        rows = csv.DictReader(Path(saving.value.path()).read_text(encoding="utf-8-sig").splitlines())
        assert [(row["choice"], row["votes"]) for row in rows] == [
            *[("About 200 steps", "0"), ("About 800 steps", "1"), ("Thousands of steps", "2")],
            *[("One", "2"), ("Those on the route", "0"), ("All of them", "1")],
        ]
        for page in (lecturer, *phones):
            page.page.close()
    forgive_lost_sockets(console_errors)


@pytest.mark.server_only
def test_a_student_cannot_steer_loses_no_work_and_answers_with_a_cell(new_page, console_errors):
    with Server() as lab, Relay(lab.port) as relay, contextlib.closing(new_page(**PHONE)) as page:
        lecturer = Lecturer(new_page(), lab.url)
        lecturer.open("/".join(["S.G" + "." * 22, "#" + "." * 24, *["." * 25] * 23]), ["fabl", "q-learning"])
        lecturer.press("Episode")
        code = start_class(lecturer)
        phone = Phone(page, relay.url)
        phone.reaches([0, 0, 0])
        phone.press("Episode")
        own = phone.moment
        page.goto(f"{relay.url}#class=NONE")
        expect(page.locator("#student-text")).to_contain_text("No class has the code NONE.")
        page.get_by_label("Class code").fill(code)
        phone.tap("Join")
        expect(phone.standing).to_have_text("Following")
        page.go_back()
        expect(phone.standing).to_have_text("On your own")
        phone.reaches(own)
        phone.tap("Back to the class")
        expect(page.locator("#student-copy")).to_be_visible()
        phone.reaches(lecturer.moment)
        assert violations(page) == []

        phone.enlarge(1)
        phone.keys(" ", ".", "e", "r", "d", "[", "Control+z")
        phone.drag((5, 5), (5, 9), pane=1)
        page.evaluate(HAND_OVER, ["drop", [("run.fabl.json", list(WALKED_FILE.encode()))], ""])
        phone.tap_cell(0, 1, pane=1)
        lecturer.drag((3, 3), (3, 4))
        lecturer.click(0, 0)
        expect(page.locator("#inspector .update").last).to_contain_text("Last change: right")
        assert (phone.state("state.view.cell"), phone.moment) == (1, lecturer.moment)
        phone.keys("Escape")
        assert_all_show(lecturer, [phone], "#inspector")
        lecturer.page.locator("#inspector .values button:enabled").first.click()
        page.locator("#why-close").tap()
        expect(page.locator("#why")).to_be_hidden()
        lecturer.click(0, 3)
        expect(page.locator("#inspector b").first).to_have_text("Row 1, column 4")
        assert phone.grid == lecturer.grid
        expect(page.locator(":is(dialog, #play, #share, #timeline, #undo-last):visible")).to_have_count(0)
        assert not phone.has_race_socket
        assert {json.loads(text)["type"] for text in phone.sent if text[0] == "{"} == {"join", "look"}

        page.goto(f"{relay.url}lessons")
        page.get_by_role("link", name="Race", exact=True).tap()
        expect(phone.standing).to_have_text("Following")
        phone.reaches(lecturer.moment)
        phone.press("Explore a copy")
        phone.reload()
        assert phone.grid == lecturer.grid
        phone.press("Undo")
        phone.reaches(own)

        lecturer.use("Tap the cell that changes next")
        expect(page.locator(".close-up .pane.asked canvas")).to_be_in_viewport(ratio=1)
        pane = phone.state("state.pane")
        phone.tap_cell(1, 0, pane)
        expect(page.locator("#notices")).to_contain_text("That is a wall.")
        assert phone.point(0, 1, pane)[0] - phone.point(0, 0, pane)[0] >= 30
        phone.tap_cell(0, 1, pane)
        expect(lecturer.part("note")).to_have_text("1 of 1 has answered")
        relay.cut()
        phone.keys("ArrowDown", "ArrowRight", "Enter")
        expect(page.locator("#lesson-verdict")).to_have_text("You chose row 2, column 2.")
        lecturer.go("Reveal")
        relay.mend(lab.port)
        expect(page.locator("#notices")).to_contain_text("your answer was not counted")
        expect(page.locator("#lesson-verdict")).to_have_text("You chose row 1, column 2.")

        lecturer.use("End the class")
        expect(phone.standing).to_have_text("The class has ended")
        expect(page.locator(".pane")).to_have_count(0)
        phone.tap("Go to the lab")
        phone.reaches(own)
        lecturer.page.close()
    forgive_lost_sockets(console_errors)


def test_a_static_site_says_that_it_has_no_classes(page, site):
    page.goto(f"{site.url}#class=K7MPX")
    expect(page.locator("#student-card")).to_contain_text("This site has no live classes.")
    expect(page.get_by_label("Class code")).to_be_hidden()
