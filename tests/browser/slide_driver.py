"""Uses the dialog that makes pictures and films."""

TABS = ("format", "shows", "theme")


def choose(race, **choices):
    """Opens the dialog if need be, fills in its fields by their names, and waits for the preview."""
    page = race.page
    if not page.locator("#slide-dialog").is_visible():
        race.press("Share")
        page.get_by_role("button", name="Make a picture or a film").click()
    for name, value in choices.items():
        if name in TABS:
            page.check(f"#slide-dialog [name={name}][value={value}]")
        else:
            page.fill(f"#slide-dialog [name={name.rstrip('_')}]", str(value))
    page.wait_for_selector("#slide-dialog[aria-busy=false]")
    race.settle()
    return page.locator("#slide-status").inner_text()


def export(race, **choices):
    choose(race, **choices)
    with race.page.expect_download() as download:
        race.page.click("#slide-save")
    return download.value
