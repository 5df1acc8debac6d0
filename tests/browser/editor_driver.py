"""Uses the maze editor as a person does: by mouse, finger and keyboard."""

import re
import time

from playwright.sync_api import expect

from browser.driver import RacePage

PHONE = {"viewport": {"width": 390, "height": 844}, "device_scale_factor": 2, "has_touch": True, "is_mobile": True}

HAND_OVER = """([type, files, text]) => {
  const data = new DataTransfer();
  for (const [name, bytes] of files) data.items.add(new File([new Uint8Array(bytes)], name));
  if (text) data.setData("text/plain", text);
  const options = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
  document.body.dispatchEvent(type === "drop" ? new DragEvent(type, options) : new ClipboardEvent(type, options));
}"""


class EditorPage(RacePage):
    def edit(self, grid=None):
        """Opens the editor, on a run with that maze if one is given."""
        if grid:
            self.open(grid, learners=["fabl"])
        if self.page.locator("#edit").get_attribute("aria-pressed") == "false":
            self.press("Edit")
        return self

    def pick(self, name):
        """Chooses a tool or a panel."""
        self.page.get_by_role("radio", name=name, exact=True).check()

    def type_in(self, label, value):
        words = re.compile(rf"\b{label}", re.IGNORECASE)
        self.page.locator("#maze-tools, #toolbox").get_by_label(words).locator("visible=true").fill(str(value))

    def reload(self):
        self.page.reload()
        self.page.wait_for_selector(".pane")
        self.settle()

    def load(self, name):
        self.page.locator("#maze").select_option(label=name)
        self.settle()

    def save_as(self, name):
        self.type_in("Name", name)
        self.keys("Enter")

    def touch(self, *moments, seconds_apart=0.02):
        """Each moment is the (x, y) of every finger. Its time is given, so that a busy machine adds no pause."""
        session = self.page.context.new_cdp_session(self.page)
        began = time.time()
        for number, fingers in enumerate([*moments, []]):
            kind = "touchEnd" if not fingers else "touchMove" if number else "touchStart"
            points = [{"id": finger, "x": x, "y": y} for finger, (x, y) in enumerate(fingers)]
            session.send(
                "Input.dispatchTouchEvent",
                {"type": kind, "touchPoints": points, "timestamp": began + number * seconds_apart},
            )
        self.settle()

    def swipe(self, *cells):
        self.touch(*([self.point(*cell)] for cell in cells))

    def paste(self, text):
        self.page.evaluate(HAND_OVER, ["paste", [], text])

    def drop(self, files):
        self.page.evaluate(HAND_OVER, ["drop", [(name, list(data)) for name, data in files.items()], ""])

    def accept_import(self):
        expect(self.page.locator("#importing")).to_have_attribute("aria-busy", "false")
        self.press("Use this maze")

    def export(self, label):
        with self.page.expect_download() as saving:
            self.press(label)
        return saving.value.suggested_filename, saving.value.path().read_bytes()

    def shelf(self, name):
        """The names in one group of the maze menu."""
        return self.page.locator(f"#maze optgroup[label={name}] option").all_text_contents()

    @property
    def chosen(self):
        return self.page.locator("#maze option:checked").text_content()

    @property
    def maze(self):
        return self.state("race.world.maze")

    @property
    def thin(self):
        return "/".join(self.maze["thin"])

    @property
    def analysis(self):
        return self.page.locator("#analysis")

    @property
    def notices(self):
        return self.page.locator("#notices")
