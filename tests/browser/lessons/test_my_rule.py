"""A student writes a rule in the page, and a reader opens a link that carries one."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from browser.driver import RacePage, choose_file, violations_in_both_themes
from fabl.lab.links import encode_link
from fabl.lab.saved import SavedRun
from own_files import EXAMPLES

HEAD = "def step(Q, s, a, r, s2, alpha, gamma):\n    "
RIGHT = HEAD + "Q[s, a] += alpha * (r + gamma * max(Q[s2]) - Q[s, a])"
NO_GAMMA = RIGHT.replace("gamma * ", "")
TALKATIVE = RIGHT + "; print(500 * 'x')"
ENDLESS = HEAD + "while True: pass"
OVERFLOW = "(({ scrollWidth, scrollHeight }) => [scrollWidth - innerWidth, scrollHeight - innerHeight])"
STORE_FREE_WORK = "async (text) => (await import('./static/js/shared/rule-store.js')).storeRule('free', { text })"


class RulePage(RacePage):
    def __init__(self, page, url):
        super().__init__(page, url)
        self.report, self.origin = page.locator("#rule-report"), page.locator("#rule-origin")

    def select_code(self):
        self.page.locator(".cm-content").click()
        self.page.keyboard.press("Control+a")

    def write(self, code):
        self.select_code()
        self.page.keyboard.insert_text(code)

    def expect_code(self, code):
        expect(self.page.locator(".cm-line")).to_have_text(code.split("\n"))

    def downloaded(self):
        with self.page.expect_download() as saving:
            self.page.locator("#rule-download").click()
        return saving.value.suggested_filename, Path(saving.value.path()).read_text()


def link_with(code, controls="all"):
    panes = [{"learner": name, "settings": {"alpha": 0.5, "gamma": 0.9}} for name in ("q-learning", "my-rule")]
    recipe = {"maze": {"grid": ["S..G"]}, "panes": panes, "code": code}
    return "#" + encode_link(SavedRun.model_validate({"recipe": recipe, "moment": [60, 60], "controls": controls}))


def test_a_wrong_rule_is_explained_mended_raced_and_kept(page, site):
    page.goto(site.address("lessons"))
    card = page.locator("[data-exercise=q-learning]")
    expect(card.get_by_text("Passed")).to_be_hidden()
    race = RulePage(page, card.get_by_role("link").evaluate("link => link.href"))
    expect(page.locator("#rule-asks")).to_contain_text("r + γ × the best value of s2")
    own_maze = race.grid

    race.write(NO_GAMMA)
    race.press("Check")
    expect(race.report.locator(".lead")).to_contain_text("without γ")
    ours, yours = (race.report.locator(part).inner_text() for part in (".right", ".wrong"))
    assert ours != yours
    expect(page.locator(".failing")).to_contain_text("Q[s, a] +=")
    race.press("Show this moment")
    expect(page.locator("#inspector .update").last).to_contain_text(f"= {yours}", use_inner_text=True)
    assert race.state("race.driver") == 0
    assert page.evaluate(f"{OVERFLOW}(document.documentElement)") == [0, 0]
    assert violations_in_both_themes(page, "#rule") == []

    # The page's keys would play, reset and draw.
    race.select_code()
    page.keyboard.type(RIGHT.replace("\n    ", "\n"))
    race.expect_code(RIGHT)
    expect(race.report).to_contain_text("Old: the code has changed")
    expect(page.locator(".failing")).to_have_count(0)
    race.press("Check")
    expect(race.report).to_contain_text("Passed as Q-learning")
    page.locator(".cm-content").press("Control+Enter")
    race.wait_until(lambda: "Fewest steps to a route: Q-learning and My own rule" in race.caption)
    assert (race.grid, race.state("race.driver")) == (own_maze, "own")
    assert race.downloaded() == ("q_learning.py", RIGHT)

    page.get_by_label("Check it as").select_option("td-prediction")
    race.write(EXAMPLES["my_td_prediction.py"])
    race.press("Check")
    expect(race.report).to_contain_text("Passed as TD prediction")
    race.press("Run")
    race.wait_until(lambda: race.state("race.frame.panes[1].error"))

    race.write(TALKATIVE)
    race.press("Run")
    expect(page.locator(".pane .notes").last).to_contain_text("It printed: xxx")
    assert page.locator(".pane").last.evaluate("(pane) => pane.scrollWidth <= pane.clientWidth")

    race.write(RIGHT.replace(":", "\xa0"))
    race.press("Run")
    expect(race.report).to_contain_text("Line 1: SyntaxError")
    expect(race.report).not_to_contain_text("It printed")
    expect(page.locator(".cm-specialChar")).to_have_count(1)
    expect(page.locator("#rule-status")).to_contain_text("The race still has other code.")
    assert race.state("race.opening.code") == TALKATIVE
    choose_file(page, "Open…", ("endless.py", ENDLESS.encode()))
    race.expect_code(ENDLESS)
    race.press("Run")
    expect(race.report).to_contain_text("Stopped at step 1")
    expect(page.locator(".failing")).to_contain_text("while True")
    race.press("Start again")
    race.press("Undo")
    race.expect_code(ENDLESS)
    page.reload()
    race.expect_code(ENDLESS)
    page.go_back()
    expect(card.get_by_text("Passed")).to_be_visible()


@pytest.mark.server_only
def test_code_in_a_link_waits_for_run_and_leaves_the_readers_own(page, serve_with_engine):
    race = RulePage(page, serve_with_engine.url)
    page.locator(".learner").last.select_option(label="My own rule")
    race.write(NO_GAMMA)
    page.get_by_label("Check it as").select_option("fabl")
    page.goto(serve_with_engine.url + link_with(RIGHT))
    expect(page.get_by_label("Check it as")).to_have_value("q-learning")
    expect(race.origin).to_contain_text("This code came with the link, and has not been run.")
    race.expect_code(RIGHT)
    race.reload()
    assert race.moment == [60, 60]
    assert race.statuses[1] == "its code is not running"
    assert race.scores[1] == ["My own rule", "–", "–", "–"]
    assert page.evaluate("sessionStorage['fabl-allowed-rules']") is None
    race.press("Step")

    race.press("Run")
    race.wait_until(lambda: race.statuses[0] == race.statuses[1])
    assert (race.moment, race.state("state.playing")) == ([61, 61], False)
    assert race.scores[0][1:] == race.scores[1][1:]
    race.press("Check")
    expect(race.report).to_contain_text("Passed as Q-learning")
    race.keys("m")
    expect(page.locator("#notices")).to_contain_text("A lesson cannot have “My own rule” in it.")
    race.press("Share")
    expect(page.get_by_text("It holds the code that is in the race.")).to_be_visible()
    race.keys("Escape")
    page.get_by_label("Which code to show").select_option(label="My own rule")
    race.expect_code(NO_GAMMA)

    other_tab = page.context.new_page()
    other_tab.goto(serve_with_engine.address("lessons"))
    other_tab.evaluate(STORE_FREE_WORK, ENDLESS)
    other_tab.close()
    race.expect_code(ENDLESS)
    expect(page.locator("#notices")).to_contain_text("Your code was changed in another tab.")
    race.press("Bring it back")
    race.expect_code(NO_GAMMA)
    page.locator(".learner").last.select_option("sarsa")
    expect(page.locator("#rule")).to_be_hidden()
    assert race.state("race.opening.code") is None


@pytest.mark.server_only
def test_a_server_with_no_engine_shows_a_links_code_and_offers_no_editor(page, server):
    race = RulePage(page, server.url + link_with(RIGHT, "playback"))
    expect(race.origin).to_contain_text("It cannot run here")
    assert page.locator("#rule-plain").text_content() == RIGHT
    assert page.locator("#rule button:visible").all_inner_texts() == ["Download", ""]
    assert race.downloaded() == ("my_rule.py", RIGHT)
    assert page.locator("option[value=my-rule]").count() == 1
    leading = {"kind": "drive", "driver": 1, "at": [0, 0]}
    race.open("S.G", ["q-learning", "my-rule"], moment=[5, 5], code=RIGHT, changes=[leading])
    assert "The other panes follow its walk" in race.caption
    page.goto(server.address("lessons"))
    expect(page.locator("#exercises")).to_contain_text("this lab has not been set up for that")
    assert page.locator("#exercises a").count() == 0
