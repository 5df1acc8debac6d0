"""The own learners of one race. They are slow, so they set its pace, as does a loop that is not yet compiled."""

from collections.abc import Sequence

from fabl.homework.agent import OwnAgent
from fabl.learning.agent import MAX_STEPS, Agent

# What a step or an update in plain Python costs, in compiled ones.
_WORK_A_STEP = 300
# On a shared walk a follower cannot stop short, so it is given few steps at a time.
_MOST_SHARED_STEPS = 128


class ExternalPanes:
    def __init__(self, agents: Sequence[Agent]) -> None:
        self.agents = {pane: agent for pane, agent in enumerate(agents) if isinstance(agent, OwnAgent)}
        self._everyone = agents
        self.set_the_pace = False
        """Whether they decided the length of the last slice."""
        for agent in self.agents.values():
            agent.racing = True

    def work(self) -> int:
        return _WORK_A_STEP * sum(agent.steps + agent.progress.updates for agent in self.agents.values())

    def affordable(self, steps: list[int], episodes: Sequence[int], alone: bool) -> list[int]:
        """`steps`, cut for all panes alike to what these can take in a moment."""
        most = min(
            agent.steps_at_once(not alone) if wanted or not alone else MAX_STEPS
            for agent, wanted in zip(self._everyone, steps, strict=True)
        )
        busy = {pane: agent for pane, agent in self.agents.items() if not agent.fault and (steps[pane] or not alone)}
        self.set_the_pace = bool(busy)
        most = min([most, max(steps), *(agent.pace for agent in busy.values())])
        for pane, agent in busy.items():
            if not alone:
                most = min(most, _MOST_SHARED_STEPS)
            elif (possible := agent.rehearse(min(most, steps[pane]), episodes[pane])) < min(most, steps[pane]):
                most = possible
        return [min(wanted, most) for wanted in steps]
