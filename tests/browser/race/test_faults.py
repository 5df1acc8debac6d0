"""A killed server, a silent link, a hidden tab and a proxy cost the page nothing."""

import pytest
from playwright.sync_api import expect

from browser.driver import RacePage
from servers import KILL, Server

EVERYTHING = "[race.frame.moment, race.curves, race.planes.map(({ heat, arrows }) => [...heat, ...arrows])]"
VALUES = "race.frame.panes.map((pane) => pane.inspection.q)"


def begin(race):
    race.press("Episode")
    race.drag((0, 3), (0, 4))
    race.click(0, 0)


@pytest.mark.server_only
def test_a_race_goes_on_after_the_server_is_killed_and_ends_as_an_unbroken_one(race, new_page, console_errors):
    begin(race)
    race.play_at_full_speed()

    doomed = Server()
    try:
        broken = RacePage(new_page(), doomed.url)
        begin(broken)
        broken.press("Play")
        broken.wait_until(lambda: broken.moment[0] > 1000)
    finally:
        doomed.stop(KILL)
    expect(broken.page.locator("#notices")).to_contain_text("Reconnecting")
    stood_at = broken.moment[0]
    with Server(port=doomed.port):
        broken.wait_until(lambda: broken.moment[0] > stood_at)
        expect(broken.page.locator("#notices")).to_be_empty()
        broken.press("Pause")
        broken.play_at_full_speed()
        assert broken.state(EVERYTHING) == race.state(EVERYTHING)
        assert broken.state(VALUES) == race.state(VALUES)
        broken.page.close()
    assert all("WebSocket connection" in error for error in console_errors)
    console_errors.clear()


@pytest.mark.server_only
def test_a_socket_that_falls_silent_is_replaced_and_its_commands_are_sent_again(page, server):
    sockets, dead, heard = [], [], []

    def relay(socket):
        sockets.append(socket)
        far = socket.connect_to_server()
        socket.on_message(lambda message: socket in dead or far.send(message))
        far.on_message(lambda message: socket in dead or heard.append(message) or socket.send(message))

    page.clock.install()
    page.route_web_socket("**/ws/race", relay)
    race = RacePage(page, server.url)
    race.press("Step")
    race.wait_until(lambda: page.clock.fast_forward(1000) or "pong" in heard)
    dead += sockets
    page.keyboard.press(".")
    race.wait_until(lambda: page.clock.fast_forward(1000) or len(sockets) > len(dead))
    race.settle()
    assert race.moment == [2, 2, 2]


def test_a_hidden_tab_waits(race):
    def set_hidden(hidden):
        race.page.evaluate(
            "(value) => { Object.defineProperty(document, 'hidden', { value, configurable: true });"
            "document.dispatchEvent(new Event('visibilitychange')); }",
            hidden,
        )
        race.settle()

    race.press("Play")
    set_hidden(True)
    moment = race.moment
    set_hidden(True)
    assert race.moment == moment
    set_hidden(False)
    race.wait_until(lambda: race.moment > moment)


@pytest.mark.server_only
def test_every_page_works_under_a_sub_path(page):
    with Server("--workers", 1, "--public-url", "http://127.0.0.1/course/lab") as server:
        asked = []
        page.on("request", lambda request: asked.append(request.url))
        page.on("websocket", lambda socket: asked.append(socket.url))
        race = RacePage(page, f"{server.url}course/lab")
        race.press("Step")
        assert race.moment == [1, 1, 1]
        for link in page.locator("nav[aria-label=Pages] a").all()[1:]:
            link.click()
            page.wait_for_load_state()
        page.close()
    assert [url for url in asked if url.startswith(("http", "ws")) and "/course/lab" not in url] == []
