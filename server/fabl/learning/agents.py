"""Makes the kind of agent that a learner needs."""

from fabl.learning.agent import Agent
from fabl.learning.learner import Learner
from fabl.learning.rule import Rule
from fabl.learning.settings import Settings
from fabl.learning.sweeper import Sweeper
from fabl.maze.table import Table

AGENT_FOR_RULE: dict[type[Rule], type[Agent]] = {}
"""For kinds of rule that are not compiled, and so bring an agent of their own."""


def new_agent(table: Table, learner: Learner, settings: Settings, seed: int) -> Agent:
    kind = AGENT_FOR_RULE.get(type(learner.rule), Agent if learner.walks else Sweeper)
    return kind(table, learner, settings, seed)
