"""One winner, and words that fit the world, the moment and the learner."""

from playwright.sync_api import expect

import fabl
from browser.driver import RacePage
from browser.lessons.test_lessons import LessonPage


def bundled(name):
    return fabl.load_maze(name).model_dump()


def winners(race):
    return race.page.locator("#scoreboard tbody tr:has(.best) th").all_inner_texts()


def test_on_ice_the_optimal_policy_wins_and_no_route_is_drawn(race):
    race.open(bundled("frozen-lake-4x4"), ["fabl", "value-iteration"], {"truth": True}, episodes=10_000)
    race.play_at_full_speed()
    assert winners(race) == ["Value iteration"]
    assert race.scores[1][1:3] == ["82%", "0.542 optimal"]
    assert race.caption.endswith("Value iteration, with 0.542. That is the best possible.")
    assert race.page.locator(".diagnosis").all_inner_texts() == ["Not optimal", "Optimal"]
    expect(race.page.locator(".verdict").last).to_contain_text("0 of 11 arrows wrong at γ 0.99")
    assert race.state("race.frame.panes.map(({ route, firsts }) => route ?? firsts.route ?? null)") == [None, None]


def test_the_cliff_has_one_winner_and_one_first_goal(race):
    race.open(bundled("cliff"))
    assert [row[1:] for row in race.scores] == [["–"] * 3] * 3
    race.keys(".")
    assert [row[2] for row in race.scores] == ["−64,972", "−65,375 random", "−65,375 random"]
    assert race.statuses[:2] == ["episode 1 · return −64,972", "episode 1 · return −65,375 at random"]
    race.open(bundled("cliff"), moment=[100] * 3)
    assert "Monte Carlo and FABL, with −65,375, by moving at random." in race.caption
    race.play_at_full_speed()
    assert winners(race) == ["Q-learning"]
    assert "Highest return with no exploring: Q-learning, with −13." in race.caption
    race.press("Jump to…")
    race.page.get_by_role("button", name="The first goal").click()
    race.settle()
    assert race.moment == [544] * 3


def test_an_edited_maze_does_not_repeat_a_note_that_may_be_false(race):
    lake = bundled("frozen-lake-4x4")
    race.open(lake)
    assert "Two moves in three slip" in race.caption
    race.open(lake | {"rules": {"slip": 0.1}})
    assert race.caption.startswith("Press Play.")


def test_optimists_are_not_said_to_have_nothing_to_learn_from(race):
    for settings, said in (({}, True), ({"initial_value": 1}, False)):
        race.open("S.....G", [("q-learning", settings)])
        race.keys(".", ".")
        assert ("nothing to learn from" in race.caption) == said


def test_on_a_phone_a_diagnosis_comes_into_view(new_page, server):
    race = RacePage(new_page(viewport={"width": 390, "height": 720}), server.url)
    race.play_at_full_speed()
    race.page.locator(".diagnosis").last.click()
    expect(race.page.locator("#caption")).to_contain_text("FABL: ")
    expect(race.page.locator("#caption-bar")).to_be_in_viewport(ratio=0.99)


def test_lessons_show_the_column_and_the_winner_that_they_speak_of(new_page, server):
    traces = LessonPage(new_page(), f"{server.url}#lesson=fabl-and-traces")
    expect(traces.page.get_by_role("columnheader", name="Updates")).to_be_visible()
    lake = LessonPage(new_page(), f"{server.url}#lesson=where-fabl-fails")
    lake.go_on()
    (_, q_learning, _), (_, fabl_chance, _) = lake.scores
    assert winners(lake) == ["Q-learning"]
    expect(lake.part("text")).to_contain_text(f"{q_learning} of the time, and FABL's {fabl_chance}.")
