"""What the pages show and keep while the lab has not yet answered."""

import pytest
from playwright.sync_api import expect

from browser.driver import SETTLED, RacePage
from fabl.lab.links import encode_link
from fabl.lab.saved import SavedRun
from fabl.maze.bundled import bundled_mazes
from sessions import recipe_of

# Holds back each request and command of a page, until `release()`. A ping passes, so the socket stays.
HOLD = """{
  const released = new Promise((release) => Object.assign(window, { release }));
  const [ask, send, post] = [fetch, WebSocket.prototype.send, Worker.prototype.postMessage];
  window.fetch = (...request) => released.then(() => ask(...request));
  WebSocket.prototype.send = function (text) {
    (text === "ping" ? Promise.resolve() : released).then(() => send.call(this, text));
  };
  Worker.prototype.postMessage = function (message) {
    released.then(() => post.call(this, message));
  };
}"""
# Where each pane's canvas lies, if all of them show a goal.
BOXES = """(goal) => {
  const canvases = [...document.querySelectorAll(".pane canvas")];
  const hasGoal = (canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return data.some((_, at) => at % 4 === 0 && goal.every((value, channel) => data[at + channel] === value));
  };
  const boxes = canvases.map((canvas) => canvas.getBoundingClientRect().toJSON());
  return boxes.length && canvases.every(hasGoal) && boxes;
}"""


class WaitingRace(RacePage):
    def __init__(self, page, url):
        self.page = page
        page.add_init_script(HOLD)
        page.goto(url)

    @property
    def outline(self):
        return self.state("state.outline && state.outline.world.maze.grid")

    def boxes(self):
        goal = self.theme_colour("goal")
        self.wait_until(lambda: self.page.evaluate(BOXES, goal))
        return self.page.evaluate(BOXES, goal)

    def release(self):
        self.page.evaluate("release()")
        self.page.evaluate(SETTLED)


@pytest.mark.parametrize("width", [1280, 390])
def test_the_panes_stand_in_their_places_before_the_first_frame_and_an_early_play_is_kept(new_page, server, width):
    race = WaitingRace(new_page(viewport={"width": width, "height": 720}), server.url)
    boxes = race.boxes()
    assert race.page.locator(".pane .title").all_text_contents() == ["Q-learning", "Monte Carlo", "FABL"]
    race.page.get_by_role("button", name="Play the race").click()
    expect(race.page.locator("#play")).to_have_text("Pause")
    assert race.state("race") is None
    race.release()
    race.wait_until(lambda: race.moment[0] > 0)
    assert race.boxes() == boxes


def test_the_tabs_own_maze_gives_way_to_a_lessons_and_is_not_lost(race, server):
    race.open("S..../....G", ["sarsa"])
    race.keys("e")
    race.drag((0, 2), (0, 3))
    own = race.grid, race.moment
    race = WaitingRace(race.page, server.url)
    race.boxes()
    assert "/".join(race.outline) == own[0]

    race.page.evaluate("location.hash = 'lesson=cliff'")
    expect(race.page.locator("#lesson-title")).to_have_text("The cliff")
    boxes = race.boxes()
    assert tuple(race.outline) == bundled_mazes()["cliff"].grid
    race.release()
    assert race.boxes() == boxes
    race.page.go_back()
    expect(race.page.locator("#lesson")).to_be_hidden()
    race.settle()
    assert (race.grid, race.moment) == own


@pytest.mark.parametrize(("controls", "plays"), [("playback", True), ("none", False)])
def test_a_link_shows_no_other_maze_and_plays_if_it_was_asked_to_and_can_be_paused(page, server, controls, plays):
    link = encode_link(SavedRun(recipe=recipe_of("S...G"), controls=controls))
    race = WaitingRace(page, f"{server.url}#{link}")
    page.locator("#play").click()
    expect(page.locator("#play")).to_have_text("Pause")
    expect(page.locator(".pane")).to_have_count(0)
    race.release()
    assert (race.grid, race.state("state.playing || race.frame.time > 0")) == ("S...G", plays)


def test_an_experiment_shows_its_maze_until_it_has_figures(page, server):
    page.add_init_script(HOLD)
    page.goto(server.address("experiments"))
    expect(page.locator("#answer")).to_have_text("Starting…")
    expect(page.get_by_role("img", name="The experiment's maze")).to_be_visible()
    page.evaluate("release()")
    expect(page.locator("#no-figures")).to_be_hidden()
