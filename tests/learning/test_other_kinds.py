"""A learner with state values only, or with a policy apart from its values, needs no change outside its own file."""

from typing import NamedTuple

import numpy as np
import pytest

from fabl.lab.views.picture import RAMP_FIRST
from fabl.learning.agent import new_agent
from fabl.learning.catalogue import Catalogue
from fabl.learning.defaults import resolve
from fabl.learning.learner import Formula, Learner
from fabl.learning.rule import Rule
from fabl.learning.settings import ALPHA, COMMON, GAMMA
from fabl.learning.state import ActionValues, StateValues
from fabl.learning.values import set_state_value
from fabl.maze.table import table_of
from fabl.runtime.compiling import inlined
from learning.worlds import LEFT, RIGHT, maze_of, whole_state
from sessions import Remote


class Critic(NamedTuple):
    v: StateValues
    preferences: ActionValues
    alpha: float
    gamma: float


@inlined
def predict(agent, log, step):
    next_value = 0.0 if step.terminal else agent.v[step.next_state]
    td_error = step.reward + agent.gamma * next_value - agent.v[step.state]
    set_state_value(log, agent.v, step.state, agent.v[step.state] + agent.alpha * td_error, (agent.alpha, td_error))
    return td_error


@inlined
def act_and_criticise(agent, log, step):
    agent.preferences[step.state, step.action] += predict(agent, log, step)


def learner(name, step):
    rule = Rule(Critic, step=step, policy="preferences", values="v", fast_path=False)
    formula = Formula("V(s) ← V(s) + α δ", "{old} + {alpha} × {td_error}")
    return Learner(name, name, "", "", "", rule, (ALPHA, GAMMA, *COMMON), (formula,), values="state")


CATALOGUE = Catalogue.of(learner("td-zero", predict), learner("actor-critic", act_and_criticise))


class Files:
    @staticmethod
    def catalogue_for(recipe):
        return CATALOGUE


def agent_of(name, world, **settings):
    maze = maze_of(world)
    return new_agent(table_of(maze), CATALOGUE[name], resolve(CATALOGUE[name], maze, settings), 1)


def test_state_values_reach_those_of_the_random_walk():
    agent = agent_of("td-zero", "H..S..G", alpha=0.002, gamma=1)
    agent.run(episodes=20_000)
    # Example 6.2 of the book.
    np.testing.assert_allclose(agent.values()[1:6].max(axis=1), np.arange(1, 6) / 6, atol=0.03)
    assert agent.route().fault == "unlearnt"


def test_they_are_rewound_and_forgotten_as_any_other():
    agent = agent_of("actor-critic", "two-ways", initial_value=0.25)
    agent.run(500)
    snapshot = agent.snapshot()
    agent.run(5000)
    end = whole_state(agent)
    agent.forget()
    assert set(agent.state.v) == {0.25}
    agent.restore(snapshot, agent.table)
    agent.run(5000)
    assert whole_state(agent) == end


def test_a_race_shows_the_values_and_follows_the_policy():
    remote = Remote("S.G", [(name, {"alpha": 0.5, "gamma": 0.9}) for name in CATALOGUE], files=Files)
    remote.walk("RRRR")
    every_cell = {"rows": [0, 1], "cols": [0, 9]}
    remote.send("look", cell=1, why={"pane": 0, "action": LEFT}, layers=["truth", "wedges"], numbered=every_cell)
    for pane, planes in zip(remote.panes, remote.planes, strict=True):
        # V(1) goes to 0.5 and 0.75, and V(0) to 0.5 × 0.9 × 0.5.
        assert pane["inspection"]["q"] == [None, 0.75, None, 0.75]
        assert planes["numbers"][0, RIGHT] == pytest.approx(0.225)
        assert planes["heat"][1] > planes["heat"][0] >= RAMP_FIRST
        assert pane["truth"]["error"] is None
    assert [update["td_error"] for update in remote.panes[0]["inspection"]["updates"]] == [0.5, 1]
    # Both have the same values, and only the actor has a policy.
    assert [(planes["arrows"] & 7).tolist() for planes in remote.planes] == [[0, 0, 0], [RIGHT + 1, RIGHT + 1, 0]]
    assert [pane["route"] for pane in remote.panes] == [None, 2]
