"""Keys do what the help says, whichever control was clicked last, and a double click does what one click does."""

import pytest
from playwright.sync_api import expect

from browser.editor_driver import PHONE, EditorPage

ROOM = "S..../...../...../....G"


@pytest.fixture
def lab(page, server):
    return EditorPage(page, server.url)


def drive(lab):
    lab.open(ROOM, ["fabl"])
    lab.choose("Drive", "Drive by hand")
    lab.keys("ArrowRight")


def test_the_arrows_drive_after_a_click_on_any_menu_or_the_timeline(lab):
    drive(lab)
    for number, menu in enumerate(["#maze", "#measure", ".pane .learner"]):
        before = lab.page.input_value(menu)
        lab.page.click(menu)
        lab.keys("Escape", "ArrowDown" if number % 2 == 0 else "ArrowUp")
        assert (lab.grid, lab.moment, lab.page.input_value(menu)) == (ROOM, [2 + number], before)
    box = lab.page.locator("#timeline").bounding_box()
    lab.page.mouse.click(box["x"] + box["width"] - 1, box["y"] + box["height"] / 2)
    lab.keys("ArrowDown")
    assert lab.state("[race.frame.moment, race.frame.panes[0].cell]") == [[5], 11]


def test_a_menu_that_was_reached_by_tab_keeps_its_arrows(lab):
    drive(lab)
    lab.page.click("#clock")
    lab.keys("Escape", "Shift+Tab", "ArrowDown")
    assert (lab.moment, lab.state("state.view.measure")) == ([1], "route")


def test_space_does_not_press_the_last_button_again_while_play_is_off(lab):
    drive(lab)
    lab.press("Reset")
    lab.keys("ArrowRight", " ")
    assert lab.moment == [1]


def test_while_driving_a_click_inspects_and_the_buttons_drive(new_page, server):
    lab = EditorPage(new_page(**PHONE), server.url)
    drive(lab)
    lab.page.touchscreen.tap(*lab.point(2, 2))
    lab.settle()
    assert (lab.moment, lab.state("state.view.cell")) == ([1], 12)
    down = lab.page.get_by_role("button", name="Go down")
    expect(down).to_be_in_viewport()
    down.dblclick()
    lab.settle()
    assert lab.state("[race.frame.moment, race.frame.panes[0].cell]") == [[3], 11]


@pytest.mark.parametrize("clicked", ["#lesson-choices label", ".pane canvas"])
def test_in_a_lesson_space_and_the_arrows_go_on_after_a_click(page, server, clicked):
    lab = EditorPage(page, f"{server.url}#lesson=delayed-reward")
    page.locator("#lesson-choices label").first.click()
    page.locator(clicked).first.click()
    lab.keys(" ")
    expect(page.locator("#lesson-place")).to_contain_text("Step 2 ")
    lab.keys("ArrowLeft", "ArrowRight")
    expect(page.locator("#lesson-place")).to_contain_text("Step 2 ")
    assert page.evaluate("history.state.lesson.guesses") == {"0": 0}


def test_a_double_click_on_a_library_card_only_opens_it(lab):
    lab.edit().press("Library")
    lab.page.get_by_role("button", name="Open room").dblclick(delay=120)
    lab.settle()
    assert (lab.chosen, lab.shelf("Drafts")) == ("Open room", [])


def test_a_double_click_makes_one_change(lab):
    lab.open(ROOM, ["fabl"])
    lab.page.locator("#add-pane").dblclick()
    lab.settle()
    lab.page.mouse.dblclick(*lab.point(1, 1))
    lab.settle()
    assert lab.state("[race.panes.length, state.view.cell]") == [2, 6]
    lab.edit().page.mouse.dblclick(*lab.point(1, 1))
    lab.settle()
    assert lab.grid == "S..../.#.../...../....G"


def test_a_double_click_on_a_remedy_is_for_one_learner(lab):
    lab.open("S..../.#.../....G", ["fabl", "fabl"])
    lab.keys("e", "e")
    lab.drag((0, 2), (0, 3))
    lab.keys("e", "e")
    assert lab.page.get_by_role("button", name="Trapped").count() == 2
    remedy = lab.page.locator("#caption-actions").get_by_role("button", name="Forget what it learnt")
    remedy.dblclick(delay=200)
    lab.settle()
    assert lab.state("race.changes.filter(({ kind }) => kind === 'forget').length") == 1


def test_every_press_of_step_counts(lab):
    for _ in range(20):
        lab.page.keyboard.press(".")
    lab.page.locator("#step").dblclick()
    for _ in range(5):
        lab.page.keyboard.press(",")
    lab.settle()
    assert lab.moment == [17] * 3


def test_a_field_that_was_closed_with_enter_gives_the_keys_back(lab):
    lab.edit(ROOM).type_in("Rows", 6)
    lab.keys("Enter")
    assert lab.grid.count("/") == 5
    lab.keys("Control+z")
    assert lab.grid == ROOM
    expect(lab.page.locator("#sizing [name=rows]")).to_have_value("4")
    lab.page.fill("#seed", "7")
    lab.keys("Enter", ".")
    assert lab.state("[race.opening.seed, race.frame.moment]") == [7, [1]]


def test_a_complaint_goes_at_the_next_action(lab):
    lab.page.fill("#seed", "-1")
    lab.keys("Enter")
    expect(lab.notices).to_contain_text("Seed must be a whole number from 0 to 4,294,967,295, but it is -1.")
    lab.page.fill("#seed", "2")
    lab.keys("Enter")
    assert lab.notices.inner_text() == ""


def test_the_editors_boxes_refuse_in_our_own_words(lab):
    lab.edit().type_in("Rows", 600)
    lab.keys("Enter")
    expect(lab.notices).to_contain_text("Rows must be a whole number from 1 to 512, but it is 600.")
    lab.save_as(" ")
    expect(lab.notices).to_contain_text("Name cannot be empty.")
    lab.pick("World")
    lab.type_in("Step reward", "")
    lab.keys("Tab")
    expect(lab.notices).to_contain_text("Step reward must be a number from -1,000,000 to 1,000,000, but it is empty.")
