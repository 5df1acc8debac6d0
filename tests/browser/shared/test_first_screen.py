"""The first minute: the opening question, the first race's settings, and the whole race in view on any screen."""

import pytest
from playwright.sync_api import expect

from browser import tours
from browser.driver import RacePage, violations, violations_in_both_themes
from fabl import load_maze

SCREENS = [(390, 720), (740, 340), (1366, 650), (1280, 720)]
PHONES = SCREENS[:2]
FOUR = ["double-q", "prioritized-sweeping", "fabl", "fabl-shortest"]
FIRST_SETTINGS = ["α 0.5 γ 0.95 ε 0.1", "α 0.1 γ 0.95 ε 0.1", "α 0.5 ε 0.1"]
# Of each pane on show: the maze as it is drawn, in CSS pixels of the window, and whether its canvas holds it whole.
MAZES = """async () => (await import("./static/js/pages/race/views/panes.js")).paneViews
  .filter(({ geometry }) => geometry)
  .map(({ canvas, geometry: { left, top, rows, cols, size, cssSize } }) => {
    const { x, y } = canvas.getBoundingClientRect();
    const whole = Math.min(left, top, canvas.width - left - cols * size, canvas.height - top - rows * size) >= 0;
    return { x: x + left / devicePixelRatio, y: y + top / devicePixelRatio, cell: cssSize, whole };
  })"""
OUTSIDE = """(parts) => parts.filter((part) => {
  const { left, top, right, bottom, width } = part.getBoundingClientRect();
  return width && (Math.min(left, top) < 0 || right > innerWidth || bottom > innerHeight + 0.5);
}).map((part) => part.id || part.className)"""


@pytest.fixture
def on_screen(new_page, server):
    def visit(screen, address="", **options):
        touch = {"has_touch": True, "is_mobile": True} if screen in PHONES else {}
        page = new_page(viewport={"width": screen[0], "height": screen[1]}, **touch, **options)
        return RacePage(page, server.url + address)

    return visit


def mazes(race):
    race.settle()
    return race.page.evaluate(MAZES)


def choose_maze(race, label):
    race.page.locator("#maze").select_option(label=label)
    race.settle()


def assert_in_view(race, panes, least_cell=11):
    """Without scrolling. From 11 px, a cell has its arrow."""
    assert [maze["whole"] and maze["cell"] >= least_cell for maze in mazes(race)] == [True] * panes
    parts = race.page.locator(".pane, .board canvas, #play, #caption, #welcome *, #lesson")
    assert parts.evaluate_all(OUTSIDE) == []
    assert race.page.evaluate(tours.OUT_OF_SIGHT) == []


@pytest.mark.parametrize("screen", SCREENS, ids=str)
def test_the_whole_race_is_in_view_before_and_during_it(on_screen, screen):
    race = on_screen(screen, color_scheme="dark")
    assert_in_view(race, 3)
    assert violations_in_both_themes(race.page) == []
    still = mazes(race)
    race.press("Play the race")
    race.wait_until(lambda: race.moment[0] > 0)
    race.press("Pause")
    race.keys("e", "e", "e")
    assert "FABL, with 800" in race.caption
    assert mazes(race) == still
    assert_in_view(race, 3)
    assert violations_in_both_themes(race.page) == []
    race.open(load_maze("loops").model_dump(), FOUR, moment=[9000] * 4)
    assert_in_view(race, 4)
    expect(race.page.locator(".legend:visible")).to_have_count(4)
    if screen not in PHONES:
        assert race.page.evaluate("document.documentElement.scrollHeight") == screen[1]


def test_the_question_stays_until_the_user_begins_and_then_never_returns(race):
    welcome = race.page.locator("#welcome")
    expect(welcome).to_contain_text("FABL, Final Action Based Learning,")
    race.reload()
    expect(welcome).to_be_visible()
    still = mazes(race)
    race.drag((0, 1), (0, 3))
    expect(welcome).to_be_hidden()
    assert mazes(race) == still
    race.keys("Control+z")
    race.reload()
    assert race.grid == "/".join(load_maze("loops").grid)
    expect(welcome).to_be_hidden()


def test_the_question_leads_to_the_first_lesson_and_never_stands_over_one(race, on_screen):
    race.page.get_by_role("link", name="First lesson").click()
    expect(race.page.locator("#lesson-title")).to_have_text("Delayed reward")
    for page in (race.page, on_screen(SCREENS[3], "#lesson=cliff").page):
        expect(page.locator("#welcome")).to_be_hidden()
    race.page.go_back()
    expect(race.page.locator("#lesson")).to_be_hidden()
    race.settle()
    expect(race.page.locator("#welcome")).to_be_visible()


def test_on_a_phone_the_question_stays_in_place_and_its_lesson_opens_at_its_words(on_screen):
    race = on_screen(PHONES[0])
    page, link = race.page, race.page.get_by_role("link", name="First lesson")
    place = link.bounding_box()
    waiting = page.context.new_page()
    waiting.route_web_socket("**/ws/race*", lambda _: None)
    waiting.goto(page.url)
    assert waiting.get_by_role("link", name="First lesson").bounding_box() == pytest.approx(place, abs=2)
    waiting.close()
    page.evaluate("scrollTo(0, 100)")
    link.tap()
    expect(page.locator("#lesson-title")).to_be_visible()
    assert_in_view(race, 3, least_cell=3)


def test_the_first_settings_last_on_their_maze_and_do_not_follow_to_another(race):
    race.drag((0, 1), (0, 2))
    race.keys(".", "r")
    race.reload()
    assert race.settings == FIRST_SETTINGS
    race.page.get_by_role("button", name="ε 0.1").nth(1).click()
    race.set_number("Exploration ε", "0.3")
    choose_maze(race, "Cliff walk")
    assert race.settings == ["α 0.5 γ 1 ε 0.1", "α 0.5 γ 1 ε 0.3", "α 0.5 ε 0.1"]
    race.page.get_by_role("button", name="γ 1").first.click()
    race.set_number("Discount γ", "0.95")
    choose_maze(race, "Frozen lake 4 × 4")
    assert race.settings[:2] == ["α 0.1 γ 0.95 ε 0.1", "α 0.1 γ 0.99 ε 0.3"]
    choose_maze(race, "Loops")
    assert race.settings[1] == "α 0.1 γ 0.95 ε 0.3"
    race.page.get_by_role("button", name="Settings").nth(1).click()
    race.press("Restore defaults")
    assert race.settings[1] == "α 0.01 γ 0.5 ε 0.1"


def test_a_chosen_value_that_the_first_race_has_too_follows_to_every_maze(race):
    choose_maze(race, "Cliff walk")
    race.page.get_by_role("button", name="γ 1").first.click()
    race.set_number("Discount γ", "0.95")
    choose_maze(race, "Loops")
    race.reload()
    choose_maze(race, "Cliff walk")
    assert race.settings[:2] == ["α 0.5 γ 0.95 ε 0.1", "α 0.5 γ 1 ε 0.1"]


def test_a_run_on_another_maze_of_the_first_ones_size_keeps_its_settings(race):
    race.open("/".join(["S" + "." * 9 + "G"] + ["." * 11] * 8), [("monte-carlo", {"alpha": 0.1, "gamma": 0.95})])
    choose_maze(race, "Cliff walk")
    assert race.settings == ["α 0.1 γ 0.95 ε 0.1"]


def test_a_setting_is_changed_where_it_stands_by_keyboard_and_keeps_what_was_learnt(race):
    race.keys("e")
    race.page.get_by_label("Learner of pane 2").focus()
    race.keys("Tab", "Tab", "Enter")
    expect(race.page.locator("#settings label:visible")).to_have_text(["Discount γ"])
    race.keys("Tab", "Tab", "ArrowLeft", "Escape")
    expect(race.page.get_by_role("button", name="γ 0.94")).to_be_focused()
    assert race.state("race.changes") == [{"kind": "tune", "at": [800] * 3, "pane": 1, "settings": {"gamma": 0.94}}]


def test_mazes_get_the_room_and_the_curve_gets_the_rest(on_screen):
    race = on_screen((1366, 650))
    choose_maze(race, "Frozen lake 4 × 4")
    assert_in_view(race, 3, least_cell=70)
    low_curve = race.page.locator("#curve").bounding_box()["height"]
    choose_maze(race, "Cliff walk")
    assert race.page.locator("#curve").bounding_box()["height"] > low_curve + 100
    race.open("S" + "." * 28 + "G")
    assert_in_view(race, 3, least_cell=30)
    assert len({maze["x"] for maze in mazes(race)}) == 1


def test_on_a_laptop_the_layers_and_the_inspector_leave_the_mazes_their_room(on_screen):
    race = on_screen((1366, 650))
    race.keys("e")
    race.press("Layers")
    race.page.locator("#layers label", has_text="Final actions").last.hover()
    pane = race.page.locator(".pane").last.bounding_box()
    assert race.page.locator("#layers").bounding_box()["y"] > pane["y"] + pane["height"]
    assert_in_view(race, 3)
    race.keys("Escape")
    race.click(2, 0)
    assert_in_view(race, 3, least_cell=25)
    assert race.page.locator("#inspector, #timeline, #marks-button").evaluate_all(OUTSIDE) == []


@pytest.mark.parametrize("screen", PHONES, ids=str)
def test_a_tap_enlarges_a_pane_and_changes_nothing(on_screen, screen):
    race = on_screen(screen)
    race.open(load_maze("loops").model_dump(), FOUR, moment=[900] * 4)
    before, spot = (race.grid, race.moment), race.point(2, 4)
    for _ in range(2):
        race.page.touchscreen.tap(*spot)
    race.reload()
    assert (race.grid, race.moment, race.state("state.view.cell")) == (*before, None)
    assert [maze["cell"] >= 24 for maze in mazes(race)] == [True]
    menu = race.page.get_by_label("Learner of pane 1")
    assert menu.evaluate("(menu) => menu.scrollWidth <= menu.clientWidth")
    race.page.touchscreen.tap(*race.point(2, 4))
    expect(race.page.locator("#inspector header").first).to_contain_text("Row 3, column 5")
    assert race.page.locator(".enlarged canvas, .all-panes").evaluate_all(OUTSIDE) == []
    assert violations(race.page) == []
    race.drag((0, 1), (0, 3))
    assert race.grid.startswith("S###.")
    race.page.get_by_role("button", name="Close the inspector").first.tap()
    race.page.get_by_role("button", name="All panes").tap()
    assert_in_view(race, 4)
    race.page.get_by_role("button", name="α 0.5").first.tap()
    expect(race.page.get_by_role("slider", name="Learning rate α")).to_be_in_viewport()


@pytest.mark.parametrize("screen", PHONES, ids=str)
def test_a_phone_shows_a_lesson_with_all_its_panes(on_screen, screen):
    race = on_screen(screen, "#lesson=delayed-reward")
    assert_in_view(race, 3, least_cell=3)
    expect(race.page.locator(".tweaks button:enabled")).to_have_count(0)
    race.press("Enlarge FABL")
    assert len(mazes(race)) == 1
    race.keys("PageDown")
    assert len(mazes(race)) == 3


def test_an_upright_phone_explains_its_panes_and_keeps_them_in_view(on_screen):
    race = on_screen(PHONES[0])
    page = race.page
    choose_maze(race, "Cliff walk")
    expect(page.locator(".summary:visible")).to_have_count(3)
    race.keys("e")
    assert page.locator(".legend").evaluate_all("(all) => all.every((one) => one.scrollHeight <= one.clientHeight)")
    choose_maze(race, "Loops")
    race.keys("e", "e")
    scales = ["value (log) 0.1 1", "value (log) 1e−12 1", "confidence (linear) 0 1"]
    assert [" ".join(text.split()) for text in page.locator(".legend:visible").all_inner_texts()] == scales
    assert_in_view(race, 3)
    race.press("Layers")
    expect(page.get_by_role("checkbox", name="Truth")).to_be_in_viewport()
    first = page.locator(".board").first.bounding_box()
    assert page.locator("#layers").bounding_box()["y"] > first["y"] + first["height"]
    race.keys("Escape")
    page.mouse.wheel(0, 300)
    page.wait_for_function("() => scrollY > 200")
    race.choose("Drive", "Drive by hand")
    assert_in_view(race, 3)
    race.open(load_maze("cliff").model_dump(), FOUR, moment=[5] * 4)
    assert page.evaluate(tours.OUT_OF_SIGHT) == []
