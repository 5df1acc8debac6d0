import json
import random

import pytest
import segno
from playwright.sync_api import expect

from browser.driver import RacePage, violations
from browser.slide_driver import export
from fabl.lab.links import encode_lesson, encode_link
from fabl.lab.saved import SavedRun
from lab.stored import WALKED_FILE, WALKED_LINK
from servers import Server
from sessions import recipe_of

PICTURE = """[race.frame.moment, race.frame.furthest, race.world.maze.grid, state.view, state.why, state.camera,
  race.frame.panes.map((pane) => pane.inspection), race.planes.map((planes) => [...planes.heat])]"""

HAND_OVER = """([kind, text, name]) => {
  const transfer = new DataTransfer();
  if (name) transfer.items.add(new File([text], name));
  else transfer.setData("text/plain", text);
  const options = { bubbles: true, cancelable: true, dataTransfer: transfer, clipboardData: transfer };
  if (kind === "drop") document.body.dispatchEvent(new DragEvent("dragover", options));
  document.body.dispatchEvent(new (kind === "drop" ? DragEvent : ClipboardEvent)(kind, options));
}"""

REFUSE_STORAGE = """for (const name of ["localStorage", "sessionStorage"])
  Object.defineProperty(window, name, { get() { throw new DOMException("Denied", "SecurityError"); } });"""


def share(race, controls=None, caption=None):
    race.press("Share")
    if controls:
        race.page.select_option("#share-controls", controls)
    if caption:
        race.page.fill("#share-caption", caption)
    race.page.wait_for_selector("#share-dialog[aria-busy=false]")
    return race.page.input_value("#share-link")


def save(race, name):
    with race.page.expect_download() as download:
        race.page.get_by_role("button", name=name).click()
    return download.value


def work_a_little(race):
    """Leaves an edit in mid-run, a rewound moment, a layer, a zoom, and a value being asked about."""
    race.open("S..../.#.../....G")
    race.keys("e", "e")
    race.drag((0, 2), (0, 3))
    race.keys("e", "e", ",")
    race.choose("Layers", "Truth")
    race.click(2, 3)
    race.page.locator("#inspector .values .best").first.click()
    race.page.mouse.move(*race.point(1, 3))
    race.page.keyboard.down("Control")
    race.page.mouse.wheel(0, -100)
    race.page.keyboard.up("Control")
    race.page.wait_for_selector("main.zoomed")
    race.settle()
    return race.state(PICTURE)


def come_back(race):
    race.page.wait_for_selector(".pane")
    race.page.wait_for_selector("#why-list li")
    race.settle()
    return race.state(PICTURE)


@pytest.mark.server_only
def test_a_link_opens_on_the_same_picture_on_a_freshly_started_server(race, new_page, server):
    picture = work_a_little(race)
    link = share(race, caption="<i>Why?</i>")
    expect(race.page.get_by_text("Only this computer can open")).to_be_visible()
    with Server("--workers", 1, "--public-url", "https://lab.example/") as fresh:
        student = RacePage(new_page(), link.replace(server.url, fresh.url))
        assert come_back(student) == picture
        expect(student.page.locator("#link-caption")).to_have_text("<i>Why?</i>")
        assert student.page.url == fresh.url

        public = share(student)
        assert public == link.replace(server.url, "https://lab.example/")
        code = student.page.get_by_role("img", name="QR code").get_attribute("src")
        assert code == segno.make_qr(public, error="L").svg_data_uri(light="white", omitsize=True)
        student.page.context.close()


def test_a_reload_and_a_visit_to_another_page_lose_nothing(race):
    picture = work_a_little(race)
    race.page.reload()
    assert come_back(race) == picture
    race.page.get_by_role("link", name="Lessons").click()
    race.page.get_by_role("link", name="Race", exact=True).click()
    assert come_back(race) == picture
    assert not race.state("state.playing")


def test_drawing_after_a_reload_is_still_the_users_own_maze(race, server):
    race.press("Episode")
    race.drag((0, 1), (0, 2))
    race.page.reload()
    race.page.wait_for_selector(".pane")
    race.settle()
    race.drag((2, 3), (2, 4))
    assert RacePage(race.page.context.new_page(), server.url).grid == race.grid


def test_a_run_that_an_earlier_release_kept_comes_back(page, server):
    page.add_init_script(f"sessionStorage.setItem('fabl-run:' + location.pathname, {json.dumps(WALKED_FILE)})")
    race = RacePage(page, server.url)
    assert (race.grid, race.moment, race.state("state.view.fill")) == ("S..G", [5], "wedges")


def test_damaged_links_and_files_leave_the_race_alone(race, server, console_errors):
    picture = work_a_little(race)
    into_a_wall = WALKED_FILE.replace("RRLRR", "RRURR")
    for arguments, message in [
        (["paste", f"{server.url}#{WALKED_LINK[:90]}", None], "This link cannot be opened. It is damaged or cut short"),
        (["drop", WALKED_FILE[:200], "a.fabl.json"], "a.fabl.json cannot be opened. It is cut short at line 2"),
        (["drop", into_a_wall, "b.fabl.json"], "runs into a wall"),
    ]:
        race.page.evaluate(HAND_OVER, arguments)
        expect(race.page.locator("#notices")).to_contain_text(message)
        assert come_back(race) == picture
    race.page.goto("about:blank")
    race.page.goto(f"{server.url}#{WALKED_LINK[:90]}")
    assert come_back(race) == picture
    assert [error for error in console_errors if "status of 400" not in error] == []
    console_errors.clear()


def test_a_huge_replay_shows_progress_can_be_cancelled_and_gives_the_old_race_back(race, server):
    race.press("Episode")
    own = race.moment
    planner = ("dyna-q", {"planning_steps": 100})
    huge = SavedRun(recipe=recipe_of("S" + "." * 400 + "#G", [planner] * 4), moment=(10**9,) * 4)
    race.page.goto(f"{server.url}#{encode_link(huge)}")
    expect(race.page.locator("#notices")).to_contain_text("Replaying the run…")
    race.press("Cancel")
    assert 0 < race.moment[0] < 10**9
    race.press("Bring it back")
    assert race.moment == own


def test_a_run_too_large_for_a_link_opens_again_from_its_file(race):
    chance = random.Random(1)
    rows = ["".join(chance.choices("..#", k=250)) for _ in range(250)]
    race.open("/".join(["SG" + rows[0][2:], *rows[1:]]), ["fabl"])
    race.press("Step")
    grid = race.grid
    assert share(race) == ""
    expect(race.page.get_by_text("too large for a link")).to_be_visible()
    file = save(race, "Save the run")
    assert file.suggested_filename == "race-step-1.fabl.json"
    race.keys("Escape")
    text = file.path().read_text("utf-8")
    for bring in (
        lambda: race.open_file(file.path()),
        lambda: race.page.evaluate(HAND_OVER, ["drop", text, "race.fabl (1).json"]),
        lambda: race.page.evaluate(HAND_OVER, ["paste", text, None]),
    ):
        race.open("S.G")
        bring()
        expect(race.page.locator(".pane")).to_have_count(1)
        race.settle()
        assert (race.grid, race.moment) == (grid, [1])
    expect(race.page.locator("body.dropping, dialog[open]")).to_have_count(0)


def test_the_caption_and_the_controls_are_kept_and_ones_own_file_opens_unlocked(race):
    share(race)
    assert race.page.locator("#share-controls option").evaluate_all("(all) => all.map(({ value }) => value)") == [
        "all",
        "playback",
        "none",
    ]
    race.keys("Escape")
    link = share(race, "none", "Who wins?")
    race.keys("Escape")
    race.page.reload()
    race.page.wait_for_selector(".pane")
    assert share(race) == link
    expect(race.page.locator("#share-caption")).to_have_value("Who wins?")
    race.keys("Escape")
    assert ">Who wins?<" in export(race, format="svg").path().read_text("utf-8")
    race.keys("Escape")
    share(race)
    race.open_file(save(race, "Save the run").path())
    race.settle()
    expect(race.page.locator("#link-caption")).to_have_text("Who wins?")
    assert race.page.locator("#play").is_visible()
    assert "#" not in race.page.url


def test_a_lesson_too_long_for_a_link_is_saved_as_its_own_file(page, server):
    chance = random.Random(1)
    steps = "".join(f'[[steps]]\ntext = "{chance.randbytes(200).hex()}"\n' for _ in range(35))
    text = 'format = "fabl-lesson"\nversion = 1\ntitle = "Long one"\nmaze = "loops"\n'
    text += f'learners = [{{ name = "fabl" }}]\n{steps}'
    race = RacePage(page, f"{server.url}#{encode_lesson(text.encode())}")
    assert share(race) == ""
    expect(page.get_by_text("Save the lesson as a file")).to_be_visible()
    file = save(race, "Save the lesson")
    assert (file.suggested_filename, file.path().read_text("utf-8")) == ("long-one.fabl.toml", text)


@pytest.mark.both_ends
def test_the_tables_are_of_the_moment_on_show(page, server):
    race = RacePage(page, f"{server.url}#{WALKED_LINK}")
    expect(page.locator("#why-title")).to_contain_text("0.405")
    share(race)
    q = save(race, "Save the values")
    assert q.suggested_filename == "café-step-5-q.csv"
    assert "Café,2,monte-carlo,1,3,,0.5,,0.405,2" in q.path().read_text("utf-8-sig")
    assert "Café,3,fabl,1,5,5,1.0,3,goal,0" in save(race, "Save the curves").path().read_text("utf-8-sig")


@pytest.mark.both_ends
def test_the_snippet_plays_in_another_sites_page_where_storage_is_refused(race, new_page, course_site):
    race.open("S..../....G")
    race.keys(".", ".")
    share(race, "playback", "Step on")
    course_site.html = race.page.input_value("#share-frame")
    page = new_page(viewport={"width": 760, "height": 700})
    page.add_init_script(REFUSE_STORAGE)
    page.goto(f"http://localhost:{course_site.server_port}/")
    frame = page.frame_locator("iframe")
    expect(frame.locator("#timeline-label")).to_have_text("step 2")
    frame.get_by_role("button", name="Step", exact=True).click()
    expect(frame.locator("#timeline-label")).to_have_text("step 3")
    expect(frame.locator("#link-caption")).to_have_text("Step on")
    expect(frame.locator(":is(nav, #maze-controls, #race-controls, #notices > *):visible")).to_have_count(0)
    assert frame.locator("html").evaluate("(root) => root.scrollHeight") == 640
    # The maze has two rows, and cells of 50 px.
    assert frame.locator(".board").last.bounding_box()["height"] > 100


def test_a_playback_link_keeps_its_place_over_a_reload_and_lists_only_its_own_keys(race, new_page):
    race.open("S..../....G")
    link = share(race, "playback")
    student = RacePage(new_page(), link)
    student.keys(".", ".", "?")
    words = student.page.locator("#help-dialog").inner_text()
    assert ("One step" in words, "Reset" in words, "raw" in words) == (True, False, False)
    student.page.reload()
    student.page.wait_for_selector(".pane")
    student.settle()
    assert student.moment == [2, 2, 2]
    student.page.goto("about:blank")
    assert RacePage(student.page, link).moment == [0, 0, 0]


def test_a_link_without_controls_can_only_be_looked_at(race, new_page):
    race.open("S..../....G")
    student = RacePage(new_page(), share(race, "none"))
    student.drag((0, 1), (0, 3))
    student.keys(" ", ".", "e", "d")
    assert (student.grid, student.moment) == ("S..../....G", [0, 0, 0])
    expect(student.page.locator("#play")).to_be_hidden()
    student.click(1, 1)
    assert student.state("state.view.cell") == 6


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_dialog_copies_and_is_accessible(new_page, server, theme):
    page = new_page(color_scheme=theme, permissions=["clipboard-read"])
    race = RacePage(page, f"{server.url}#{WALKED_LINK}")
    link = share(race)
    race.press("Copy link")
    assert page.evaluate("navigator.clipboard.readText()") == link
    assert violations(page, "#share-dialog") == []
