"""Walks through the states of each page. A tour yields a name whenever there is something new to look at."""

from pathlib import Path

from playwright.sync_api import expect

from browser.driver import RacePage, choose_file
from maze.known_cases import FOLDER as CASE_FOLDER
from maze.known_cases import cluttered_picture

OUT_OF_SIGHT = Path(__file__).with_name("out_of_sight.js").read_text("utf-8").rstrip(";\n")
TUNED = {"epsilon": 0.25, "alpha": 0.125}
FOUR = [("q-learning", TUNED), ("monte-carlo", TUNED), ("fabl", TUNED), ("q-learning", {"epsilon": 0.5})]


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def opened(page, *names):
    for name in names:
        press(page, name)
        yield name
        page.keyboard.press("Escape")


def presenting(page, name):
    # Without full screen, in which a window cannot be resized.
    page.evaluate("document.documentElement.classList.add('presenting')")
    yield f"{name}, presenting"
    page.evaluate("document.documentElement.classList.remove('presenting')")


def ask_why(race, row=1, col=0):
    race.click(row, col)
    race.page.locator("#inspector .values button:enabled").first.click()
    race.settle()


def race(page, server):
    race = RacePage(page, server.url)
    yield "start"
    yield from opened(page, "Layers", "Drive", "γ 0.95", "Share", "Help and keys")
    race.enlarge()
    yield from opened(page, "Settings")
    race.open(race.state("race.world.maze"), FOUR)
    race.play_at_full_speed()
    yield "four learners"
    yield from presenting(page, "four learners")
    yield from opened(page, "Jump to…")
    ask_why(race)
    yield "why"
    yield from presenting(page, "why")
    race.keys("Escape")
    yield "inspector"
    race.keys("Escape")
    page.locator("#maze").select_option(label="Frozen lake 4 × 4")
    race.settle()
    race.play_at_full_speed()
    yield "slippery"
    yield from presenting(page, "slippery")
    yield from opened(page, "Bring something back")
    race.press("Reset")
    race.choose("Drive", "Drive by hand")
    yield "driving"


def editor(page, server):
    RacePage(page, server.url).press("Edit")
    yield "tools"
    for panel in ("Generate", "World", "Maze"):
        page.get_by_role("radio", name=panel, exact=True).check()
        yield panel
    yield from opened(page, "Library")
    yield from importing(page)


def importing(page):
    press(page, "Import")
    yield "Import"
    for name, data in [
        ("two mazes with a title.txt", b"Homework 3: two small mazes\n\n..#.\n#...\n\n\nThe second\n\nS.#\n..G\n"),
        ("caption.png", (CASE_FOLDER / "caption.png").read_bytes()),
        ("desk.png", cluttered_picture()),
    ]:
        choose_file(page, "Choose a file…", (name, data))
        expect(page.locator("#importing[aria-busy=false] #import-name")).to_have_text(name)
        yield name
    page.keyboard.press("Escape")


def embedded(page, server, controls):
    """A finished race in a frame that fills the window, with one value's updates listed."""
    race = RacePage(page, server.url)
    race.play_at_full_speed()
    race.press("Share")
    field = page.locator("#share-frame")
    expect(field).not_to_have_value("")
    if controls != "all":
        before = field.input_value()
        page.locator("#share-controls").select_option(controls)
        race.wait_until(lambda: field.input_value() not in ("", before))
    snippet = field.input_value()
    course = f"<!doctype html><style>body {{ margin: 0 }} iframe {{ display: block; height: 100vh }}</style>{snippet}"
    course += "<meta name=viewport content='width=device-width'>"
    page.route("**/course", lambda route: route.fulfill(content_type="text/html", body=course))
    page.goto(server.url + "course")
    inside = page.frame_locator("iframe")
    inside.get_by_role("button", name="Continue").wait_for()
    inside.locator(".pane canvas").first.focus()
    for key in ("ArrowDown", "Enter"):
        page.keyboard.press(key)
    inside.locator("#inspector .values button:enabled").first.click()
    inside.locator("#why-list li").first.wait_for()
    return page.frames[-1]


def frame(page, server):
    embedded(page, server, "playback")
    yield "why"


def lessons(page, server):
    page.goto(server.address("lessons"))
    yield "list"
    page.locator(".course h3 a").first.click()
    for step in (1, 2):
        page.wait_for_selector("#lesson:not([aria-busy=true])")
        yield f"step {step}"
        page.keyboard.press("PageDown")


def experiments(page, server):
    page.goto(server.address("experiments"))
    for kind in ("Compare", "Sweep", "Survey", "Reproduce the paper"):
        press(page, kind)
        page.get_by_label("Trials", exact=True).fill("6")
        page.keyboard.press("Enter")
        page.wait_for_selector("main[aria-busy=false] #charts .main-svg")
        page.locator("#tables").scroll_into_view_if_needed()
        yield kind
        yield from presenting(page, kind)
    yield from opened(page, "Export")


def othello(page, server):
    page.goto(server.address("othello"))
    press(page, "Game")
    page.wait_for_selector("#watch-board .disc:not(.gone) >> nth=8")
    yield "watch"
    yield from opened(page, "Settings")
    page.locator("#parts").get_by_role("link", name="Race").click()
    page.locator("#contest [name=seeds]").fill("2")
    press(page, "Start the race")
    page.wait_for_selector("#race-part .main-svg")
    yield "race"
    page.locator("#parts").get_by_role("link", name="Play").click()
    yield "choice of board"
    page.locator("#quick-start button").first.click()
    page.wait_for_selector("#score")
    yield "play"
    page.locator("#parts").get_by_role("link", name="Lesson").click()
    yield "lesson"


TOURS = [race, editor, frame, lessons, experiments, othello]
