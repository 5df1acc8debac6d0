import fabl
from sessions import Remote


def diagnosis(remote, pane=0):
    return remote.panes[pane]["diagnosis"]


def test_no_path_is_said_before_any_training_and_every_control_still_works():
    remote = Remote("S#G")
    assert (diagnosis(remote)["kind"], diagnosis(remote)["cells"]) == ("unreachable", [2])
    remote.send("step")
    remote.send("episode")
    assert [pane["ending"] for pane in remote.panes] == ["cut-off"] * 3
    remote.play_at_full_speed()
    assert remote.send("seek", to=3)["race"]["moment"] == (3, 3, 3)


def test_a_goal_between_holes_is_never_found_and_optimism_cures_it():
    maze = "/".join(["H" * 13, "S" + "." * 11 + "G", "H" * 13])
    remote = Remote(maze, ["q-learning"])
    assert remote.frame["race"]["world"]["analysis"].shortest_steps == 12
    remote.play_at_full_speed()
    found = diagnosis(remote)
    assert found["kind"] == "never-found"
    assert "Goal reached 0 times: 1,000 of 1,000 episodes ended in a hole" in found["text"]
    cured = Remote(maze, [("q-learning", found["remedies"][0]["settings"])])
    cured.play_at_full_speed()
    assert cured.panes[0]["route"] == 12


def test_a_policy_that_loops_is_no_route_at_once():
    remote = Remote("S..G", ["q-learning"])
    remote.race.agents[0].values()[[0, 1], [1, 3]] = 1
    remote.look()
    assert (remote.panes[0]["route"], remote.panes[0]["fault"]) == (None, "loops")


def test_monte_carlo_at_a_high_alpha_is_told_to_lower_it():
    def loops_in(seed):
        remote = Remote(fabl.load_maze("loops"), [("monte-carlo", {"alpha": 0.5, "gamma": 0.9})], seed=seed)
        for _ in range(150):
            remote.send("episode")
            if diagnosis(remote) and diagnosis(remote)["kind"] == "loops":
                return diagnosis(remote)
        return None

    found = next(filter(None, map(loops_in, range(10))))
    assert len(found["cells"]) >= 2
    assert found["remedies"][0]["settings"] == {"alpha": 0.01}


def test_cut_off_episodes_are_counted_and_a_higher_limit_is_offered():
    remote = Remote("S....G", [("fabl", {"max_steps": 3})], episodes=4)
    remote.play_at_full_speed()
    assert diagnosis(remote)["text"].startswith("4 of 4 episodes hit the step limit, which is now 3.")
    assert diagnosis(remote)["remedies"][0]["settings"] == {"max_steps": 30}


def test_an_edit_traps_fabl_until_it_forgets():
    remote = Remote("S.......G/.#######./.........", [("fabl", {"epsilon": 0})])
    remote.walk("R" * 8)
    remote.change("drive", driver="own")
    remote.change("edit", cells=[[7, "#"]])
    remote.steps(400)
    assert (diagnosis(remote)["kind"], diagnosis(remote)["cells"]) == ("trapped", [5, 6])
    assert [remedy["action"] for remedy in diagnosis(remote)["remedies"]] == ["forget", "tune"]
    remote.change("forget", pane=0)
    remote.send("episode")
    assert (remote.panes[0]["route"], diagnosis(remote)) == (12, None)


def test_a_stable_detour_points_at_the_way_not_taken():
    remote = Remote("S.G/...", [("fabl", {"epsilon": 0}), "q-learning"], episodes=300)
    remote.walk("DRRU")
    remote.change("drive", driver="own")
    remote.play_at_full_speed()
    assert (diagnosis(remote)["kind"], diagnosis(remote)["cells"]) == ("not-shortest", [1])
    assert diagnosis(remote)["remedies"][0]["learner"] == "fabl-shortest"
    assert diagnosis(remote, 1)["kind"] == "shortest"


def test_a_short_route_to_a_small_prize_is_not_called_optimal():
    remote = Remote(fabl.Maze(grid=("GS......G",), rewards=((8, 100.0),)), ["q-learning"], episodes=100)
    remote.play_at_full_speed()
    assert (remote.panes[0]["route"], diagnosis(remote)["kind"]) == (1, "not-optimal")
