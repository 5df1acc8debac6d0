"""The Experiments page, used at random."""

import re

import pytest

from browser.wander import Visitor, action, wander

SMALL_MAZES = ("corridor", "dyna", "two-ways", "frozen-lake-4x4", "cliff", "loops", "race:now")
FIGURES = "(plots) => plots.map(({ data }) => JSON.stringify(data?.map(({ x, y, z }) => [x, y, z])))"
# Good values first, then bad ones.
TYPED = {
    "#trials": ([2, 3, 6], [0, 1, 2.5, "", 9000, 10**9]),
    "#episodes": ([5, 20, 40], [0, -3, 10**7, 10**20]),
    "#seed": ([0, 2, 99], [-1, 2**32, 10**30]),
    "#budget": ([500, 20_000], [0, 10**30]),
    "#sizes": (["5", "7, 9", "9 5"], ["", "big", "3", "7, 7", "7.5", "9999"]),
    "#loops": (["0", "0.1; 1", "0.5 0"], ["10, 25", "0,5", "-1", "some"]),
    "#axes input": (["0.1 0.5", "1", "on off"], ["x", "-7", "1 1", " ".join(str(n / 50) for n in range(1, 22))]),
    ".drawer [type=number]": ([0.2, 0.5, 1], [-5, 10**15, ""]),
}


class ExperimentsVisitor(Visitor):
    path = "experiments#survey"
    elsewhere = ("lessons", "othello#lesson", "")
    usual_actions = 12

    def find(self, selector):
        return self.page.locator(selector).locator("visible=true")

    def wait_until_calm(self):
        self.page.wait_for_selector("main[aria-busy=false]")

    def opened(self):
        """Each tab gets a small plan, without waiting for the usual one."""
        self.page.wait_for_selector(".learner-row")
        for kind in ("survey", "paper", "sweep", "compare"):
            self.click(self.find(f"#kinds [value={kind}]"), double=0)
            for selector, text in (("#trials", 2), ("#episodes", 20), ("#sizes", 7), ("#loops", 0)):
                self.type(self.find(selector), text)
        self.choose(self.find("#maze"), ["two-ways"])

    def work(self):
        return {
            "words": self.texts("#answer, #tables, #notes, #rerun, .learner-row > .hint"),
            "fields": self.find(":is(.toolbar, .learner-row header, [data-field]) :is(input, select)").evaluate_all(
                "(fields) => fields.map(({ value }) => value)"
            ),
        }

    def shown(self):
        return {
            **self.work(),
            "all": self.texts("#experiment"),
            "figures": self.find(".plot").evaluate_all(FIGURES),
            "controls": self.controls(),
        }

    def check(self):
        """The command under the results is the one that the controls spell."""
        command = self.page.locator("#command").inner_text()
        if not re.match(r"fabl (compare|sweep|survey|paper)", command):
            return
        assert command.split()[1] == self.find("#kinds [aria-pressed=true]").get_attribute("value")
        if self.find("#maze").count() and not (maze := self.find("#maze").input_value()).startswith("race:"):
            assert command.split()[2] == maze
        for name in ("trials", "episodes", "seed"):
            if found := re.search(rf"--{name} (\d+)", command):
                assert found[1] == self.find(f"#{name}").input_value()
        if algos := re.findall(r"--algo ([\w-]+)", command):
            assert algos == [menu.input_value() for menu in self.find(".learner-row header select").all()]

    @action(4)
    def switch_tab(self):
        self.click(self.any_of(self.page.locator("#kinds button")))

    @action(3, undoable=True)
    def pick_a_maze(self):
        self.choose(self.find("#maze"), SMALL_MAZES)

    @action(9, undoable=True)
    def type_a_value(self):
        selector = self.chance.choice([selector for selector in TYPED if self.find(selector).count()])
        values = TYPED[selector][self.chance.random() < 0.3]
        self.type(self.any_of(self.page.locator(selector)), self.chance.choice(values))

    @action(5, undoable=True)
    def choose_in_the_set_up(self):
        self.choose(self.any_of(self.page.locator("#setup select")))

    @action(4, undoable=True)
    def add_remove_or_reset_a_learner(self):
        self.click(self.any_of(self.page.locator("#add-learner, [data-does=remove], .drawer > button")))

    @action(2, undoable=True)
    def flip_a_switch(self):
        self.click(self.any_of(self.page.locator(".drawer [type=checkbox]")))

    @action(3)
    def open_or_close_a_drawer(self):
        self.click(self.any_of(self.page.locator("[data-does=open]")))

    @action(2)
    def change_the_view(self):
        self.choose(self.any_of(self.page.locator("#options select, #trial")))

    @action(2)
    def start_and_cancel(self):
        self.type(self.find("#seed"), self.chance.randrange(100), "Enter")
        self.keys("Escape")
        self.settle()
        if self.page.get_by_text("Cancelled.").count():  # then nobody is waiting to hear of a refusal
            self.refused.clear()

    @action(3, lambda visitor: visitor.find("#again").count())
    def run_again(self):
        self.click(self.find("#again"))

    @action(1, offline=False)
    def export(self):
        if self.click(self.button("Export")):
            with self.page.expect_download():
                self.click(self.button("Experiment as JSON"), double=0)
            self.keys("Escape")


@pytest.mark.server_only
def test_nothing_is_lost_or_false(page, server, console_errors):
    wander(ExperimentsVisitor, page, server, console_errors)
