"""Rewind, the inspector, driving by hand, truth, diagnosis and presenting."""

from playwright.sync_api import expect

import fabl

BOOK = {"alpha": 0.5, "gamma": 0.9}
WORKED = [("q-learning", BOOK), ("monte-carlo", BOOK), ("fabl", {"alpha": 0.5})]
ARROWS = {"U": "ArrowUp", "R": "ArrowRight", "D": "ArrowDown", "L": "ArrowLeft"}


def drive(race, moves):
    race.choose("Drive", "Drive by hand")
    race.keys(*(ARROWS[move] for move in moves))


def test_a_detour_by_hand_teaches_each_learner_its_worked_example(race):
    race.open("S..G", WORKED)
    drive(race, "RRLRR")
    race.click(0, 1)
    assert race.state("race.frame.panes.map((pane) => pane.inspection.q[1].toFixed(4))") == [
        "0.0000",
        "0.5895",
        "0.5000",
    ]
    cards = race.page.locator("#inspector .card")
    expect(cards.nth(1)).to_contain_text("2 visits · final action →")
    assert "".join(cards.nth(1).locator(".formula").last.text_content().split()) == "0.45+0.5[0.729−0.45]=0.5895"


def test_why_lists_the_updates_and_jumps_to_each(race):
    race.open("SG", ["q-learning"])
    for _ in range(3):
        race.press("Episode")
    race.click(0, 0)
    race.press("→ 0.875 why?")
    updates = race.page.locator("#why-list button")
    assert [text.split("=")[-1] for text in updates.all_text_contents()] == ["0.875", "0.75", "0.5"]
    updates.last.click()
    race.settle()
    assert race.moment == [1]


def test_scrubbing_and_stepping_back_show_the_earlier_picture(race):
    race.press("Episode")
    race.keys(".", ".")
    moment, values = race.moment, race.state("race.planes.map(({ heat, arrows }) => [...heat, ...arrows])")
    race.play_at_full_speed()
    race.page.locator("#timeline").fill(str(moment[0] + 1))
    race.settle()
    race.press("Step back")
    assert race.moment == moment
    assert race.state("race.planes.map(({ heat, arrows }) => [...heat, ...arrows])") == values
    expect(race.page.locator("#timeline-label")).to_contain_text("rewound to step")


def test_an_edit_in_the_past_forks_the_run_and_leaves_a_ghost_and_a_mark(race):
    race.play_at_full_speed()
    race.press("Jump to…")
    race.page.get_by_role("button", name="FABL: first route").click()
    race.settle()
    race.drag((0, 3), (0, 4))
    assert race.state("race.earlierCurves.map((bins) => bins.length)") == [1000] * 3
    assert race.state("race.curves.map((bins) => bins.length)") == [1] * 3
    race.press("Jump to…")
    expect(race.page.get_by_role("button", name="The maze was edited")).to_be_visible()


def test_same_experience_keeps_the_panes_together_and_names_who_is_off_policy(race):
    race.open("S.../..../...G", ["q-learning", "sarsa"])
    race.choose("Drive", "Same experience: Q-learning")
    race.play_at_full_speed()
    assert race.moment[0] == race.moment[1]
    assert ["Off-policy" in pane.inner_text() for pane in race.page.locator(".pane").all()] == [False, True]


def test_truth_counts_the_wrong_final_actions_of_a_long_way_round(race):
    race.open("S.G/...", ["fabl"])
    drive(race, "DRRU")
    race.choose("Layers", "Truth")
    expect(race.page.locator(".verdict")).to_contain_text("1 of 4 arrows wrong · 75% of final actions right")


def test_the_diagnosis_explains_an_unfound_goal_and_its_remedy_works(race):
    race.open(f"{'H' * 13}/S{'.' * 11}G/{'H' * 13}", ["q-learning"])
    race.play_at_full_speed()
    assert "Goal reached 0 times" in race.caption
    assert "shortest path 12" in race.page.locator("#scoreboard thead").inner_text()
    race.press("Start with optimistic values")
    race.play_at_full_speed()
    assert race.scores[0][-1] == "12 shortest"


def test_a_looping_policy_is_named_at_once(race):
    race.open("S..G", [("monte-carlo", {"alpha": 1, "gamma": 0.5})])
    drive(race, "RLRRR" + "RRLRLRLRR")
    assert race.statuses == ["episode 2 · no route: the policy loops"]


def test_tiny_values_are_never_printed_as_zero(race):
    maze = fabl.Maze(grid=("S" + "." * 198 + "G",))
    race.open(maze.model_dump(), ["q-learning"], {"cell": 0, "speed": None}, episodes=205)
    race.play_at_full_speed()
    expect(race.page.locator("#inspector .best")).to_contain_text("e−")


def test_a_presenter_gets_large_type_and_a_clickers_keys(race):
    size = "parseFloat(getComputedStyle(document.documentElement).fontSize)"
    usual = race.page.evaluate(size)
    race.press("Present")
    assert race.page.evaluate(size) > 1.15 * usual
    race.keys("PageDown", "PageDown", "PageUp")
    assert race.state("race.frame.panes.map((pane) => pane.episodes)") == [1, 1, 1]
