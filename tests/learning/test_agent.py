"""What can be done to an agent between steps."""

import numpy as np
import pytest

from fabl.errors import InputError
from fabl.maze.table import CUT_OFF, REACHED_GOAL
from learning.worlds import DOWN, RIGHT, agent_in, edit, learnt, maze_of, walk, whole_state

SHUT_IN = maze_of("S...#G", step_reward=-1)


def test_run_stops_at_the_steps_or_the_episodes_whichever_come_first():
    agent = agent_in("SG", "fabl")
    assert len(agent.run(steps=5000, episodes=4500)) == agent.steps == 4500
    assert agent.run(steps=3, episodes=10)["end_step"].tolist() == [4501, 4502, 4503]


def test_after_a_terminal_state_the_next_move_begins_an_episode():
    episodes = walk(agent_in(maze_of("S.G", step_reward=-1), "fabl"), "RRRLRRR")
    assert episodes.tolist() == [(2, 2, 0.0, -1, 2, REACHED_GOAL, False), (4, 6, -2.0, -1, 2, REACHED_GOAL, False)]


def test_a_move_into_a_wall_is_refused_by_its_number():
    agent = agent_in("S.G", "q-learning")
    with pytest.raises(InputError, match="Move 2 runs into a wall"):
        walk(agent, "RUR")
    assert agent.steps == 1


def test_a_refused_first_move_leaves_no_trace():
    agent = agent_in("S.G", "q-learning")
    before = whole_state(agent)
    with pytest.raises(InputError, match="Move 1"):
        walk(agent, "L")
    assert whole_state(agent) == before


@pytest.mark.parametrize("name", ["q-learning", "monte-carlo", "fabl", "sarsa", "dyna-q", "fabl-shortest"])
def test_following_its_own_walk_teaches_the_same(name):
    leader, follower = (agent_in("frozen-lake-4x4", name, 1, max_steps=10**6) for _ in range(2))
    episodes, moves = leader.lead(100_000)
    assert follower.follow(moves).tolist() == episodes.tolist()
    assert learnt(follower) == learnt(leader) != {}


def test_agents_on_a_shared_walk_slip_and_are_cut_off_alike():
    leader, follower = agent_in("frozen-lake-8x8", "q-learning", backtrack=True), agent_in("frozen-lake-8x8", "fabl")
    leader.run(37), follower.run(500)
    for agent in (leader, follower):
        agent.share_walk(luck=1000, max_steps=30)
    led, moves = leader.lead(2000)
    assert follower.follow(moves)[["steps", "ending"]].tolist() == led[["steps", "ending"]].tolist()
    assert CUT_OFF in led["ending"]
    assert not led["branch"].any()
    leader.walk_alone()
    assert leader.run(2000)["branch"].any()


def test_the_trail_holds_the_latest_cells_and_marks_epsilon_moves():
    agent = agent_in("S...G", "fabl", epsilon=1)
    agent.run(1), walk(agent, "RL")
    assert agent.log.trail[1:4].tolist() == [2 * 0 + 1, 2 * 1, 2 * 2]
    assert agent.log.visits.tolist() == [1, 1, 1, 0, 0]


def test_snapshots_of_one_long_episode_share_its_trajectory():
    agent, straight = (agent_in(SHUT_IN, "monte-carlo", max_steps=250_000, gamma=1) for _ in range(2))
    snapshots = []
    for _ in range(4):
        agent.run(60_000)
        snapshots.append(agent.snapshot())
    chunks = {id(chunk): chunk for snapshot in snapshots for chunk in snapshot.trajectory.steps}
    assert sum(chunk.nbytes for chunk in chunks.values()) == 4 * 240_000
    straight.run(300_000)
    for index in (1, 3, 0):
        agent.restore(snapshots[index], agent.table)
        agent.run(1000), agent.snapshot()
        agent.run(300_000 - agent.steps)
        assert whole_state(agent) == whole_state(straight)


def test_a_fork_does_not_spoil_the_snapshots_of_the_old_future():
    agent = agent_in("S...G", "monte-carlo", alpha=1, gamma=0.5)
    walk(agent, "R")
    early = agent.snapshot()
    walk(agent, "RR")
    late = agent.snapshot()
    agent.restore(early, agent.table)
    walk(agent, "LRL"), agent.snapshot()
    agent.restore(late, agent.table)
    walk(agent, "R")
    assert learnt(agent) == {(0, "R"): 0.125, (1, "R"): 0.25, (2, "R"): 0.5, (3, "R"): 1}


def test_a_snapshot_brings_back_its_settings():
    agent = agent_in("S.G", "fabl", alpha=0.25)
    snapshot = agent.snapshot()
    agent.configure({**agent.settings, "alpha": 1.0})
    agent.restore(snapshot, agent.table)
    walk(agent, "RR")
    assert learnt(agent) == {(0, "R"): 0.25, (1, "R"): 0.25}


def test_a_wall_hides_values_and_erasing_it_brings_them_back():
    agent = agent_in("S.G/...", "fabl")
    walk(agent, "RR")
    edit(agent, "S#G/...")
    assert learnt(agent) == {}
    walk(agent, "DRRU")
    edit(agent, "S.G/...")
    assert agent.values()[0, [RIGHT, DOWN]].tolist() == [0.5, 0.5]
    assert agent.route().steps == 2


@pytest.mark.parametrize("edited", ["S#G/...", "SHG/...", "SG./..."])
def test_an_agent_that_is_built_over_returns_to_the_start(edited):
    agent = agent_in("S.G/...", "sarsa")
    walk(agent, "R")
    edit(agent, edited)
    assert (agent.progress.state, agent.episodes) == (0, 0)


def test_an_agent_that_is_boxed_in_is_cut_off():
    assert agent_in("S#G", "q-learning", max_steps=5).run(10)["ending"].tolist() == [CUT_OFF] * 2


def test_lowering_the_limit_under_a_long_episode_ends_it_at_the_next_step():
    agent = agent_in(SHUT_IN, "q-learning")
    agent.run(100)
    agent.configure({**agent.settings, "max_steps": 10})
    assert agent.run(11)["steps"].tolist() == [101, 10]


@pytest.mark.parametrize("name", ["monte-carlo", "fabl", "fabl-distance", "sarsa-lambda", "q-lambda"])
def test_nothing_is_learnt_later_from_an_abandoned_episode(name):
    agent = agent_in(".SG/...", name)
    walk(agent, "LDR")
    agent.abandon_episode()
    walk(agent, "R")
    assert list(learnt(agent)) == [(1, "R")]


@pytest.mark.parametrize("name", ["q-learning", "dyna-q", "prioritized-sweeping", "fabl-shortest"])
def test_forgetting_loses_values_and_models_but_keeps_count(name):
    agent = agent_in(".SG/...", name)
    agent.run(200)
    agent.forget()
    walk(agent, "R")
    assert (list(learnt(agent)), agent.steps) == ([(1, "R")], 201)


def test_watching_keeps_the_latest_changes_of_one_cell_and_alters_nothing():
    watched, unwatched = (agent_in("S.G", "q-learning", alpha=0.5, gamma=0.5) for _ in range(2))
    watched.watch(0, room=2)
    walk(watched, "RR" * 4), walk(unwatched, "RR" * 4)
    # The first episode changes nothing here. Then the next cell is worth 0.5, 0.75 and 0.875.
    same = {"action": RIGHT, "formula": 0, "alpha": 0.5, "reward": 0, "gamma": 0.5}
    assert list(map(watched.update_of, watched.notes().tolist())) == [
        {"step": 5, "old": 0.125, "new": 0.25, "next_value": 0.75, **same},
        {"step": 7, "old": 0.25, "new": 0.34375, "next_value": 0.875, **same},
    ]
    assert np.array_equal(watched.values(), unwatched.values())
