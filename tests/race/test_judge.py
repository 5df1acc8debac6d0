import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fabl
from exact import Exact
from fabl.lab.commands import SetView
from fabl.lab.views import frames
from fabl.maze.table import table_of
from fabl.race.judge import Judge
from fabl.race.numbers import formatter_for, percent
from fabl.race.race import Race
from fabl.race.recipe import Recipe
from maze.mazes import maze_of
from race.test_rewind import DEEDS, KINDS, MAZE, live_out
from sessions import Remote, recipe_of


def standings(remote):
    return remote.frame["race"]["standings"]


@pytest.mark.parametrize(
    ("maze", "gamma", "best"),
    [
        (fabl.load_maze("frozen-lake-8x8"), 0.99, 0.41464),
        (fabl.load_maze("cliff"), 1, -13),
        (maze_of("S..G", rules={"step_reward": -1}), 1, -1),
        (maze_of("S..G", rewards=((1, -2),)), 0.95, -2 + 0.95**2),
        # Stepping on and off the prize pays 5, then -1, for ever.
        (maze_of("S..G", rules={"step_reward": -1}, rewards=((1, 5),)), 0.99, (5 - 0.99) / (1 - 0.99**2)),
        (maze_of("S" + "." * 10 + "G", rules={"step_reward": -0.1}), 1, 0),
    ],
)
def test_the_discount_and_the_best_return(maze, gamma, best):
    judge = Judge(maze, table_of(maze))
    assert (judge.gamma, judge.best) == (gamma, pytest.approx(best, rel=1e-5, abs=0))


def test_figures_that_differ_never_look_alike():
    write = formatter_for([0.54203, 0.54199, None])
    assert [write(value) for value in (0.54203, 0.54199)] == ["0.54203", "0.54199"]
    assert list(map(formatter_for([]), (-65375.2, 3.14e-9, -13, float("-inf")))) == ["−65,375", "3.14e−9", "−13", "−∞"]
    assert list(map(percent, (0, 1e-9, 0.5, 0.999, 1 - 1e-15))) == ["0%", "under 1%", "50%", "over 99%", "100%"]


@pytest.mark.parametrize("name", ["frozen-lake-4x4", "frozen-lake-8x8", "cliff"])
@pytest.mark.parametrize("gamma", [0.8, 0.95, 1])
def test_a_planner_is_optimal_at_whatever_discount_it_was_given(name, gamma):
    remote = Remote(fabl.load_maze(name), [("value-iteration", {"gamma": gamma}), "value-iteration"], episodes=10**5)
    remote.play_at_full_speed()
    own, usual = (pane["diagnosis"]["kind"] for pane in remote.panes)
    assert (own.removesuffix("-at-own-gamma"), usual) == ("optimal", "optimal")
    assert standings(remote)["winners"] == [0] * (own == "optimal") + [1]


def test_a_policy_that_is_right_to_avoid_the_goal_is_not_called_lost():
    remote = Remote(maze_of("HS......G", rules={"step_reward": -1}), ["q-learning"])
    remote.play_at_full_speed()
    assert remote.panes[0]["diagnosis"]["kind"] == "optimal"
    assert standings(remote)["results"] == [{"success": "0%", "value": "0", "optimal": True}]


def test_a_policy_that_is_not_worked_out_leaves_no_winner(monkeypatch):
    monkeypatch.setattr(frames, "FULL_WORK", 4000)
    remote = Remote(fabl.load_maze("cliff"), ["value-iteration", ("fabl", {"max_steps": 5})], episodes=100)
    remote.play_at_full_speed()
    assert [result and result["value"] for result in standings(remote)["results"]] == ["−13", None]
    assert standings(remote)["winners"] == []


def test_a_rewound_race_has_no_winner_from_its_future():
    remote = Remote("S..G", episodes=30)
    remote.play_at_full_speed()
    assert 2 in standings(remote)["winners"]
    remote.send("seek", to=2)
    assert (standings(remote)["winners"], standings(remote)["results"]) == ([], [None] * 3)


def test_best_moves_that_tie_are_no_loop():
    remote = Remote("S..G", [("value-iteration", {"gamma": 1})])
    remote.race.agents[0].values()[[0, 1, 1], [1, 1, 3]] = 1
    remote.race.agents[0].values()[2, 3] = 1
    remote.look()
    assert remote.panes[0]["fault"] == "ties"


def test_a_route_has_not_lasted_through_forgetting():
    remote = Remote("S.G", ["fabl"], episodes=100)
    remote.play_at_full_speed()
    assert "99 episodes" in remote.panes[0]["diagnosis"]["text"]
    remote.change("forget", pane=0)
    remote.send("episode")
    assert (remote.panes[0]["route"], remote.panes[0]["diagnosis"]) == (2, None)


def test_a_shared_walks_limit_is_not_blamed_on_the_wrong_pane():
    remote = Remote("S....G", [("fabl", {"max_steps": 3}), "fabl"], episodes=4)
    remote.change("drive", driver=1)
    remote.play_at_full_speed()
    assert [len(pane["diagnosis"]["remedies"]) for pane in remote.panes] == [1, 0]


def test_a_planner_has_no_visits_or_final_actions_and_says_when_it_began_again():
    remote = Remote(fabl.load_maze("cliff"), ["value-iteration"])
    remote.send("look", layers=["visits", "truth"], cell=0, why={"pane": 0, "action": 1})
    remote.play_at_full_speed()
    assert ("visits" in remote.planes[0], remote.panes[0]["truth"]["final_actions"]) == (False, 0)
    remote.change("edit", cells=[[5, "#"]])
    found = remote.panes[0]["inspection"]
    assert (found["q"][1], found["updates"], found["forgotten_at"]) == (0, [], remote.race.moment[0])


@given(st.lists(st.sampled_from(KINDS), min_size=3, max_size=3), st.sampled_from([0, 0.3]), DEEDS)
def test_winners_and_inspections_hold_after_any_edits_rewinds_and_shared_walks(learners, slip, deeds):
    race = Race(Recipe(**recipe_of(maze_of(MAZE, rules={"slip": slip}), learners)), checkpoint_spacing=200)
    race.watch(0)
    live_out(race, deeds)
    frame, _ = frames.FrameBuilder(race).frame(SetView(cell=0), close_up=True)
    exact, gamma = Exact(race.setup.maze), race.judge.gamma
    for pane in frame["panes"]:
        last = pane["inspection"]["last_update"]
        assert not last or pane["inspection"]["q"][int(last["action"])] in (last["new"], None)
    if frame["standings"]["measure"] == "return" and race.shortest and race.time:
        values = [exact.score(agent.values(), gamma)[1] for agent in race.agents]
        level = [math.isclose(value, max(values), abs_tol=1e-12) and value > -math.inf for value in values]
        assert frame["standings"]["winners"] == [pane for pane in range(3) if level[pane]]
        for value, result in zip(values, frame["standings"]["results"], strict=True):
            assert result["optimal"] == math.isclose(value, exact.best(gamma), abs_tol=1e-12)
