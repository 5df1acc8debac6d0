"""The Race page and its lessons, used at random."""

import pytest

from browser.driver import CELL_POINT, SETTLED
from browser.wander import Visitor, action, wander

IN_PAGE = """async () => {
  const { state, bundledMazes } = await import("./static/js/pages/race/state.js");
  const { storedEntries } = await import("./static/js/maze/library/store.js");
  const { race } = state;
  const world = ({ grid, thin, rewards, rules }) => JSON.stringify([grid, thin, rewards, rules]);
  return %s;
}"""
RACE = """{
  maze: world(race.world.maze), panes: race.panes.map(({ learner, settings }) => [learner, settings]),
  driver: race.driver, seed: race.opening.seed, moment: race.frame.moment, furthest: race.frame.furthest,
  values: race.planes.map(({ heat, arrows }) => `${heat} ${arrows}`),
}"""
LISTED = """Object.fromEntries([...Object.entries(bundledMazes), ...storedEntries().map(({ id, maze }) => [id, maze])]
  .map(([id, maze]) => [id, world(maze)]))"""
SAVED = "storedEntries().filter(({ draft }) => !draft).map(({ maze }) => [maze.name, world(maze)])"
NAMES = ["A", "B", "Week 1", "Loops", " ", "<b>é</b>"]


def editing(visitor):
    return visitor.page.locator("#maze-tools").is_visible()


def racing(visitor):
    return not editing(visitor)


class RaceWatcher(Visitor):
    """What the Race page's own run and a lesson have in common."""

    elsewhere = ("lessons", "othello#lesson")

    def read(self, expression):
        return self.page.evaluate(IN_PAGE % expression)

    def find(self, selector):
        return self.page.locator(selector).locator("visible=true")

    def wait_until_calm(self):
        self.page.wait_for_selector(".pane", state="attached")
        self.page.evaluate(SETTLED)
        # The page comes back paused, so a race that plays is paused before it is compared.
        if self.read("state.playing"):
            self.keys("b")
            self.page.evaluate(SETTLED)
        assert not self.read("state.playing"), "The race cannot be paused."
        # Before the server goes down, as this loads a script.
        self.point()

    def point(self):
        rows, cols = self.read("[race.world.maze.grid.length, race.world.maze.grid[0].length]")
        pane = self.find(".pane").first.evaluate("(pane) => [...pane.parentNode.children].indexOf(pane)")
        found = self.page.evaluate(CELL_POINT, [pane, rows * self.chance.random(), cols * self.chance.random()])
        return found["x"], found["y"]

    def work(self):
        return self.read(RACE)

    def shown(self):
        view = self.read("[state.view, state.why, state.camera, state.caption]")
        words = self.page.locator("#caption, .pane .status, #scoreboard, #maze :checked").all_text_contents()
        return {**self.work(), "view": view, "editor": self.texts(".editor-card .tile:has(:checked)"), "words": words}

    @action(3)
    def click_a_cell(self):
        self.page.mouse.click(*self.point(), click_count=self.chance.choice([1, 1, 2]))

    @action(1)
    def ask_why(self):
        self.click(self.any_of(self.page.locator("#inspector .values button")))


class RaceVisitor(RaceWatcher):
    usual_actions = 30

    def saved(self):
        return dict(self.read(SAVED))

    def kept_offline(self):
        latest = "(await import('./static/js/maze/library/store.js')).storedMaze()"
        return {"drawing": self.read(f"world({latest} ?? bundledMazes.loops)"), "saved": self.saved()}

    def check(self):
        """The controls say what is on show."""
        chosen, race = self.page.input_value("#maze"), self.work()
        assert not chosen or self.read(LISTED)[chosen] == race["maze"], "The menu names another maze."
        assert self.page.input_value("#seed") == str(race["seed"])
        menus = self.page.locator(".pane .learner").evaluate_all("(menus) => menus.map(({ value }) => value)")
        assert menus == [learner for learner, _ in race["panes"]]
        names = [name for name, _ in self.read(SAVED)]
        assert len(names) == len(set(names)), "Two saved mazes have one name."

    def panel(self, name):
        if not editing(self):
            self.click(self.page.locator("#edit"), double=0)
        self.click(self.page.get_by_role("radio", name=name, exact=True), double=0)

    @action(8, undoable=True)
    def draw(self):
        self.page.mouse.move(*self.point())
        self.page.mouse.down()
        for _ in range(self.chance.randint(1, 2)):
            self.page.mouse.move(*self.point(), steps=2)
        if self.chance.random() < 0.1:
            self.keys("Escape")
        self.page.mouse.up()

    @action(2)
    def open_or_shut_the_editor(self):
        self.click(self.page.locator("#edit"))

    @action(2, when=editing)
    def pick_a_tool(self):
        self.click(self.any_of(self.page.locator("#tools .tile")))

    @action(6)
    def go_on(self):
        self.click(self.page.locator(self.chance.choice(["#step", "#finish", "#finish"])))

    @action(2, offline=False)
    def play(self):
        self.click(self.page.locator("#play"))

    @action(5)
    def rewind(self):
        if self.chance.random() < 0.5:
            return self.keys(self.chance.choice([",", "[", "]", "PageUp"]))
        if box := self.page.locator("#timeline").bounding_box():
            self.page.mouse.click(box["x"] + box["width"] * self.chance.random(), box["y"] + box["height"] / 2)
        return None

    @action(2, undoable=True)
    def reset(self):
        self.click(self.page.locator("#reset"))

    @action(3, undoable=True)
    def switch_maze(self):
        self.choose(self.page.locator("#maze"))

    @action(2, undoable=True, when=racing)
    def switch_learner(self):
        self.choose(self.any_of(self.page.locator(".pane .learner")))

    @action(2, undoable=True)
    def add_or_remove_a_pane(self):
        self.click(self.any_of(self.page.locator("#add-pane, [data-role=remove]")))

    @action(1.5, undoable=True)
    def type_a_seed(self):
        self.type(self.page.locator("#seed"), self.chance.choice([2, 3, 4, -1, "", 2**40]))

    @action(2, undoable=True, when=racing)
    def change_a_setting(self):
        self.click(self.any_of(self.page.locator("[data-role=settings]")), double=0)
        self.settle()
        if self.chance.random() < 0.3:
            self.click(self.any_of(self.page.locator("#settings footer button")))
        else:
            self.type(self.any_of(self.page.locator("#settings [type=number]")), self.chance.choice([0.3, 0.9, 7, ""]))
        self.keys("Escape")

    @action(2.5)
    def pick_a_layer_or_a_driver(self):
        if self.click(self.page.locator(self.chance.choice(["#layers-button", "#drive-button"])), double=0):
            self.click(self.any_of(self.page.locator("[popover].open label")), double=0)
            self.keys("Escape")

    @action(3, when=lambda visitor: visitor.page.locator("#drive-pad").is_visible())
    def drive(self):
        self.keys(*self.chance.choices(["ArrowRight", "ArrowDown", "ArrowLeft"], k=3))
        self.click(self.any_of(self.page.locator("#drive-pad button")))

    @action(1)
    def take_a_remedy(self):
        self.click(self.any_of(self.page.locator(".pane .diagnosis")))
        self.settle()
        self.click(self.any_of(self.page.locator("#caption-actions button")))

    @action(4)
    def save(self):
        self.panel("Maze")
        self.type(self.page.locator("#naming input"), self.chance.choice(NAMES), "Enter")

    @action(2)
    def replace(self):
        self.panel("Maze")
        self.type(self.page.locator("#naming input"), name := self.chance.choice(NAMES), "Tab")
        self.click(self.page.locator("#replace"))
        return [name]

    @action(2, undoable=True)
    def resize_or_clear(self):
        self.panel("Maze")
        self.type(self.any_of(self.page.locator("#sizing input")), self.chance.choice([1, 4, 7, 0, 999]), "Tab")
        self.click(self.any_of(self.page.locator("#sizing button, #clear-maze, #new-maze")))

    @action(2)
    def change_the_world(self):
        self.panel("World")
        self.type(self.any_of(self.page.locator("#world [type=number]")), self.chance.choice([-1, 0, 5, 10**9]), "End")
        self.draw()

    @action(1, offline=False)
    def generate(self):
        self.panel("Generate")
        self.page.wait_for_selector("#generating option", state="attached")
        self.click(self.page.locator("#next-seed"))
        self.page.wait_for_selector("#generating[aria-busy=false]")

    @action(2.5)
    def use_the_library(self):
        self.panel("Maze")
        self.click(self.page.locator("#library-button"))
        card = self.any_of(self.page.locator("#library li:has(.square)"))
        if self.chance.random() < 0.4 and card.count():
            name = card.locator("b").text_content()
            self.click(card.locator(".square"))
            self.keys("Escape")
            return [name]
        self.click(self.any_of(self.page.locator("#library .open")))
        return None

    @action(1.5)
    def share(self):
        self.click(self.page.locator("#share"))
        self.type(self.page.locator("#share-caption"), self.chance.choice(["", "Why?"]))
        self.choose(self.page.locator("#share-controls"))
        self.keys("Escape")


class LessonVisitor(RaceWatcher):
    path = "lessons"
    elsewhere = ("othello#lesson",)
    usual_actions = 14

    def wait_until_calm(self):
        if self.page.url.endswith("lessons"):
            self.click(self.any_of(self.page.locator("a[href*='#lesson=']")), double=0)
        self.page.wait_for_selector("#lesson[aria-busy=false]")
        self.page.evaluate(SETTLED)
        # A reload goes to the end of a step that is still playing.
        self.click(self.page.locator("#lesson-skip"), double=0)
        self.page.wait_for_selector("#lesson[aria-busy=false]")
        super().wait_until_calm()

    def shown(self):
        return {**self.work(), "lesson": self.texts("#lesson"), "controls": self.controls("#lesson")}

    @action(8, offline=False)
    def go_on(self):
        if self.chance.random() < 0.5:
            self.click(self.page.locator("#lesson-press"))
        else:
            self.keys(self.chance.choice([" ", "ArrowRight", "PageDown"]))
        self.page.wait_for_timeout(100)

    @action(3)
    def go_back(self):
        self.click(self.page.locator("#lesson-back"))

    @action(4)
    def predict(self):
        self.click(self.any_of(self.page.locator("#lesson-choices label:has(:enabled)")))

    @action(2)
    def press_keys_that_a_lesson_has_no_use_for(self):
        before = self.work()
        self.keys(*self.chance.choices(["r", "d", ".", "e", "ControlOrMeta+z"], k=2))
        self.settle()
        assert self.line.down or self.work() == before


@pytest.mark.server_only
def test_the_race_page_loses_nothing_whatever_is_done(page, server, console_errors):
    wander(RaceVisitor, page, server, console_errors)


@pytest.mark.server_only
def test_a_lesson_keeps_its_place_whatever_is_done(page, server, console_errors):
    wander(LessonVisitor, page, server, console_errors)
