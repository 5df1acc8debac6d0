import numpy as np
import pytest

import fabl
from fabl.lab.commands import COMMAND
from fabl.lab.session import HOLD_SECONDS
from fabl.race.curve import COLUMNS
from fabl.race.trials import q_grid
from sessions import PAPER_THREE, Remote, fingerprint, recipe_of

LOOPS = fabl.load_maze("loops")


def test_single_steps_flat_out_and_the_command_line_end_with_the_same_q(cli):
    singly, flat_out = Remote(LOOPS, episodes=12, seed=5), Remote(LOOPS, episodes=12, seed=5)
    while singly.session.stepper.advance(1):
        pass
    flat_out.play_at_full_speed()
    assert fingerprint(singly.race) == fingerprint(flat_out.race)
    for name, agent in zip(PAPER_THREE, singly.race.agents, strict=True):
        printed = cli("run", "loops", "--algo", name, "--episodes", 12, "--seed", 5, "--q", "--json").json["trials"][0][
            "q"
        ]
        values = np.array([[cell or [None] * 4 for cell in row] for row in printed], float)
        assert np.nanmax(values) > 0
        assert np.array_equal(values, q_grid(LOOPS, agent), equal_nan=True)


def test_the_first_ten_seconds_show_fabl_with_a_route_and_q_learning_without():
    def shows_it(seed):
        remote = Remote(LOOPS, seed=seed)
        remote.send("play")
        for _ in range(40):
            remote.wait(0.25, tick=0.125)
            if remote.panes[2]["route"]:
                return remote.panes[0]["route"] is None
        return False

    assert sum(map(shows_it, range(200))) >= 180


def test_the_race_holds_at_the_first_goal_and_then_goes_on():
    remote = Remote(LOOPS)
    remote.send("play")
    while not remote.wait(0.02)["holding"]:
        assert len({pane["cell"] for pane in remote.panes}) == 1
    held = remote.race.moment
    assert [pane["ending"] for pane in remote.panes] == ["goal"] * 3
    assert len(remote.planes[0]["updated"]) == 1
    assert len(remote.planes[2]["updated"]) == np.count_nonzero(remote.race.agents[2].log.visits)
    assert remote.wait(HOLD_SECONDS - 0.1)["race"]["moment"] == held
    assert remote.wait(0.3)["race"]["moment"] > held


def test_a_fall_that_changes_no_value_lights_up_no_cell():
    remote = Remote("SHG")
    remote.send("episode")
    assert [pane["ending"] for pane in remote.panes] == ["hole"] * 3
    assert [len(planes.get("updated", [])) for planes in remote.planes] == [0, 0, 0]


def test_speed_is_steps_a_second():
    remote = Remote("S#G")
    remote.send("pace", speed=30, clock="steps")
    remote.send("play")
    assert remote.wait(2)["race"]["moment"][0] in (60, 61)


def test_a_hidden_page_waits_and_does_not_rush_afterwards():
    remote = Remote("S#G")
    remote.send("play")
    before = remote.send("look", hidden=True)["race"]["moment"]
    assert remote.session.idle_seconds() == float("inf")
    remote.wait(5)
    assert remote.send("look", hidden=False)["race"]["moment"] == before


def test_the_episode_clock_keeps_panes_level():
    remote = Remote(LOOPS)
    remote.send("pace", speed=2000, clock="episodes")
    remote.send("play")
    for _ in range(30):
        episodes = [pane["episodes"] for pane in remote.wait(0.2)["race"]["panes"]]
        assert max(episodes) - min(episodes) <= 1
    assert min(episodes) > 3
    assert remote.race.moment[0] > remote.race.moment[2]


def test_episode_takes_each_pane_to_the_end_of_its_own():
    remote = Remote(LOOPS)
    remote.send("episode")
    remote.send("episode")
    assert [(pane["episodes"], pane["ending"]) for pane in remote.panes] == [(2, "goal")] * 3
    assert remote.race.moment == tuple(sum(fabl.train(LOOPS, name, episodes=2).steps) for name in PAPER_THREE)


def test_a_race_finishes_and_can_be_continued():
    remote = Remote("S..G")
    assert not remote.play_at_full_speed()["playing"]
    assert [(pane["episodes"], pane["finished"]) for pane in remote.panes] == [(1000, True)] * 3
    remote.send("continue")
    remote.send("play")
    assert [pane["episodes"] for pane in remote.panes] == [10_000] * 3


def test_an_edit_lets_finished_panes_run_again():
    remote = Remote("S.G/...")
    remote.play_at_full_speed()
    remote.change("edit", cells=[[1, "#"]])
    assert not any(pane["finished"] for pane in remote.panes)


def test_the_curve_arrives_whole_however_few_frames_are_taken():
    remote, rows = Remote(LOOPS, ["fabl"], episodes=3000), []
    for steps in (5, 700, 1, 30_000, 13, 20_000, 10**6):
        remote.steps(steps)
        rows[remote.panes[0]["curve_from"] :] = remote.planes[0].get("curve", np.empty(0)).tolist()
    trial, first = fabl.train(LOOPS, "fabl", episodes=3000), 0
    for row in (dict(zip(COLUMNS, row, strict=True)) for row in rows):
        steps = trial.steps[first : int(row["last_episode"])]
        assert (row["steps_least"], row["steps_sum"], row["steps_most"]) == (min(steps), sum(steps), max(steps))
        first += len(steps)
    assert first == 3000


def test_walling_the_agent_over_sends_it_to_the_start_and_keeps_what_was_learnt():
    remote = Remote("S.G/...", ["q-learning"])
    remote.walk("RRDRRUR")
    assert remote.panes[0]["cell"] == 1
    world = remote.change("edit", cells=[[1, "#"]])["race"]["world"]
    assert world["analysis"].shortest_steps == 4
    assert (remote.panes[0]["cell"], remote.planes[0]["heat"][1], remote.planes[0]["arrows"][1]) == (0, 0, 0)
    assert remote.race.agents[0].values()[5, 0] == 0.5
    remote.change("edit", cells=[[1, "."]])
    assert remote.race.agents[0].values()[1, 1] == 0.5


def test_before_the_first_step_an_edit_refits_defaults_but_not_choices():
    remote = Remote("SG" + "#" * 98, [("q-learning", {"alpha": 0.3})])
    cells = [[cell, "."] for cell in range(1, 99)] + [[99, "G"]]
    recipe = remote.change("edit", cells=cells)["race"]["recipe"]
    assert recipe.changes == ()
    assert recipe.panes[0].settings["alpha"] == 0.3
    assert recipe.panes[0].settings["max_steps"] > 100_000


def test_all_panes_learn_from_one_walk_by_hand():
    remote = Remote(
        "S..G", [(name, {"alpha": 0.5} | ({} if name == "fabl" else {"gamma": 0.9})) for name in PAPER_THREE]
    )
    remote.walk("RRLRR")
    rights = [agent.values()[:3, 1].tolist() for agent in remote.race.agents]
    assert rights == [[0, 0, 0.5], pytest.approx([0.32805, 0.5895, 0.5]), [0.5, 0.5, 0.5]]


def test_a_move_into_a_wall_is_refused_and_changes_nothing():
    remote = Remote("S..G")
    remote.walk("R")
    assert (
        remote.attempt("change", change={"kind": "walk", "moves": "U"})["refusals"][0]["text"]
        == "There is a wall that way."
    )
    assert remote.race.recipe.changes[-1].moves == "R"


def test_followers_share_the_leaders_walk_even_on_ice_and_from_different_steps():
    remote = Remote(fabl.load_maze("frozen-lake-4x4"))
    remote.steps(3000)
    remote.send("episode")
    assert len(set(remote.race.moment)) > 1
    remote.change("drive", driver=2)
    for _ in range(60):
        remote.steps(7)
        assert len({(pane["cell"], pane["episode_steps"]) for pane in remote.panes}) == 1


def test_why_lists_the_updates_behind_a_value_and_each_can_be_jumped_to():
    remote = Remote("S.G", [("q-learning", {"gamma": 0.9}), "fabl"])
    remote.walk("RRRRRR")
    remote.send("look", cell=0, why={"pane": 0, "action": 1})
    inspection = remote.panes[0]["inspection"]
    # 0.5 × 0.9 × 0.5, and then 0.225 + 0.5 × (0.9 × 0.75 − 0.225).
    assert [(update["step"], update["new"]) for update in inspection["updates"]] == [
        (5, pytest.approx(0.45)),
        (3, 0.225),
    ]
    assert inspection["all_listed"]
    assert remote.panes[1]["inspection"]["last_update"]["step"] == 6
    remote.send("seek", axis=0, to=3)
    assert remote.panes[0]["inspection"]["q"] == [None, 0.225, None, None]


def test_of_one_steps_updates_every_pane_shows_the_one_that_was_asked_about():
    remote = Remote("S..G", ["monte-carlo", "q-learning"])
    remote.walk("RLRRR")
    for why, action in ((None, 3), ({"pane": 1, "action": 1}, 1)):
        remote.send("look", cell=1, why=why)
        assert remote.panes[0]["inspection"]["last_update"]["action"] == action


@pytest.mark.parametrize(
    ("kind", "fields", "cause"),
    [
        ("change", {"change": {"kind": "tune", "pane": 0, "settings": {"alpha": 7}}}, "must be a number from 0.001"),
        ("change", {"change": {"kind": "tune", "pane": 2, "settings": {"gamma": 0.5}}}, "FABL has no setting 'gamma'"),
        ("change", {"change": {"kind": "edit", "cells": [[0, "#"]]}}, "no start"),
        ("change", {"change": {"kind": "walk", "moves": "R"}}, "driving by hand"),
        ("open", {"recipe": recipe_of("S..")}, "no goal"),
        ("open", {"recipe": recipe_of("SG", ["nobody"])}, "no learner called 'nobody'"),
    ],
)
def test_a_refusal_names_its_cause_and_the_race_carries_on(kind, fields, cause):
    remote = Remote(LOOPS)
    remote.send("play")
    before = remote.wait(0.2)["race"]["moment"]
    assert cause in remote.attempt(kind, id=7, **fields)["refusals"][0]["text"]
    assert remote.race.setup.maze == LOOPS
    assert remote.wait(0.2)["race"]["moment"] > before


def test_a_long_replay_shows_progress_and_can_be_cancelled():
    remote = Remote("S#G", ["q-learning"])
    ticks = iter(range(10**6))
    remote.session._now = lambda: next(ticks)
    remote.session.submit(
        COMMAND.validate_python({"type": "open", "recipe": recipe_of("S#G", ["fabl"]), "moment": [10**9]})
    )
    remote.session.work(5)
    assert 0 < remote.look()["progress"] < 0.1
    frame = remote.send("cancel")
    assert frame["progress"] is None
    assert 0 < frame["race"]["moment"][0] < 10**8


def test_pause_stops_a_long_episode_but_waits_for_a_replay():
    remote = Remote("S.#G", [("q-learning", {"max_steps": 10**7})])
    ticks = iter(range(10**6))
    remote.session._now = lambda: next(ticks)
    for command in [{"type": "episode"}] * 2:
        remote.session.submit(COMMAND.validate_python(command))
    remote.session.work(3)
    assert 0 < remote.send("pause")["race"]["moment"][0] < 10**6
    remote.session.submit(COMMAND.validate_python({"type": "open", "recipe": recipe_of("S.#G"), "moment": [10**5] * 3}))
    remote.session.work(2)
    assert remote.look()["progress"] is not None
    assert remote.send("pause")["race"]["moment"] == (10**5,) * 3


def test_a_planner_finishes_at_the_sweep_that_settles_it_whatever_the_speed():
    singly, flat_out = Remote(LOOPS, ["value-iteration"]), Remote(LOOPS, ["value-iteration"])
    while singly.session.stepper.advance(1):
        pass
    flat_out.play_at_full_speed()
    assert singly.race.moment == flat_out.race.moment
    assert flat_out.panes[0]["route"] == fabl.shortest_steps(LOOPS)
    assert flat_out.panes[0]["episodes"] < 100


@pytest.mark.parametrize("hungry", ["fabl.race.curve.Curve.add", "fabl.lab.views.frames.picture_of"])
def test_a_race_that_runs_out_of_memory_is_closed_in_plain_words(monkeypatch, hungry):
    remote = Remote("S..G")
    with monkeypatch.context() as patch:
        patch.setattr(hungry, lambda *_: bytes(2**62))
        frame = remote.attempt("episode", id=7)
    assert [(refusal["id"], refusal["text"][:18]) for refusal in frame["refusals"]] == [(7, "The memory is full")]
    assert (frame["answered"], frame["playing"], "race" in frame) == (7, False, False)
    assert remote.send("open", recipe=recipe_of("S.G"))["race"]["moment"] == (0, 0, 0)
