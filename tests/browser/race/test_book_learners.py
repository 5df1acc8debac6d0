"""Predictors, actors and tasks with no end, on the Race page."""

import pytest
from playwright.sync_api import expect

from browser.driver import RacePage
from browser.race.test_standings import bundled, winners


def choose_learner(race, pane, name):
    race.page.get_by_label(f"Learner of pane {pane + 1}").select_option(name)
    race.settle()


@pytest.mark.both_ends
def test_predictors_race_by_their_error_and_the_curve_follows_the_line_up(race):
    page, measure = race.page, race.page.locator("#measure")
    race.open(bundled("random-walk"), ["policy-evaluation", "q-learning"])
    expect(measure).to_have_value("steps")
    race.keys(".")
    assert race.caption.endswith("Policy evaluation only predicts, and does not compete.")

    choose_learner(race, 1, "td-prediction")
    expect(measure).to_have_value("error")
    assert race.statuses[1] == "episode 1 · error 0.236"
    race.play_at_full_speed()
    assert winners(race) == ["Policy evaluation"]
    assert "Lowest error against the exact values: Policy evaluation, with" in race.caption
    race.click(0, 1)
    expect(page.locator("#inspector .given").last).to_have_text("Exact value: 0.167 Policy: → 50% ← 50%")

    choose_learner(race, 1, "actor-critic")
    expect(measure).to_have_value("steps")
    race.keys(*"EEEEE")
    page.locator("#inspector .card").last.get_by_role("button", name="→").click()
    expect(page.locator("#why-title")).to_contain_text("Actor–critic: why is the preference h for “right”")


def test_a_task_with_no_end_shows_its_reward_and_no_route_or_success(race):
    race.open("S.G", ["q-learning"])
    race.page.get_by_role("combobox", name="Maze").select_option(label="Gridworld 5 × 5")
    race.settle()
    expect(race.page.locator("#measure")).to_have_value("total")
    race.keys("E", "E")
    headings = race.page.locator("#scoreboard thead th").all_inner_texts()
    assert [heading.split()[0] for heading in headings] == ["Learner", "Return", "Reward"]
    total = race.state("race.curves[0].at(-1).total[1]")
    assert race.scores[0][2] == f"{total:,}"
    race.keys(*"." * 20)
    earned = race.scores[0][2]
    race.choose("Drive", "By hand")
    assert race.scores[0][2] == earned != f"{total:,}"


def test_a_race_of_planners_counts_sweeps_and_has_no_arrows_to_judge_at_first(race):
    page = race.page
    race.open("S..G", ["value-iteration", "policy-iteration"], view={"truth": True, "clock": "episodes"})
    expect(page.locator(".verdict").first).to_contain_text("No arrows to judge")
    expect(page.locator("#scoreboard thead th").nth(1)).to_contain_text("Sweeps")
    expect(page.locator("#clock :checked")).to_have_text("sweeps")
    choose_learner(race, 1, "sarsa")
    expect(page.locator("#scoreboard thead th").nth(1)).to_contain_text("Episodes")
    expect(page.locator("#clock :checked")).to_have_text("episodes or sweeps")


def test_the_caption_says_who_is_judged_by_chances(race):
    race.open(bundled("gridworld-5x5"), ["actor-critic", "reinforce"], moment=[4000] * 2)
    assert race.caption.startswith("Highest return with their chances: Actor–critic")
    assert "optimal" not in str(race.scores)
    race.open(bundled("gridworld-5x5"), ["value-iteration", "reinforce"], moment=[4000] * 2)
    assert race.caption.endswith("That is the best possible. REINFORCE is judged by its chances.")


def test_a_phone_shows_the_card_that_a_lesson_quotes_and_names_an_enlarged_pane(new_page, server):
    page = new_page(viewport={"width": 390, "height": 720}, has_touch=True, is_mobile=True)
    race = RacePage(page, server.url)
    race.open(bundled("random-walk"))
    race.enlarge(1)
    assert page.locator(".enlarged .learner").bounding_box()["width"] > 80

    page.goto(server.address("lessons"))
    page.goto(server.url + "#lesson=values")
    page.wait_for_selector("#lesson:not([aria-busy=true]) #lesson-place")
    page.evaluate("history.replaceState({ lesson: { index: 4 } }, '')")
    page.reload()
    card = page.locator("#inspector .card").last
    expect(card).to_contain_text("24.4")
    expect(card).to_be_in_viewport(ratio=0.8)
