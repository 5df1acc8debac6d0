"""The Race page for everyone: axe-core in both themes, the window's size, and the keyboard alone."""

import pytest

from browser import tours
from browser.driver import RacePage, violations, violations_in_both_themes

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
OVERFLOW = "({ documentElement: root }) => [root.scrollWidth - root.clientWidth, root.scrollHeight - innerHeight]"


def overflow(race):
    return race.page.evaluate(f"({OVERFLOW})(document)")


def crowd(race):
    race.press("Add a learner")
    race.play_at_full_speed()
    race.choose("Layers", "Truth")
    race.click(1, 0)
    race.page.locator("#inspector .values button:enabled").first.click()
    race.settle()


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_no_violation(new_page, server, theme):
    race = RacePage(new_page(color_scheme=theme), server.url)
    assert violations(race.page) == []
    crowd(race)
    assert violations(race.page) == []
    for name in ("Layers", "Drive", "Settings", "Jump to…", "Help and keys"):
        race.press(name)
        assert violations(race.page, "[popover].open, dialog[open]") == []
        race.keys("Escape")


def test_axe_finds_no_violation_in_an_import(race):
    race.press("Edit")
    race.page.get_by_role("radio", name="Maze", exact=True).check()
    for state in tours.importing(race.page):
        assert violations_in_both_themes(race.page, "dialog[open]") == [], state


def test_it_fits_a_projector_without_scrolling(race):
    assert overflow(race) == [0, 0]
    crowd(race)
    assert overflow(race) == [0, 0]


def test_on_a_phone_nothing_sticks_out(new_page, server):
    race = RacePage(new_page(**PHONE), server.url)
    assert race.page.locator(".editor-card:visible").count() == 0
    crowd(race)
    assert overflow(race)[0] == 0
    race.press("All panes")
    assert overflow(race)[0] == 0


def test_the_keyboard_alone_plays_inspects_and_rewinds(race):
    race.keys("e", ".", ",", "]")
    furthest = race.moment
    race.keys("[")
    assert race.moment < furthest
    for _ in range(40):
        if race.page.evaluate("document.activeElement.matches('.pane canvas')"):
            break
        race.page.keyboard.press("Tab")
    race.keys("ArrowRight", "Enter")
    assert race.page.locator("#inspector b").first.inner_text().startswith("Row 1, column")
    race.keys("Escape", " ")
    assert race.state("[state.view.cell, state.playing]") == [None, True]
