"""Makes the kind of agent that a learner needs."""

from fabl.learning.agent import Agent
from fabl.learning.learner import Learner
from fabl.learning.settings import Settings
from fabl.learning.sweeper import Sweeper
from fabl.maze.table import Table


def new_agent(table: Table, learner: Learner, settings: Settings, seed: int) -> Agent:
    return (Agent if learner.walks else Sweeper)(table, learner, settings, seed)
