"""The Othello page, used at random."""

import re

import pytest

from browser.driver import choose_file
from browser.wander import Visitor, action, wander
from fabl.othello.files import to_bytes
from fabl.othello.settings import Settings
from fabl.othello.trainer import Trainer

PARTS = ("watch", "race", "play", "lesson")
CALM = """() => {
  const part = document.querySelector(".part:not([hidden])");
  const working = document.querySelector(".job:not([hidden])");
  const busy = working || part?.matches("[aria-busy=true], :has([aria-busy=true])");
  return part && !busy && !part.querySelector(".figure:not([hidden]):not(:has(.trace))");
}"""
BOARD = """(cells) => cells.map((cell) => {
  const disc = cell.querySelector(".disc");
  return [cell.className, disc.matches(".gone") ? "" : disc.className, cell.textContent].join(" ");
})"""
CURVES = "(figures) => figures.map(({ data }) => JSON.stringify(data?.map(({ y }) => y)))"


def in_part(*parts):
    return lambda visitor: visitor.part in parts


class OthelloVisitor(Visitor):
    path = "othello"
    elsewhere = ("lessons",)
    usual_actions = 22

    @property
    def part(self):
        return self.page.url.partition("#")[2] or "watch"

    def find(self, selector):
        return self.page.locator(selector).locator("visible=true")

    def wait_until_calm(self):
        self.page.wait_for_function(CALM)

    def work(self):
        return {
            "part": self.part,
            "words": self.texts("#caption, #tallies, #score, #agent-about, #reveal, .curves, .pairs"),
            "board": self.find(".felt .cell").evaluate_all(BOARD),
            "curves": self.find(".figure").evaluate_all(CURVES),
            "fields": self.find(
                ":is(#contest-fields, #watch-extras, header, fieldset) :is(input, select)"
            ).evaluate_all("(fields) => fields.map(({ value }) => value)"),
            "settings": self.page.locator("#watch-form :is(input, select)").evaluate_all(
                "(fields) => fields.map(({ value, checked }) => [value, checked])"
            ),
        }

    def shown(self):
        return {**self.work(), "all": self.texts(".part"), "controls": self.controls()}

    def check(self):
        """The controls agree with what is shown beside them."""
        board = {"watch": "#watch-size", "play": "#agent-about"}.get(self.part)
        if board and (cells := self.find(".felt .cell").count()):
            text = self.find(board).evaluate("(part) => part.selectedOptions?.[0].text ?? part.textContent")
            assert cells == int(re.search(r"(\d) × ", text)[1]) ** 2
        if self.part == "race" and self.find(".verdict b").count():
            size, seeds = (self.find(f"[name={name}]").input_value() for name in ("size", "seeds"))
            assert self.find(".seeds").inner_text().startswith(f"{size} × {size} · {seeds} seed")

    @action(5)
    def switch_part(self):
        self.click(self.page.locator(f"#parts [href='#{self.chance.choice(PARTS)}']"))

    @action(6, in_part("watch"))
    def step(self):
        if self.chance.random() < 0.5:
            self.keys(*self.chance.choices(".,e", [3, 1, 1], k=self.chance.randint(1, 6)))
        else:
            self.click(self.any_of(self.page.locator("#step, #back, #finish")))

    @action(3, in_part("watch"), offline=False)
    def play_for_a_moment(self):
        self.page.locator("#speed").fill(str(self.chance.randrange(12)))
        self.click(self.button("Play"))
        self.page.wait_for_timeout(self.chance.randrange(200))
        self.click(self.button("Pause") if self.chance.random() < 0.7 else self.find("#parts [href='#race']"))

    @action(5, in_part("watch"), undoable=True)
    def change_the_run(self):
        match self.chance.randrange(4):
            case 0:
                self.choose(self.any_of(self.page.locator("#watch-size, #watch-method")))
            case 1:
                self.type(self.find("#watch-seed"), self.chance.choice([2, 3, 77, -1, 1.5, "", 10**12]))
            case 2:
                self.click(self.button("Reset"))
            case 3:
                self.click(self.button("Settings"))
                box = self.any_of(self.page.locator("#watch-form [type=number]"))
                self.type(box, self.chance.choice([0, 0.3, 1, 5, -2, 999]), "Enter")
                self.keys("Escape")

    @action(2, in_part("watch"))
    def challenge(self):
        self.click(self.button("Play against it"))

    @action(6, in_part("race"), undoable=True)
    def change_the_contest(self):
        if self.chance.random() < 0.4:
            self.type(self.find("[name=seeds]"), self.chance.choice([1, 2, 7, 0, 2.5, 5000, ""]), "Tab")
        else:
            self.choose(self.any_of(self.page.locator("#contest select")))

    @action(7, in_part("race"))
    def race(self):
        if self.find("[name=size]").input_value() != "4" or self.chance.random() < 0.7:
            self.choose(self.find("[name=moves]"), ["10000"])
            self.type(self.find("[name=seeds]"), self.chance.choice([1, 2]), "Tab")
        slow = int(self.find("[name=moves]").input_value()) * int(self.find("[name=seeds]").input_value()) > 300_000
        self.click(self.button("Start the race"))
        if slow or self.chance.random() < 0.2:
            self.cancel()

    @action(2, in_part("race"), undoable=True)
    def go_back_to_the_old_settings(self):
        self.click(self.find("#old-settings"))

    @action(5, in_part("play"))
    def train(self):
        self.choose(self.find("#training [name=moves]"), ["100", "1000", "10000"])
        self.click(self.any_of(self.page.locator("#train-new, #train-more")))
        if self.chance.random() < 0.2:
            self.cancel()

    @action(3, in_part("play"))
    def change_the_training(self):
        self.choose(self.any_of(self.page.locator("#training select")))

    @action(2, in_part("play"), undoable=True)
    def load_an_agent(self):
        trainer = Trainer(Settings.of(self.chance.choice([4, 6])), 0)
        trainer.run(300)
        whole = to_bytes(trainer.agent)
        content = self.chance.choice([whole, whole, whole[:-9], b"no agent", b""])
        self.note(f"{len(content)} of {len(whole)} bytes")
        choose_file(self.page, "Load…", ("a", content))
        self.page.wait_for_timeout(50)

    @action(10, in_part("play"), undoable=True)
    def move(self):
        self.click(self.any_of(self.page.locator("#play-board .legal")))

    @action(2, in_part("play"))
    def miss_or_ask_for_hints(self):
        if self.chance.random() < 0.5:
            self.click(self.any_of(self.page.locator("#play-board .cell:not(.legal)")))
        else:
            self.keys("h")

    @action(4, in_part("play"))
    def leave_the_game(self):
        match self.chance.randrange(3):
            case 0:
                self.keys(self.chance.choice("nu"))
            case 1:
                self.click(self.any_of(self.page.locator("#new-game, #take-back")))
            case 2:
                self.choose(self.find("#you"))

    @action(4, in_part("lesson"))
    def take_the_lesson(self):
        self.click(self.any_of(self.page.locator("#predictions button, #lesson-again, #lesson-watch")))
        if self.chance.random() < 0.6:
            self.cancel()

    def cancel(self):
        self.page.wait_for_timeout(self.chance.randrange(300))
        self.click_if_still_there(self.find(".job button"))


@pytest.mark.server_only
def test_nothing_is_lost_or_false(page, server, console_errors):
    wander(OthelloVisitor, page, server, console_errors)
