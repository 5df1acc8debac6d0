"""The main journeys in real Firefox and real WebKit, by pointer and keys. They skip only outside CI."""

import io
import json
import os
import shutil
import sys
from pathlib import Path

import pytest
from PIL import Image

from browser.driver import CELL_POINT, SETTLED
from browser.relay import Relay
from browser.tours import OUT_OF_SIGHT
from browser.watched_lab import watched_site
from browser.webdriver import Firefox, WebKit, wait_for
from fabl import load_maze, train
from fabl.race.first import PANES
from lab.stored import WALKED_LINK
from maze.known_cases import cluttered_picture
from servers import Server
from sites import StaticHost

ESCAPE, PAGE_DOWN = "\ue00c", "\ue00f"
WALL, OPEN = (0x87, 0x90, 0xA1), (255, 255, 255)
# The other journeys here show that these browsers can talk to a server.
on_the_site = pytest.mark.parametrize("server", ["site"], indirect=True)


class Person:
    """Uses a page through any of the browsers of `webdriver`."""

    def __init__(self, browser, url):
        self.browser, self.url = browser, url

    def open(self, address, ready="main:not(.waiting) .pane"):
        self.browser.visit("about:blank")
        self.browser.visit(self.url + address)
        self.wait_for(ready)

    def each(self, selector, expression):
        return self.browser.evaluate(
            f"[...document.querySelectorAll({json.dumps(selector)})].map((it) => {expression})"
        )

    def texts(self, selector):
        return self.each(selector, "it.textContent.trim()")

    def wait_for(self, selector, words=""):
        shown = "it.getClientRects().length > 0 && it.textContent"
        wait_for(lambda: any(words in text for text in self.each(selector, shown) if text is not False), selector)

    def settle(self):
        self.browser.evaluate(f"({SETTLED})()")

    def drag(self, first, *others):
        moves = [{"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in (first, *others)]
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        self.browser.perform({"type": "pointer", "id": "mouse", "actions": [moves[0], down, *moves[1:], up]})

    def click(self, selector, across=0.5):
        self.wait_for(selector)
        box = self.each(selector, "it.getBoundingClientRect().toJSON()")[0]
        self.drag((box["x"] + across * box["width"], box["y"] + box["height"] / 2))

    def keys(self, *keys):
        strokes = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        self.browser.perform({"type": "key", "id": "keyboard", "actions": strokes})

    def point(self, row, col, pane=0, inset=0.5):
        found = self.browser.evaluate(f"({CELL_POINT})({[pane, row + inset, col + inset]})")
        return found["x"], found["y"]

    def colours(self, *cells, pane=0):
        """On the screen, near each cell's corner, clear of arrows and routes."""
        points = [self.point(*cell, pane, inset=0.8) for cell in cells]
        screen = Image.open(io.BytesIO(self.browser.screenshot())).convert("RGB")
        return [screen.getpixel(point) for point in points]

    def out_of_sight(self):
        return self.browser.evaluate(f"({OUT_OF_SIGHT})()")

    def take_errors(self):
        script = "[sessionStorage.errors ?? '', sessionStorage.removeItem('errors')][0]"
        return self.browser.evaluate(script).splitlines()


@pytest.fixture(scope="module", params=[Firefox, WebKit], ids=lambda kind: kind.__name__)
def other_browser(request, tmp_path_factory):
    missing = [program for program in request.param.PROGRAMS if not shutil.which(program)]
    if missing:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"Not installed: {', '.join(missing)}")
    with request.param(tmp_path_factory.mktemp("browser")) as browser:
        browser.start()
        browser.resize(1280, 720)
        yield browser


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    return tmp_path_factory.mktemp("library")


@pytest.fixture(scope="module")
def watched_server(library):
    command = (sys.executable, "-P", Path(__file__).parents[1] / "watched_lab.py")
    with Server(command=command, env={**os.environ, "FABL_LIBRARY": str(library)}) as server:
        yield server


@pytest.fixture
def fabl_serve(watched_server, library):
    """Each test has an empty library, and empty storage at a new address."""
    for file in library.iterdir():
        file.unlink()
    with Relay(watched_server.port) as relay:
        yield relay


@pytest.fixture
def site(site_folder, tmp_path):
    with StaticHost(watched_site(site_folder, tmp_path)) as host:
        yield host


@pytest.fixture
def person(other_browser, server):
    person = Person(other_browser, server.url)
    yield person
    errors = person.take_errors()
    other_browser.visit("about:blank")
    assert errors == []


@on_the_site
def test_the_race_plays_to_the_engines_result_and_can_be_drawn_on(person):
    person.open("")
    person.settle()
    assert person.colours((0, 5), (2, 0), pane=2) == [WALL, OPEN]
    assert person.out_of_sight() == []

    person.click("#speed", across=0.99)
    person.keys(" ")
    person.wait_for("#play", "Continue")
    person.settle()
    for row, pane in enumerate(PANES, start=1):
        run = train(load_maze("loops"), pane.learner, **pane.settings)
        cells = person.texts(f"#scoreboard tbody tr:nth-child({row}) td")
        assert cells[:2] == [f"{run.episodes_to_route:,}", f"{run.steps_to_route:,}"]
    assert person.colours((2, 0))[0] not in (WALL, OPEN)

    person.drag(person.point(0, 7), person.point(0, 8), person.point(0, 9))
    person.settle()
    person.drag(person.point(2, 0))
    person.wait_for("#inspector b", "Row 3, column 1")
    person.settle()
    assert person.colours((0, 7), (0, 8), (0, 9), pane=1) == [WALL] * 3
    person.click("#inspector .values button:enabled")
    person.wait_for("#why .formula")
    person.settle()
    assert person.out_of_sight() == []
    assert all(height < 50 for height in person.each(".formula", "it.offsetHeight"))

    for pane, title in ((1, "Q-learning"), (3, "FABL")):
        person.click(f".pane:nth-child({pane}) [data-role=settings]")
        person.wait_for("#settings-title", title)
    person.keys(ESCAPE)
    assert person.each("#settings", "it.getClientRects().length") == [0]

    file = f"new File([Uint8Array.from({list(cluttered_picture())})], 'desk.png')"
    dropped = f"{{ dataTransfer: {{ files: [{file}], getData: () => '' }} }}"
    person.browser.evaluate(f"dispatchEvent(Object.assign(new Event('drop'), {dropped}))")
    person.wait_for("#import-crop")
    view, picture = person.each("#import-original, #import-crop", "it.getBoundingClientRect().bottom")
    assert view - 20 < picture < view


def test_a_stored_link_opens_and_a_new_one_gives_the_same_moment(person):
    person.open(f"#{WALKED_LINK}")
    person.wait_for("#timeline-label", "step 5")
    learners = person.texts(".pane .learner :checked")
    person.click("#back")
    person.wait_for("#timeline-label", "step 4")
    person.click("#share")
    link = wait_for(lambda: person.each("#share-link", "it.value")[0], "the link")
    assert person.out_of_sight() == []
    person.open(link.removeprefix(person.url))
    person.wait_for("#timeline-label", "step 4")
    assert person.texts(".pane .learner :checked") == learners


def test_a_video_is_offered_or_the_dialog_says_why_not(person):
    person.open("")
    person.click("#share")
    person.click("#share-slide")
    person.click("#slide-dialog label:has([value=mp4])")
    person.wait_for("#slide-dialog[aria-busy=false]:has([value=mp4]:checked)")
    assert person.texts("#slide-status")[0] in (
        "",
        "This browser cannot make an MP4 video of this size. Save a GIF, or use Chrome.",
    )


def test_a_lesson_opens_from_the_list_and_takes_a_prediction(person):
    person.open("lessons", ".course")
    assert person.out_of_sight() == []
    person.click(".course h3 a")
    person.wait_for("#lesson:not([aria-busy=true]) #lesson-place", "Step 1 of")
    person.settle()
    assert person.colours((0, 0)) == [WALL]
    person.click("#lesson-choices label")
    person.wait_for("#lesson-choices label:has(:checked)")
    person.keys(PAGE_DOWN)
    person.wait_for("#lesson-place", "Step 2 of")
    assert person.out_of_sight() == []


@on_the_site
def test_experiments_and_othello_draw_and_an_error_would_be_noticed(person):
    person.open("experiments", "main[aria-busy=false] #charts .scatterlayer .point")
    assert "FABL" in person.texts("#answer")[0]
    assert person.out_of_sight() == []
    person.open("othello", "#watch-board .disc:not(.gone)")
    person.click("#step:enabled")
    person.wait_for("#caption h2", "A tie: set a flag")
    assert person.out_of_sight() == []

    assert person.take_errors() == []
    person.browser.evaluate("document.body.append(Object.assign(new Image(), { src: 'missing.png' }))")
    assert "missing.png" in wait_for(person.take_errors, "the error")[0]
