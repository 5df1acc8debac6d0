"""Menus and panels that open from a button."""

from playwright.sync_api import expect

FOCUS = "document.activeElement.closest('[id]').id"


def test_another_panes_settings_open_at_one_press_and_what_was_typed_stays_with_its_pane(race):
    buttons, panel = race.page.locator(".pane [data-role=settings]"), race.page.locator("#settings")
    buttons.first.click()
    race.page.get_by_role("spinbutton", name="Exploration ε").fill("0.3")
    buttons.last.click()
    race.settle()
    expect(panel.get_by_role("heading")).to_have_text("FABL")
    assert race.state("race.panes.map(({ settings }) => settings.epsilon)") == [0.3, 0.1, 0.1]
    assert [button.get_attribute("aria-expanded") for button in (buttons.first, buttons.last)] == ["false", "true"]
    box, pane = panel.bounding_box(), race.page.locator(".pane").last.bounding_box()
    assert box["x"] + box["width"] <= pane["x"]
    buttons.last.click()
    expect(panel).to_be_hidden()


def test_one_is_open_at_a_time_and_a_press_elsewhere_closes_it(race):
    shown = race.page.locator("[popover]:visible")
    race.press("Layers")
    race.press("Drive")
    expect(shown).to_have_id("drive")
    shown.locator("legend").click()
    expect(shown).to_have_id("drive")
    race.page.locator("#welcome h2").click()
    expect(shown).to_have_count(0)


def test_the_keyboard_goes_in_and_comes_back_to_the_button(race):
    race.click(1, 0)
    race.keys("Tab")
    race.page.locator("#drive-button").focus()
    for keys in (["Escape"], ["Tab", "Tab"], ["Shift+Tab"]):
        race.keys("Enter")
        assert race.page.evaluate(FOCUS) == "drive"
        race.keys(*keys)
        assert race.page.evaluate(FOCUS) == "drive-button", keys
        expect(race.page.locator("#drive")).to_be_hidden()
    # Escape closed the popover, and nothing else.
    expect(race.page.locator("#inspector")).to_be_visible()


def test_a_dialog_takes_the_place_of_a_popover(race):
    race.press("Layers")
    race.keys("?")
    expect(race.page.locator("[popover]:visible, dialog:visible")).to_have_id("help-dialog")
    race.keys("Escape")
    expect(race.page.locator("dialog:visible")).to_have_count(0)
