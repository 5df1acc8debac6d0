"""A lecturer writes a lesson by clicks and typing alone."""

import os
import tomllib

import pytest
from playwright.sync_api import expect

from browser.driver import RacePage, violations
from browser.lessons.test_lessons import LessonPage
from browser.relay import Relay
from browser.shared.test_files import drop
from lab.stored import LESSON_FILE
from servers import Server

MARKUP = "<img src=x onerror=alert(1)><b>x</b>"
PICTURE = """{
  moment: race.frame.moment, maze: race.world.maze, panes: race.panes, seed: race.opening.seed, driver: race.driver,
  values: race.planes.map(({ heat }) => [...heat]), view: { ...state.view, speed: 0 },
}"""


class Writer(RacePage):
    def step(self, number):
        return self.page.locator("#writer .step").nth(number - 1)

    def box(self, name):
        return self.page.get_by_role("textbox", name=name, exact=True)

    def add(self, text):
        """Returns what the race shows."""
        count = self.page.locator("#writer .step").count()
        if self.page.locator("#writer").is_visible():
            self.press("Add this moment")
        else:
            self.keys("m")
        expect(self.step(count + 1).locator("[name=text]")).to_be_focused()
        self.page.keyboard.insert_text(text)
        return self.state(PICTURE)

    def expect_texts(self, *texts):
        expect(self.page.locator("#writer .says")).to_have_text(list(texts))


@pytest.fixture
def writer(page, server):
    return Writer(page, server.url)


def test_a_four_step_lesson_is_written_in_one_browser_and_walked_in_another(writer, new_page):
    page = writer.page
    writer.press("Share")
    page.get_by_role("button", name="Add this moment to a lesson").click()
    writer.box("The lesson's title").fill(MARKUP)
    writer.box("Text").fill(rf"Who is **first**? $\gamma^{{shortest}} \text{{{MARKUP}}}$")
    writer.step(1).get_by_text("Ask for a prediction").click()
    writer.box("Choice 1").fill(MARKUP)
    writer.box("Choice 2").fill(r"$\frac{1}{2}$")
    page.get_by_role("radio", name="Choice 2 is right").check()
    pictures = [writer.state(PICTURE)]

    writer.press("Episode")
    writer.drag((0, 2), (0, 3))
    writer.press("Episode")
    writer.choose("Layers", "Visits")
    writer.click(2, 0)
    pictures.append(writer.add(f'{MARKUP} [a](javascript:alert(1)) [b](https://example.org/"onclick="x)'))
    writer.step(2).locator(".playing summary").click()
    writer.box("Text while it plays").fill(MARKUP)

    writer.press("Step back")
    pictures.append(writer.add("One move earlier, for $5 and $10."))

    page.get_by_role("combobox", name="Maze").select_option("windy")
    writer.choose("Drive", "Drive by hand")
    writer.keys("ArrowUp", "ArrowRight", "ArrowRight")
    pictures.append(writer.add("{1.steps} moves by hand."))
    writer.press("Reset")
    writer.step(4).get_by_role("button", name="Move this step up").click()
    assert pictures[1]["maze"] != pictures[0]["maze"]
    assert len({str(picture["moment"]) for picture in pictures}) == 4

    writer.press("Share the lesson")
    page.wait_for_selector("#share-dialog[open][aria-busy=false]")
    expect(page.locator("#share-title")).to_have_text("Share this lesson")
    student = LessonPage(new_page(), page.input_value("#share-link"))
    text = student.part("text")
    expect(student.part("title")).to_have_text(MARKUP)
    expect(text.locator("b")).to_have_text("first")
    expect(text.locator("msup > *")).to_have_text(["γ", "22"])
    expect(text.locator("math")).to_contain_text(MARKUP)
    assert text.locator("msup").evaluate("(power) => power instanceof MathMLElement")
    expect(student.part("choices").locator("label").first).to_have_text(MARKUP)
    assert (student.state(PICTURE), violations(student.page)) == (pictures[0], [])

    student.keys("1", " ")
    expect(text).to_have_text(MARKUP)
    expect(student.part("verdict")).to_have_text("Not this time:")
    student.settle()
    expect(text).to_have_text(f"{MARKUP} [a](javascript:alert(1)) b")
    expect(text.locator("*:not(span)")).to_have_attribute("href", "https://example.org/%22onclick=%22x")
    expect(student.page.locator("#lesson .right mfrac")).to_be_visible()
    assert (student.state(PICTURE), student.page.locator("#lesson img").count()) == (pictures[1], 0)
    for picture, says in ((pictures[3], "3 moves by hand."), (pictures[2], "One move earlier, for $5 and $10.")):
        student.go_on()
        expect(text).to_have_text(says)
        assert student.state(PICTURE) == picture


def test_a_mistake_is_shown_at_its_step_and_trying_comes_back_to_the_same_race(writer):
    page = writer.page
    writer.add(r"$\alpah$")
    writer.press("Episode")
    own = writer.add("Two")
    writer.press("Try it")
    expect(writer.step(1).locator(".mistake")).to_contain_text(r"There is no command \alpah.")
    expect(writer.step(1).locator("textarea").first).to_be_visible()
    assert violations(page) == []
    writer.box("Text").fill(r"$\alpha$")
    for come_back in (lambda: writer.press("Back to editing"), page.go_back):
        page.get_by_role("button", name="Try it").click()
        expect(page.locator("#lesson-text")).to_have_text("α")
        expect(page.locator("#writer")).to_be_hidden()
        come_back()
        expect(page.locator("#writer")).to_be_visible()
        writer.settle()
        assert writer.state(PICTURE) == own
    writer.step(2).locator("[data-does=open]").click()
    writer.step(2).locator(".playing summary").click()
    writer.box("Text while it plays").fill("Watch two")
    page.get_by_role("spinbutton", name="Seconds of play").fill("600")
    page.get_by_role("button", name="Try it").click()
    expect(page.locator("#lesson-place")).to_have_text("Step 2 of 2")
    expect(page.locator("#lesson-text")).to_have_text("Watch two")
    writer.wait_until(lambda: writer.state("state.playing"))


def test_the_keyboard_reorders_and_undo_brings_back_only_the_deleted_step(writer):
    page = writer.page
    for text in "abc":
        writer.add(text)
    writer.step(3).get_by_role("button", name="Delete this step").focus()
    writer.keys("Shift+Tab", "Shift+Tab", "Enter", "Enter", "Enter")
    writer.expect_texts("c", "a", "b")
    writer.step(2).get_by_role("button", name="Delete this step").dblclick()
    writer.box("Text").fill("changed")
    page.reload()
    writer.expect_texts("changed", "b")
    writer.press("Undo")
    writer.expect_texts("changed", "a", "b")


def test_typing_after_a_double_click_stays_whole_with_its_lines(writer):
    page = writer.page
    writer.add("a")
    writer.press("Step")
    writer.drag((0, 2), (0, 3))
    page.get_by_role("button", name="Add this moment").dblclick(delay=100)
    page.keyboard.type("See me\nrun")
    expect(page.locator("#writer .moment")).to_have_text(["Loops, at the beginning", "Loops (edited), after 1 move"])
    expect(writer.step(2).locator(".says")).to_have_js_property("innerText", "See me\nrun")
    page.keyboard.insert_text("x" * 600)
    expect(writer.step(2).locator(".mistake")).to_contain_text("Text can have at most 600 characters")


def test_a_long_list_keeps_its_place_when_a_step_is_deleted(writer):
    for text in "abcdefghijkl":
        writer.add(text)
    writer.step(11).get_by_role("button", name="Delete this step").click()
    writer.expect_texts(*"abcdefghijl")
    expect(writer.step(10)).to_be_in_viewport()


@pytest.mark.server_only
def test_a_draft_outlasts_a_second_tab_and_a_server_that_is_down(page, server, console_errors):
    with Relay(server.port) as relay:
        writer = Writer(page, relay.url)
        writer.add("a")
        other = page.context.new_page()
        other.goto(relay.url + "lessons")
        other.get_by_role("button", name="Edit Untitled lesson").click()
        other.get_by_role("textbox", name="Text", exact=True).fill("**a**, from the other tab")
        writer.expect_texts("a, from the other tab")
        relay.cut()
        page.get_by_role("button", name="Add this moment").click()
        writer.step(2).locator("[name=text]").fill("**b**")
        page.get_by_role("button", name="Download").click()
        expect(page.locator("#notices")).to_contain_text("The server cannot be reached")
        relay.mend(server.port)
        writer.expect_texts("a, from the other tab", "b")
        expect(other.locator("#writer .says")).to_have_text(["a, from the other tab", "b"])
        page.context.close()
    assert all("Failed to load" in error or "WebSocket" in error for error in console_errors)
    console_errors.clear()


def test_a_browser_that_is_full_says_so_and_the_lesson_can_still_be_saved(writer):
    page = writer.page
    page.evaluate(
        "for (let size = 2 ** 23; size >= 1; size /= 2) try { localStorage[size] = 'x'.repeat(size) } catch {}"
    )
    writer.add("Still here")
    expect(page.locator("#notices")).to_contain_text("storage is full")
    with page.expect_download() as download:
        writer.press("Download")
    assert tomllib.loads(download.value.path().read_text("utf-8"))["steps"][0]["text"] == "Still here"


def test_a_lesson_from_a_file_is_copied_on_a_phone_and_kept_on_the_lessons_page(new_page, server):
    page = new_page(viewport={"width": 390, "height": 720}, has_touch=True)
    writer = Writer(page, server.url)
    drop(page, "a.toml", LESSON_FILE.encode())
    page.get_by_role("button", name="Edit a copy").tap()
    page.get_by_role("button", name="4 steps").tap()
    writer.box("The lesson's title").fill("Mine")
    page.get_by_role("link", name="Lessons").tap()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download Mine").tap()
    saved = tomllib.loads(download.value.path().read_text("utf-8"))
    assert (download.value.suggested_filename, violations(page)) == ("mine.fabl.toml", [])
    assert saved == {**tomllib.loads(LESSON_FILE.replace("RRL RR", "RRLRR")), "title": "Mine", "version": 2}
    page.get_by_role("button", name="Delete Mine").tap()
    expect(page.locator("#own")).to_be_hidden()
    page.get_by_role("button", name="Bring it back").tap()
    page.get_by_role("button", name="Mine", exact=True).tap()
    expect(page.locator("#lesson-place")).to_have_text("Step 1 of 4")
    expect(page.locator("#lesson-edit")).to_have_text("Back to editing")


@pytest.mark.server_only
def test_a_courses_lessons_stand_first_and_can_be_copied(page, tmp_path):
    (tmp_path / "01 Week one.toml").write_text(LESSON_FILE, "utf-8")
    (tmp_path / "broken.toml").write_text("title = ")
    with Server("--lessons", tmp_path, env={**os.environ, "FABL_LIBRARY": ""}) as server:
        page.goto(server.address("lessons"))
        expect(page.locator("#bad-files")).to_contain_text("broken.toml")
        page.locator("h3 a").first.click()
        expect(page.locator("#lesson-title")).to_have_text("Every key")
        assert page.url.endswith("#lesson=course/week-one")
        page.go_back()
        page.get_by_role("button", name="Edit a copy of Every key").click()
        expect(page.locator("#writer .step")).to_have_count(4)
        expect(page.locator(".pane")).to_have_count(2)
        page.context.close()


@pytest.mark.parametrize("address", ["lessons", "experiments"])
def test_a_plain_maze_is_not_called_a_damaged_lesson(page, server, address):
    page.goto(server.address(address))
    page.wait_for_selector("body[data-drop-hint]")
    drop(page, "maze.txt", b"S.#\n..G\n")
    expect(page.locator("#notices")).to_contain_text("If it is a maze, import it on the Race page.")
