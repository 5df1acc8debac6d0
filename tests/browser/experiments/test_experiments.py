import csv
import json

import pytest
from PIL import Image
from playwright.sync_api import expect

from browser.driver import violations
from fabl import Maze, load_maze, train

STORE = "async (maze) => (await import('./static/js/maze/library/store.js')).storeCurrent({ maze })"
FITS = "document.documentElement.scrollHeight <= innerHeight && results.scrollHeight <= results.clientHeight"


class Experiments:
    def __init__(self, page, url):
        self.page = page
        page.goto(url)
        self.settle()

    def settle(self):
        self.page.wait_for_selector("main[aria-busy=false]")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, name):
        self.button(name).click()
        self.settle()

    def type(self, label, value):
        """It does not wait for the run."""
        box = self.page.locator("input:visible").and_(self.page.get_by_label(label, exact=True))
        box.fill(str(value))
        box.press("Enter")

    def row(self, number):
        """Each cell's first line."""
        cells = (
            self.page.locator("#tables > table:first-of-type tbody tr").nth(number).locator("th, td").all_inner_texts()
        )
        return [cell.split("\n")[0] for cell in cells]

    def save(self, name, folder):
        if not self.page.locator("#export").is_visible():
            self.button("Export").click()
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=name).first.click()
        path = folder / started.value.suggested_filename
        started.value.save_as(path)
        return path

    def race_after(self, act):
        """The Race page that opens."""
        with self.page.expect_popup() as opened:
            act()
        opened.value.wait_for_selector(".pane")
        return opened.value


@pytest.fixture
def lab(page, server):
    return Experiments(page, server.address("experiments"))


def test_predictors_are_swept_and_compared_by_their_error(lab, forgive_one_refusal):
    lab.page.locator("#maze").select_option("random-walk")
    lab.button("Remove FABL").click()
    lab.page.get_by_label("Learner 1").select_option("td-prediction")
    expect(lab.page.locator("#answer")).to_contain_text("no measure in common")
    forgive_one_refusal()
    lab.button("Remove Monte Carlo").click()
    lab.press("Add a learner")
    expect(lab.page.locator("#answer")).to_contain_text("Lowest error at the end: a tie in every trial")
    lab.press("Sweep")
    lab.page.get_by_label("Learner 1").select_option("td-prediction")
    expect(lab.page.locator("#command")).to_contain_text("--vary alpha")
    expect(lab.page.locator("#score option:enabled")).to_have_text(["Error at the end", "Error while learning"])


def test_it_opens_on_a_result_that_follows_a_setting(lab):
    expect(lab.page.locator("#answer")).to_contain_text("Soonest to a route: FABL")
    expect(lab.page.locator("#charts .plot .scatterlayer")).to_have_count(2)
    expect(lab.page.get_by_role("row", name="Monte Carlo against FABL")).to_contain_text("0 – 1 – 29behind")
    assert lab.page.evaluate(FITS)
    lab.type("Trials", 1)
    expect(lab.page.locator("#answer")).to_contain_text("Too few trials to tell")
    lab.button("Settings of Monte Carlo").click()
    lab.type("Exploration ε", 0.3)
    lab.settle()
    run = train(load_maze("paper-multi"), "monte-carlo", epsilon=0.3)
    assert lab.row(1)[1:4] == [str(run.episodes_to_route), f"{run.steps_to_route:,}", str(run.route[-1])]
    expect(lab.page.locator("#command")).to_contain_text("--algo monte-carlo:epsilon=0.3 --algo fabl --trials 1")
    lab.page.get_by_role("combobox", name="against").select_option("steps")
    expect(lab.page.locator("#charts .xtitle").first).to_have_text("Steps taken")


def test_a_trial_opens_in_the_race_with_the_same_numbers(lab):
    lab.type("Trials", 1)
    lab.type("Seed", 12)
    lab.settle()
    mark = lab.page.locator("#charts .point").first.bounding_box()
    spot = (mark["x"] + mark["width"] / 2, mark["y"] + mark["height"] / 2)
    lab.page.mouse.move(*spot)
    expect(lab.page.locator(".hovertext")).to_contain_text("Q-learning, seed 12")
    clicked = lab.race_after(lambda: lab.page.mouse.click(*spot))
    lab.page.get_by_role("combobox", name="Trial", exact=True).select_option(index=3)
    picked = lab.race_after(lab.button("Open in the race").click)
    for race, (name, episodes, steps, route, *_) in ((clicked, lab.row(0)), (picked, lab.row(2))):
        expect(race.locator(".pane .status")).to_have_text(f"episode 1,000 · route {route}")
        expect(race.locator("#seed")).to_have_value("12")
        assert race.locator("#scoreboard tbody :is(th, td):visible").all_inner_texts()[:3] == [name, episodes, steps]


def test_a_long_job_streams_results_and_can_be_cancelled(lab):
    # At ε 1, each of these trials takes millions of steps.
    lab.button("Settings of Q-learning").click()
    lab.type("Trials", 1500)
    lab.type("Exploration ε", 1)
    expect(lab.page.locator("#results:not(.stale) #command")).to_contain_text("epsilon=1")
    expect(lab.page.locator("#progress-label")).to_contain_text("of 4,500")
    lab.press("Cancel")
    expect(lab.page.locator("#answer")).to_have_text("Cancelled. These are the trials so far.")
    expect(lab.button("Export")).to_be_disabled()
    assert int(lab.row(0)[-1].split()[-1]) < 1500
    lab.type("Seed", 2)
    lab.page.keyboard.press("Escape")
    expect(lab.page.locator("#answer")).to_contain_text("Cancelled.")
    lab.type("Trials", 2)
    lab.settle()
    assert lab.row(1)[-1] == "0 of 2"


@pytest.mark.both_ends
def test_exports_of_the_current_maze(lab, tmp_path, cli):
    name = "=1+1 <img src=x onerror=alert(1)>"
    lab.page.evaluate(STORE, Maze(grid=("S...", ".#..", "...G"), name=name).model_dump(mode="json"))
    lab.type("Trials", 20)
    lab.page.get_by_role("link", name="Lessons").click()
    lab.page.get_by_role("link", name="Experiments").first.click()
    lab.settle()
    expect(lab.page.locator("#maze option:checked")).to_contain_text(name)
    expect(lab.page.locator("#command")).to_have_text("fabl rerun compare.json")

    with lab.save("Trials as CSV", tmp_path).open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert (len(rows), {row["maze"] for row in rows}) == (60, {f"'{name}"})
    saved = lab.save("Experiment as JSON", tmp_path)
    again = cli("rerun", saved, "--json").json
    assert again == json.loads(saved.read_text())
    assert [int(row["steps_to_route"]) for row in rows] == [trial["steps_to_route"] for trial in again["trials"]]
    assert "&lt;img src=x" in lab.save("as SVG", tmp_path).read_text("utf-8").replace("&#60;", "&lt;")
    assert Image.open(lab.save("as PNG", tmp_path)).size == (1920, 1080)

    report = lab.save("Report as HTML", tmp_path)
    lab.page.context.set_offline(True)
    lab.page.goto(report.as_uri())
    expect(lab.page.locator("h1")).to_contain_text(name)
    expect(lab.page.locator(".plot .scatterlayer")).to_have_count(9)
    expect(lab.page.locator(".gtitle").first).to_contain_text(name)
    expect(lab.page.get_by_role("img", name=name)).to_be_visible()


def test_the_best_of_a_sweep_opens_in_the_race(page, server):
    lab = Experiments(page, server.address("experiments#sweep"))
    page.get_by_label("Learner 1").select_option("fabl")
    page.get_by_label("Score").select_option("steps-per-goal")
    lab.type("Values of the first setting", "0.4 0.02")
    page.get_by_label("Also vary").select_option("alpha")
    lab.type("Values of the second setting", "0.25")
    lab.settle()
    expect(page.locator("#answer")).to_contain_text(
        "Best: ε 0.02, α 0.25. Against the current settings, on 20 new seeds: ahead"
    )
    expect(page.locator("#charts .heatmap-label")).to_have_count(2)
    race = lab.race_after(lab.button("Race the chosen point").click)
    race.locator(".pane [data-role=settings]").click()
    expect(race.get_by_label("Exploration ε", exact=True)).to_have_value("0.02")


def test_a_refusal_names_the_limit_and_the_page_goes_on(lab, forgive_one_refusal):
    lab.type("Trials", 9000)
    expect(lab.page.locator("#answer")).to_contain_text("at most 5,000 trials in all, but this has 27,000")
    expect(lab.page.locator("#tables table")).to_have_count(0)
    lab.type("Trials", 2.5)
    expect(lab.page.locator("#notices")).to_contain_text("Trials must be a whole number")
    lab.type("Trials", 2)
    lab.settle()
    assert lab.row(0)[-1] == "0 of 2"
    forgive_one_refusal()


@pytest.mark.parametrize(("scheme", "tabs"), [("light", ("compare", "survey")), ("dark", ("paper", "sweep"))])
def test_each_tab_fits_and_is_accessible(new_page, server, scheme, tabs, tmp_path):
    lab = Experiments(new_page(color_scheme=scheme), server.address(f"experiments#{tabs[0]}"))
    for tab in tabs:
        lab.page.locator(f"#kinds [value={tab}]").click()
        if tab == "survey":
            lab.type("Sizes", "7, 11")
        lab.settle()
        assert lab.page.locator("#tables > table:first-of-type tbody tr").count() == {"paper": 12, "survey": 5}.get(
            tab, 3
        )
        assert lab.page.evaluate(FITS)
        assert violations(lab.page) == []
        if tab == "paper":
            assert lab.page.evaluate("tables.scrollHeight <= tables.clientHeight")
            assert len(lab.save("Family as CSV", tmp_path).read_text("utf-8").splitlines()) == 601
            lab.page.keyboard.press("Escape")
    lab.page.set_viewport_size({"width": 390, "height": 844})
    lab.page.wait_for_function("() => document.documentElement.scrollWidth <= innerWidth")


def test_the_form_tells_twins_apart_by_the_letters_of_the_report(lab):
    lab.page.locator("#setup select:visible").nth(1).select_option("q-learning")
    lab.settle()
    expect(lab.page.locator("#setup").get_by_text("B · α 0.5")).to_be_visible()
    assert [lab.row(number)[0].strip() for number in (0, 1)] == ["Q-learning A", "Q-learning B"]
