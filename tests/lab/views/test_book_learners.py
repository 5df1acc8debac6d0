"""What frames say of predictors, actors, tiles and tasks with no end."""

import numpy as np
import pytest

import fabl
from exact import Exact
from fabl.maze.model import Maze
from fabl.race.curve import COLUMNS
from sessions import Remote

TD, MONTE_CARLO, EVALUATION = "td-prediction", "monte-carlo-prediction", "policy-evaluation"


def kinds(remote):
    return [pane["diagnosis"] and pane["diagnosis"]["kind"] for pane in remote.panes]


def remedy(remote, pane=0):
    return remote.panes[pane]["diagnosis"]["remedies"][0]["settings"]


@pytest.mark.parametrize(
    ("maze", "learner", "scale"),
    [
        ("random-walk", TD, (False, False, 1)),
        ("gridworld-4x4", EVALUATION, (False, True, 30)),
        ("gridworld-5x5", "value-iteration", (False, False, 30)),
        ("loops", EVALUATION, (True, False, 1)),
        ("dyna", "tile-q", (True, False, 1)),
    ],
)
def test_the_automatic_scale_fits_the_world(maze, learner, scale):
    remote = Remote(fabl.load_maze(maze), [learner])
    remote.steps(4000)
    assert tuple(remote.panes[0]["scale"][key] for key in ("log", "signed", "high")) == scale


def test_the_total_reward_counts_an_unfinished_episode_and_follows_a_rewind():
    remote = Remote(Maze(grid=("S.G",), rules={"step_reward": -1, "goal_reward": -1}), ["sarsa"], episodes=10_000)
    remote.steps(9001)
    assert remote.panes[0]["episodes"] > 2048
    for step in (9001, 9000, 5001, 3, 0):
        remote.send("seek", to=step)
        assert remote.panes[0]["total_reward"] == -step


def test_the_total_reward_keeps_episodes_that_a_change_broke_off():
    maze = Maze(grid=("S.......G",), rules={"step_reward": -1, "goal_reward": -1})
    remote = Remote(maze, ["sarsa", "q-learning"], episodes=10_000)
    remote.steps(5)
    remote.change("forget", pane=0)
    remote.steps(2)
    remote.change("drive", driver=1)
    remote.steps(3000)
    for step in (3007, 7, 6, 5, 4, 3000):
        remote.send("seek", to=step)
        assert [(pane["time"], pane["total_reward"]) for pane in remote.panes] == [(step, -step)] * 2
    for curve in remote.race.curves:
        columns = dict(zip(COLUMNS, curve.rows.T.tolist(), strict=True))
        assert columns["total_reward"] == [-step for step in columns["end_step"]] != []


def test_an_actor_is_asked_apart_about_v_and_each_preference():
    remote = Remote("S..G", ["actor-critic"])
    remote.steps(100)
    for action in (-1, 1):
        remote.send("look", cell=1, why={"pane": 0, "action": action})
        inspection = remote.panes[0]["inspection"]
        assert {update["action"] for update in inspection["updates"]} == {action}
        shown = inspection["q"][1] if action < 0 else inspection["details"]["preferences"][1]
        assert inspection["updates"][0]["new"] == inspection["last_update"]["new"] == shown


def test_every_cell_that_the_first_goal_changes_lights_up():
    remote = Remote("S.......G/#########/.........", [("n-step-sarsa", {"n": 4}), "tile-q"])
    remote.walk("R" * 8)
    for agent, planes in zip(remote.race.agents, remote.planes, strict=True):
        assert planes["updated"].tolist() == np.flatnonzero(agent.values().max(axis=1) > 0).tolist()
    assert remote.planes[0]["updated"].tolist() == [4, 5, 6, 7]
    assert remote.planes[1]["updated"].max() >= 18, "through the wall"


def test_a_large_maze_sends_chances_only_for_its_numbered_cells():
    remote = Remote("/".join(["S" + "." * 128, *["." * 129] * 127, "." * 128 + "G"]), ["actor-critic"])
    assert "chances" not in remote.planes[0]
    remote.send("look", numbered={"rows": (0, 1), "cols": (0, 2)})
    assert remote.planes[0]["chances"].tolist() == [[0, 128, 128, 0], [0, 85, 85, 85]]


def test_cells_that_a_policy_misses_are_marked_and_starting_anywhere_cures_it():
    remote = Remote("..S.G", [(TD, {"policy": "optimal"}), EVALUATION])
    remote.play_at_full_speed()
    assert (kinds(remote), remote.panes[0]["diagnosis"]["cells"]) == (["unvisited", "converged"], [0, 1])
    cured = Remote("..S.G", [(TD, {"policy": "optimal", **remedy(remote)})])
    cured.play_at_full_speed()
    assert (kinds(cured), cured.panes[0]["error"]) == ([None], pytest.approx(0, abs=1e-6))


def test_a_predictor_says_why_its_error_is_unknown_or_stays():
    maze = Maze(grid=("S..G",), rules={"step_reward": -1})
    remote = Remote(maze, [(TD, {"policy": "painted"}), (MONTE_CARLO, {"max_steps": 2}), (TD, {"max_steps": 2})])
    remote.steps(2)
    assert kinds(remote) == ["unpainted", "biased", None]
    remote = Remote(fabl.load_maze("gridworld-5x5"), [(TD, {"gamma": 1})])
    assert (kinds(remote), remote.panes[0]["error"]) == (["no-exact-values"], None)
    remote.change("tune", pane=0, settings=remedy(remote))
    assert remote.panes[0]["error"] > 0


def test_a_task_with_no_end_has_no_fault_but_that_fabl_cannot_learn():
    remote = Remote(fabl.load_maze("gridworld-5x5"), ["value-iteration", "fabl", "sarsa", MONTE_CARLO])
    remote.steps(5000)
    assert kinds(remote) in (["optimal", "no-end", kind, None] for kind in (None, "optimal"))
    assert "goal" not in remote.panes[0]["diagnosis"]["text"]


def test_an_actor_that_has_collapsed_is_given_an_alpha_that_cures_it():
    cliff = fabl.load_maze("cliff")
    remote = Remote(cliff, [("actor-critic", {"alpha": 1})])
    remote.race.agents[0].policy()[cliff.start, 3] = 50
    remote.look()
    assert (kinds(remote), remote.panes[0]["diagnosis"]["cells"]) == (["collapsed"], [cliff.start])
    cured = Remote(cliff, [("actor-critic", remedy(remote))])
    cured.steps(100_000)
    assert cured.panes[0]["route"]


def test_an_actor_is_judged_by_its_chances_and_not_by_its_likeliest_moves():
    maze = fabl.load_maze("gridworld-5x5")
    remote, exact = Remote(maze, [("reinforce", {"alpha": 1e-9})]), Exact(maze)
    remote.steps(50_000)
    remote.race.agents[0].policy()[:] = np.where(exact.given("optimal", 0.9), 1e-6, 0)
    remote.look()
    (result,) = remote.frame["race"]["standings"]["results"]
    assert (result["value"], result["optimal"], kinds(remote)) == ("−1.86", False, ["not-optimal"])
    assert exact.values("random", 0.9)[maze.start] == pytest.approx(-1.86, abs=0.005)
    assert remote.panes[0]["diagnosis"]["text"].endswith("would earn the best, but it still picks others too.")


def test_values_that_diverge_are_named_and_a_lower_alpha_cures_them():
    maze, wild = fabl.load_maze("gridworld-5x5"), {"alpha": 1, "lambda": 1}
    remote = Remote(maze, [(TD, wild)])
    remote.steps(50_000)
    assert kinds(remote) == ["diverged"]
    cured = Remote(maze, [(TD, wild | remedy(remote))])
    cured.steps(50_000)
    assert cured.panes[0]["error"] < 10
