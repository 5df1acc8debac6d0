"""Uses a student's page in a live class, and keeps all that its sockets bring."""

from playwright.sync_api import expect

from browser.driver import RacePage
from fabl.web.wire import HeaderReader

PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True}


class Phone(RacePage):
    def __init__(self, page, url):
        """It does not wait for a race, as a class may have none."""
        self.page, self.frames, self.sent, self._sockets = page, [], [], []
        self.standing, self.note = page.locator("#student-state"), page.locator("#lesson-note")
        page.on("websocket", self._listen)
        page.on("request", lambda request: request.is_navigation_request() and self._sockets.clear())
        page.goto(url)

    def _listen(self, socket):
        reader = HeaderReader()

        def keep(message):
            if isinstance(message, bytes) and (frame := reader.read(message)):
                self.frames.append(frame)

        self._sockets.append(socket)
        if "/rooms/" in socket.url:
            socket.on("framereceived", keep)
            socket.on("framesent", lambda message: self.sent.append(message))

    @property
    def has_race_socket(self):
        return any(socket.url.endswith("/race") and not socket.is_closed() for socket in self._sockets)

    def tap(self, name):
        self.page.get_by_role("button", name=name, exact=True).tap()

    def tap_cell(self, row, col, pane=0):
        self.page.touchscreen.tap(*self.point(row, col, pane))
        self.settle()

    def pick(self, choice):
        self.page.locator("#lesson-choices label", has_text=choice).tap()
        self.settle()

    def vote(self, choice):
        self.pick(choice)
        expect(self.note).to_contain_text("Your answer is counted.")

    def reaches(self, moment):
        self.wait_until(lambda: self.state("race?.frame.moment") == moment)
        self.settle()
