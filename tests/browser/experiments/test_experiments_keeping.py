"""On the Experiments page the controls and the results always belong together, and no result is lost."""

import json

import pytest
from playwright.sync_api import expect

from browser.experiments.test_experiments import STORE, Experiments
from fabl import Maze, load_maze

SMALL = {"kind": "compare", "trials": 2, "seed": 5, "episodes": 30, "budget": 100_000, "average": "median"}
LEARNERS = [{"learner": "fabl", "settings": {"epsilon": 0.3}}, {"learner": "q-learning", "settings": {}}]


@pytest.fixture
def lab(page, server):
    """It opens on a small set-up, as version 1 kept it."""
    page.goto(server.address("lessons"))
    stored = json.dumps({"compare": {**SMALL, "learners": LEARNERS}})
    page.evaluate("(text) => sessionStorage.setItem('fabl-experiments-1', text)", stored)
    return Experiments(page, server.address("experiments"))


def pick_maze(lab, name):
    lab.page.locator("#maze").select_option(name)
    lab.settle()


def everything(lab):
    lab.settle()
    fields = lab.page.locator("main :is(select, input):visible").evaluate_all("(all) => all.map(({ value }) => value)")
    return fields, lab.page.locator("#experiment").inner_text()


def forbid_running(lab):
    lab.page.route("**/api/experiments", lambda route: route.fulfill(status=400, json={"error": "It ran again."}))


def test_a_set_up_that_version_1_kept_opens(lab):
    expect(lab.page.locator("#command")).to_contain_text("--algo fabl:epsilon=0.3 --algo q-learning")
    expect(lab.page.locator("#seed")).to_have_value("5")


def test_back_and_reload_show_the_same_experiment_without_running_it(lab):
    pick_maze(lab, "dyna")
    lab.press("Settings of FABL")
    lab.page.get_by_role("combobox", name="against").select_option("steps")
    before = everything(lab)
    assert "fabl compare dyna" in before[1]
    forbid_running(lab)
    lab.page.get_by_role("link", name="Othello").click()
    lab.page.go_back()
    assert everything(lab) == before
    lab.page.reload()
    assert everything(lab) == before


def test_undo_brings_back_each_result_even_of_the_other_tab_on_that_maze(lab):
    pick_maze(lab, "corridor")
    lab.press("Sweep")
    sweep = everything(lab)
    lab.press("Compare")
    states = [everything(lab)]
    for change in (lambda: pick_maze(lab, "dyna"), lambda: lab.press("Remove FABL"), lambda: lab.type("Seed", 9)):
        change()
        states.append(everything(lab))
    assert len({text for _, text in states}) == 4
    forbid_running(lab)
    lab.page.reload()
    for state in reversed(states[:-1]):
        lab.press("Undo")
        expect(lab.page.locator("#experiment")).to_have_text(state[1], use_inner_text=True)
        assert everything(lab) == state
    lab.press("Sweep")
    assert everything(lab) == sweep


def test_the_races_maze_comes_along_by_a_link_but_not_by_a_reload(lab):
    def arrive_with(name):
        lab.page.evaluate(STORE, Maze(grid=("S..", "..G"), name=name).model_dump(mode="json"))
        lab.page.get_by_role("link", name="Lessons").click()
        lab.page.get_by_role("link", name="Experiments").first.click()
        lab.settle()

    chosen = lab.page.locator("#maze option:checked")
    arrive_with("First")
    expect(chosen).to_have_text("From the race: First")
    lab.page.evaluate(STORE, Maze(grid=("S.G",), name="Second").model_dump(mode="json"))
    lab.page.reload()
    expect(chosen).to_have_text("From an earlier race: First")
    assert lab.row(0)[3] == "3"
    arrive_with("Third")
    expect(chosen).to_have_text("From the race: Third")
    pick_maze(lab, "dyna")
    arrive_with("Fourth")
    expect(chosen).to_have_text(load_maze("dyna").name)


@pytest.mark.server_only
def test_results_are_called_old_until_new_ones_come_and_a_cancel_is_kept(lab):
    lab.page.route("**/api/experiments", lambda route: None)
    lab.type("Seed", 6)
    expect(lab.page.locator("#answer")).to_contain_text("The faded results are old.")
    lab.page.keyboard.press("Escape")
    lab.page.reload()
    expect(lab.page.locator("#answer")).to_have_text("Cancelled.")
    expect(lab.page.locator("#tables table")).to_have_count(0)
    lab.press("Settings of FABL")
    expect(lab.page.get_by_role("checkbox", name="BackTrack").first).not_to_be_checked()
    expect(lab.page.get_by_role("spinbutton", name="Margin")).to_have_count(0)


def test_a_sweep_names_no_value_for_what_it_varies(lab):
    pick_maze(lab, "corridor")
    lab.press("Sweep")
    expect(lab.page.locator(".learner-row > .hint")).to_contain_text("ε varies")
