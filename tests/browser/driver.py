"""Uses the Race page as a person does, and reads what it shows."""

import time

from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

from fabl.maze.model import Maze

# Playwright sets no time limit on `evaluate`, so a page that stayed busy would hang the whole run.
SETTLED = """async () => {
  const limit = AbortSignal.timeout(90_000);
  const late = new Promise((resolve) => (limit.onabort = resolve));
  const frame = () => Promise.race([new Promise(requestAnimationFrame), late]).then(() => limit.throwIfAborted());
  const idle = () => document.querySelector("main").ariaBusy === "false" && window["undo-controls"].ariaBusy !== "true";
  for (let calm = 0; calm < 3; await frame()) calm = idle() ? calm + 1 : 0;
}"""

CELL_POINT = """async ([pane, row, col]) => {
  const { canvas, geometry } = (await import("./static/js/pages/race/views/panes.js")).paneViews[pane];
  canvas.scrollIntoView({ block: "nearest" });
  const [x, y] = [geometry.left + col * geometry.size, geometry.top + row * geometry.size];
  const box = canvas.getBoundingClientRect();
  const colour = [...canvas.getContext("2d").getImageData(x, y, 1, 1).data.slice(0, 3)];
  return { x: box.left + x / devicePixelRatio, y: box.top + y / devicePixelRatio, colour };
}"""

VIOLATIONS = """async (part) => {
  const { violations } = await axe.run(part ?? document, { resultTypes: ["violations"], preload: false });
  return violations.map(({ id, nodes }) => [id, nodes.map(({ target }) => target)]);
}"""


def violations(page, part=None):
    """What axe-core finds in the page, or in the parts that match a selector."""
    # Loading it takes as long as a check.
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    return page.evaluate(VIOLATIONS, part)


def violations_in_both_themes(page, part=None):
    """The page is left in the light theme."""
    found = []
    for theme in ("dark", "light"):
        page.emulate_media(color_scheme=theme)
        page.evaluate(SETTLED)
        found += [(theme, *violation) for violation in violations(page, part)]
    return found


def choose_file(page, button, file):
    """Presses a button that asks for a file. `file` is a path, or a name and content."""
    with page.expect_file_chooser() as choosing:
        page.get_by_role("button", name=button).click()
    named = isinstance(file, tuple)
    choosing.value.set_files({"name": file[0], "mimeType": "text/plain", "buffer": file[1]} if named else file)


class RacePage:
    def __init__(self, page, url):
        self.page = page
        page.goto(url)
        page.wait_for_selector(".pane")
        self.settle()

    def settle(self):
        """Waits until every command has been answered and drawn."""
        self.page.evaluate(SETTLED)

    def reload(self):
        self.page.reload()
        self.page.wait_for_selector(".pane:visible")
        self.settle()

    def wait_until(self, condition, seconds=90):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, "The page never got there."
            self.page.wait_for_timeout(30)

    def state(self, expression):
        """Evaluates an expression over `state` and `race` in the page."""
        script = (
            "async () => { const { state } = await import('./static/js/pages/race/state.js'); const { race } = state;"
        )
        return self.page.evaluate(f"{script} return {expression}; }}")

    def open(self, grid, learners=("q-learning", "monte-carlo", "fabl"), view=None, moment=None, **recipe):
        """Sets a scene without going through the editor. A learner is a name, or a name and settings."""
        named = [(row, {}) if isinstance(row, str) else row for row in learners]
        panes = [{"learner": name, "settings": settings} for name, settings in named]
        maze = Maze.model_validate({"grid": grid.split("/")} if isinstance(grid, str) else grid).model_dump(mode="json")
        script = "async ([run, view]) => (await import('./static/js/pages/race/actions.js')).openRun(run, view)"
        assert self.page.evaluate(
            script, [{"recipe": {"maze": maze, "panes": panes, **recipe}, "moment": moment}, view or {}]
        )
        self.settle()

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).first.click()
        self.settle()

    def open_file(self, file):
        if not self.page.locator("#share-dialog").is_visible():
            self.press("Share")
        choose_file(self.page, "Open a file…", file)
        expect(self.page.locator("#share-dialog")).to_be_hidden()

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.settle()

    def choose(self, opener, label):
        """Picks an option in the Layers or the Drive popover."""
        self.page.get_by_role("button", name=opener, exact=True).click()
        self.page.locator("[popover].open label", has_text=label).first.click()
        self.page.evaluate("import('./static/js/shared/ui/popovers.js').then((popovers) => popovers.closePopover())")
        self.settle()

    def set_number(self, label, text):
        """Types into a field of the open settings."""
        self.page.get_by_role("spinbutton", name=label).fill(text)
        self.keys("Tab")

    def play_at_full_speed(self):
        """Plays at top speed to the finish line."""
        slider = self.page.get_by_role("slider", name="Speed")
        slider.fill(slider.get_attribute("max"))
        self.page.locator("#play").click()
        self.page.get_by_role("button", name="Continue").wait_for()
        self.settle()

    def point(self, row, col, pane=0):
        found = self.page.evaluate(CELL_POINT, [pane, row + 0.5, col + 0.5])
        return found["x"], found["y"]

    def colour(self, row, col, pane=0, down=0.88, across=0.12):
        """The canvas's pixel in that cell; by default near a corner, clear of arrows and routes."""
        return tuple(self.page.evaluate(CELL_POINT, [pane, row + down, col + across])["colour"])

    def picture(self, pane=0):
        return self.page.locator(".pane canvas").nth(pane).evaluate("(canvas) => canvas.toDataURL()")

    def theme_colour(self, name):
        return tuple(
            self.page.evaluate("async (name) => (await import('./static/js/shared/palette.js')).rgb(name)", name)
        )

    def enlarge(self, pane=0):
        """Only a phone needs it, before a pane can be used."""
        if (button := self.page.locator(".enlarge").nth(pane)).is_visible():
            button.click()
            self.settle()

    def click(self, row, col, pane=0):
        self.enlarge(pane)
        self.page.mouse.click(*self.point(row, col, pane))
        self.settle()

    def drag(self, *cells, pane=0):
        """Presses on the first (row, col), and moves to each other in one pointer event."""
        self.page.mouse.move(*self.point(*cells[0], pane))
        self.page.mouse.down()
        for cell in cells[1:]:
            self.page.mouse.move(*self.point(*cell, pane))
        self.page.mouse.up()
        self.settle()

    @property
    def grid(self):
        return "/".join(self.state("race.world.maze.grid"))

    @property
    def moment(self):
        return self.state("race.frame.moment")

    @property
    def caption(self):
        return self.page.locator("#caption").inner_text()

    @property
    def statuses(self):
        return self.page.locator(".pane .status").all_text_contents()

    @property
    def settings(self):
        """As each pane's header shows them."""
        return [" ".join(row.locator("button").all_inner_texts()) for row in self.page.locator(".tweaks").all()]

    @property
    def scores(self):
        """The scoreboard's visible cells, a list a row."""
        rows = self.page.locator("#scoreboard tbody tr").all()
        return [row.locator(":is(th, td):visible").all_inner_texts() for row in rows]
