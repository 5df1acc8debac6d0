"""The main job: draw a maze, race the three learners, and read what the page shows."""

import re

import pytest
from playwright.sync_api import expect

import fabl
from browser.driver import RacePage
from sessions import PAPER_THREE

SLOW_DRAWING = """
  window.requestAnimationFrame = (draw) => setTimeout(() => draw(performance.now()), 100);
"""
# Notes each caption as it appears, since some last only a moment.
RECORD_CAPTIONS = """() => {
  const caption = document.querySelector("#caption");
  window.captions = new Set();
  new MutationObserver(() => captions.add(caption.textContent.trim())).observe(caption, { childList: true });
}"""


def maze_on(race):
    return fabl.Maze(grid=tuple(race.grid.split("/")))


def test_the_first_ten_seconds(new_page, server):
    race = RacePage(new_page(reduced_motion="no-preference"), server.url)
    race.page.evaluate(RECORD_CAPTIONS)
    race.press("Play")
    assert [row[0] for row in race.scores] == ["Q-learning", "Monte Carlo", "FABL"]
    expect(race.page.locator("#caption")).to_contain_text("Fewest steps to a route: FABL, with 800.")
    captions = " | ".join(race.page.evaluate("[...captions]"))
    assert re.search("All three walk the same way.*The first goal. Q-learning updates one cell", captions)
    first_goal = race.state("race.frame.panes[2].firsts.route[1]")
    assert first_goal / race.state("state.view.speed") < 10
    assert race.state("race.frame.panes[0].firsts.goal[1]") == first_goal


def test_episode_shows_one_update_against_a_whole_route(race):
    race.press("Episode")
    route = fabl.train(maze_on(race), "fabl", episodes=1).route[0]
    assert (race.statuses[0], race.statuses[2]) == ("episode 1 · no route yet", f"episode 1 · route {route}")
    zero = race.theme_colour("zero")
    race.wait_until(lambda: race.colour(1, 0, pane=0) == zero and race.colour(1, 0, pane=2) != zero)


@pytest.mark.both_ends
def test_a_drawn_maze_is_raced_and_scored_as_the_engine_says(race):
    race.open("S....../......./......./......./......G")
    race.drag((0, 2), (3, 2))
    race.drag((4, 4), (1, 4))
    race.drag((4, 6), (3, 6))
    assert race.grid == "S.#..../..#.#../..#.#../..#.#.G/....#.."
    race.play_at_full_speed()
    for pane, name in enumerate(PAPER_THREE):
        trial = fabl.train(maze_on(race), name)
        _, episodes, steps, route = race.scores[pane]
        assert (episodes, steps) == (f"{trial.episodes_to_route:,}", f"{trial.steps_to_route:,}")
        assert int(route.split()[0]) == trial.route[-1]
        assert race.colour(1, 2, pane) == race.theme_colour("wall")
        # The route is a white band above the numbers, and every route passes this gap.
        assert min(race.colour(4, 2, pane, down=0.33, across=0.05)) > 200
    assert "shortest path 17" in race.page.locator("#scoreboard thead").inner_text()
    assert race.caption.startswith("Finished 1,000 episodes.")


def test_two_browsers_have_races_of_their_own(race, new_page, server):
    other = RacePage(new_page(), server.url)
    race.press("Step")
    race.keys(".", ".")
    other.press("Step")
    assert (race.moment, other.moment) == ([3, 3, 3], [1, 1, 1])


def test_panes_are_added_changed_and_removed_and_a_learner_may_run_twice(race):
    race.press("Add a learner")
    race.page.get_by_label("Learner of pane 4").select_option("q-learning")
    race.settle()
    expect(race.page.get_by_role("button", name="Add a learner")).to_be_disabled()
    race.page.get_by_role("button", name="Settings").nth(3).click()
    race.set_number("Learning rate α", "1")
    race.keys("Escape")
    race.press("Episode")
    assert [row[0] for row in race.scores] == ["Q-learning A", "Monte Carlo", "FABL", "Q-learning B"]
    assert race.state("race.panes.map((pane) => pane.settings.alpha)") == [0.5, 0.1, 0.5, 1]
    moment = race.moment
    race.page.get_by_role("button", name="Remove this pane").first.dblclick()
    race.press("Bring it back")
    assert race.moment == moment
    for _ in range(3):
        race.press("Remove this pane")
    assert race.state("race.panes.map((pane) => pane.settings.alpha)") == [1]


def test_a_pane_keeps_its_colour_while_others_go_or_change_and_in_a_link(race, new_page):
    race.open("S..G", ["sarsa", "dyna-q", "fabl", "fabl"])
    styles = race.state("race.styles")
    race.press("Remove this pane")
    race.page.get_by_role("button", name="Remove this pane").nth(1).click()
    race.reload()
    assert race.state("race.styles") == [styles[1], styles[3]]
    race.page.get_by_label("Learner of pane 1").select_option("fabl")
    race.press("Add a learner")
    race.press("Share")
    race.page.wait_for_selector("#share-dialog[open][aria-busy=false]")
    for shown in (race, RacePage(new_page(), race.page.input_value("#share-link"))):
        assert shown.state("race.styles") == [styles[2], styles[3], styles[0]]


def test_a_setting_out_of_range_is_named_and_changes_nothing(race):
    race.press("Settings")
    race.set_number("Learning rate α", "7")
    expect(race.page.locator("#notices")).to_contain_text("from 0")
    assert race.state("race.panes[0].settings.alpha") == 0.5


def test_the_seed_and_reset_start_again(race):
    race.page.get_by_role("spinbutton", name="Seed").fill("7")
    race.keys("Enter")
    race.press("Episode")
    assert race.moment[0] == fabl.train(maze_on(race), "fabl", episodes=1, seed=7).steps[0]
    race.press("Reset")
    assert race.moment == [0, 0, 0]


def test_no_path_is_said_at_once_and_the_controls_work(race):
    race.open("S#G")
    assert race.caption.startswith("No path.")
    race.press("Step")
    assert race.moment == [1, 1, 1]


def test_each_layer_changes_the_picture(race):
    race.open(fabl.load_maze("loops").model_dump())
    race.press("Episode")
    race.press("Episode")
    race.keys(",")
    pictures = {race.picture(1)}
    labels = ("Q wedges", "Visits", "Trail", "Final actions Pink", "Route A white", "Truth")
    for label in labels:
        race.choose("Layers", re.compile(label.replace(" ", r"\s*")))
        pictures.add(race.picture(1))
    assert len(pictures) == len(labels) + 1


def test_at_pixel_ratio_two_the_canvas_is_sharp_and_clicks_land(new_page, server):
    race = RacePage(new_page(device_scale_factor=2), server.url)
    race.open("S#.../....G")
    canvas = race.page.locator(".pane canvas").first
    assert canvas.evaluate("(c) => c.width") == pytest.approx(2 * canvas.bounding_box()["width"], abs=1)
    assert race.colour(0, 1, down=0.5, across=0.02) == race.theme_colour("wall")
    race.click(1, 4)
    assert race.state("state.view.cell") == 9


def test_a_slow_page_at_top_speed_loses_no_episode(page, server):
    page.add_init_script(SLOW_DRAWING)
    race = RacePage(page, server.url)
    race.open(fabl.load_maze("paper-multi").model_dump(), view={"speed": None}, episodes=10**6)
    page.locator("#play").click()
    race.wait_until(lambda: race.state("race.frame.panes[0].episodes") > 5000)
    race.press("Pause")
    shown = race.moment
    race.press("Step")
    assert race.moment == [steps + 1 for steps in shown]
    in_curves = race.state("race.curves.map((bins) => bins.reduce((sum, bin) => sum + bin.episodes, 0))")
    assert in_curves == race.state("race.frame.panes.map((pane) => pane.episodes)")


def test_backtrack_and_fabl_shortest_race_the_plain_learners(new_page, server):
    race = RacePage(new_page(reduced_motion="no-preference"), server.url)
    maze = fabl.load_maze("paper-multi")
    race.open(maze.model_dump(), ["q-learning", "q-learning", "fabl", "fabl-shortest"])
    race.page.get_by_role("button", name="Settings").nth(1).click()
    race.page.get_by_role("checkbox", name="BackTrack").check()
    race.keys("Escape")
    race.press("Episode")
    race.press("Step")
    assert race.state("race.planes[1].flags.some(Boolean) && race.frame.panes[1].jump.length === 2")
    assert "jumps back to flags do not count as steps" in race.page.locator(".pane").nth(1).inner_text()
    race.play_at_full_speed()
    plain, backtrack, first, shortest = (int(row[2].replace(",", "")) for row in race.scores)
    assert backtrack == fabl.train(maze, "q-learning", backtrack=True).steps_to_route < plain
    assert shortest < first
    assert race.scores[3][-1] == "48 shortest"
    assert " steps" in race.caption


def test_planners_sweep_and_planning_is_counted(race):
    race.open(fabl.load_maze("dyna").model_dump(), ["value-iteration", "policy-iteration", "dyna-q"])
    race.press("Episode")
    assert race.statuses[0].startswith("sweep 1 ")
    race.play_at_full_speed()
    assert [row[-1] for row in race.scores[:2]] == ["14 shortest"] * 2
    expect(race.page.get_by_role("columnheader", name="Updates")).to_be_visible()


def test_twins_show_the_same_settings_so_that_only_a_true_difference_shows(race):
    race.open("S..G", [("sarsa", {}), ("sarsa", {"alpha": 0.1}), ("sarsa", {"initial_value": 1}), "fabl"])
    assert race.page.locator(".pane .twin").all_text_contents() == ["A", "B", "C", ""]
    assert race.settings == [
        "α 0.1 γ 0.95 ε 0.1 starting value 0",
        "α 0.1 γ 0.95 ε 0.1 starting value 0",
        "α 0.1 γ 0.95 ε 0.1 starting value 1",
        "α 0.5 ε 0.1",
    ]
