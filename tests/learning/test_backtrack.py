import numpy as np
import pytest

from fabl.learning.backtrack import ACTIONS_LEFT
from fabl.maze.table import CUT_OFF
from learning.worlds import DOWN, LEFT, RIGHT, UP, agent_in, agents_in, edit, learnt, steps_to_route, walk

# A tree. From S the best move is right to cell 5, where up and down tie; each ends two steps later.
TREE = "#.G#/S.##/#.G#"


def in_tree(name="q-learning", seed=0, **settings):
    agent = agent_in(TREE, name, seed, epsilon=0, backtrack=True, **settings)
    agent.values()[5, [UP, DOWN]] = agent.values()[[1, 9], RIGHT] = 0.5
    return agent


def flags(agent):
    return {int(state): int(agent.log.flags[ACTIONS_LEFT, state]) for state in np.flatnonzero(agent.log.flags[0])}


@pytest.mark.parametrize("seed", range(4))
def test_the_papers_three_steps(seed):
    agent = in_tree(seed=seed)
    # 1. Two moves tie for the best, so the state is flagged.
    first = agent.lead(2)[1][-1]
    other = UP + DOWN - first
    assert flags(agent) == {5: 1 << other}
    # 2. Go on to a terminal state.
    assert agent.run(episodes=1)[["steps", "branch"]].tolist() == [(3, False)]
    # 3. Return to the flag, with no step taken, and make the move that is left.
    episodes, moves = agent.lead(100, episodes=1)
    assert (episodes[["steps", "branch"]].tolist(), moves.tolist(), flags(agent)) == ([(2, True)], [other, RIGHT], {})
    assert agent.run(episodes=1)[["steps", "branch"]].tolist() == [(3, False)]


@pytest.mark.parametrize("name", ["monte-carlo", "fabl", "fabl-distance", "sarsa-lambda", "q-lambda"])
def test_a_branch_teaches_nothing_of_the_way_to_its_flag(name):
    agent = in_tree(name)
    agent.run(episodes=1)
    before = learnt(agent)
    assert agent.run(episodes=1)["branch"].all()
    assert learnt(agent) != before
    assert learnt(agent)[4, "R"] == before[4, "R"]


@pytest.mark.parametrize(
    ("margin", "flagged"), [(0, {}), (0.1, {}), (0.25, {5: 1 << DOWN}), (1, {5: 1 << DOWN | 1 << LEFT})]
)
def test_a_margin_flags_near_ties(margin, flagged):
    agent = in_tree(backtrack_margin=margin)
    agent.values()[5, [UP, DOWN]] = 1e-60, 0.8e-60
    agent.run(2)
    assert flags(agent) == flagged


@pytest.mark.parametrize("order", ["newest", "oldest"])
@pytest.mark.parametrize("limit", [1, 3, 64])
def test_returns_agree_with_a_plain_list_of_flags(order, limit):
    agent = agent_in("S..#/..../.H.G", "q-learning", 1, backtrack=True, backtrack_order=order, backtrack_limit=limit)
    raised, returns, state, returning, branches = {}, 0, 0, False, 0
    for _ in range(3000):
        row = agent.values()[state].copy()
        ended, (action,) = agent.lead(1)
        assert agent.log.last_visit[state] == agent.steps
        tied = set(np.flatnonzero(row == row.max()).tolist())
        if returning:
            raised[state].remove(action)
            raised = {cell: left for cell, left in raised.items() if left}
        elif len(tied) > 1:
            raised.pop(state, None)
            raised[state] = tied - {action}
        returning = len(ended) > 0 and returns < limit and bool(raised)
        if returning:
            state, returns, branches = list(raised)[-1 if order == "newest" else 0], returns + 1, branches + 1
        elif len(ended):
            state, returns, raised = 0, 0, {}
        else:
            state = int(agent.table.target[state, action, 0])
    assert branches > 0


def test_an_edit_drops_the_flags():
    agent = in_tree()
    agent.run(episodes=1)
    edit(agent, "#.G./S.##/#.G#")
    assert not agent.run(episodes=1)["branch"].any()


def test_an_episode_that_is_cut_off_restarts():
    episodes = in_tree(max_steps=2).run(4)
    assert episodes[["ending", "branch"]].tolist() == [(CUT_OFF, False)] * 2


def test_moves_by_hand_begin_at_the_start_and_not_at_a_flag():
    agent = in_tree()
    agent.run(episodes=1)
    assert walk(agent, "RUR")[["steps", "branch"]].tolist() == [(3, False)]


@pytest.mark.parametrize("world", ["paper-single", "paper-multi"])
def test_q_learning_needs_five_times_fewer_steps_to_a_first_route(world):
    restart, backtrack = (
        np.median([steps_to_route(agent) for agent in agents_in(world, "q-learning", 50, backtrack=switch)])
        for switch in (False, True)
    )
    assert restart >= 5 * backtrack
