"""Agents whose steps are taken in another process, as those of a student's rule are.

They are slow, so they set the pace of a race. So does a loop that is not yet compiled.
"""

from collections.abc import Sequence
from typing import Protocol, cast

from fabl.learning.agent import MAX_STEPS, Agent
from fabl.learning.learner import Learner

# On a shared walk a follower cannot stop early, so it is given few steps at a time.
_MOST_SHARED_STEPS = 128


class Fault(Protocol):
    @property
    def text_without_file(self) -> str: ...

    @property
    def waiting(self) -> bool: ...

    @property
    def step(self) -> int: ...

    @property
    def line(self) -> int | None: ...


class ExternalAgent(Protocol):
    """What a race needs of such an agent, beside what every `Agent` does."""

    learner: Learner
    racing: bool
    """In a race, a fault stops only this agent. Elsewhere it raises InputError."""
    pace: int
    """About how many steps fit in a slice."""
    last_printed: str

    @property
    def fault(self) -> Fault | None: ...

    def work_ahead(self, steps: int, episodes: int) -> int:
        """Work out the next `run` without taking it. Returns how many of the steps there is time for."""


def as_external(agent: Agent) -> ExternalAgent | None:
    return None if agent.learner.file_version is None else cast(ExternalAgent, agent)


class ExternalPanes:
    def __init__(self, agents: Sequence[Agent]) -> None:
        self.agents = {pane: external for pane, agent in enumerate(agents) if (external := as_external(agent))}
        self._everyone = agents
        self.set_the_pace = False
        """Whether they decided the length of the last slice."""
        for agent in self.agents.values():
            agent.racing = True

    def has_run(self, pane: int) -> bool:
        """False if its code is not allowed to run, or cannot be loaded."""
        fault = self.agents[pane].fault if pane in self.agents else None
        return not fault or fault.step > 0

    def waiting(self) -> list[int]:
        """The panes whose code is not allowed to run."""
        return [pane for pane, agent in self.agents.items() if agent.fault and agent.fault.waiting]

    def limit_steps(self, steps: list[int], episodes: Sequence[int], alone: bool) -> list[int]:
        """`steps`, limited for all panes alike to what the slowest can take in one slice."""
        most = min(
            agent.steps_at_once(not alone) if wanted or not alone else MAX_STEPS
            for agent, wanted in zip(self._everyone, steps, strict=True)
        )
        if not self.agents:
            return [min(wanted, most) for wanted in steps]
        busy = {pane: agent for pane, agent in self.agents.items() if not agent.fault and (steps[pane] or not alone)}
        self.set_the_pace = bool(busy)
        most = min([most, max(steps), *(agent.pace for agent in busy.values())])
        for pane, agent in busy.items():
            if not alone:
                most = min(most, _MOST_SHARED_STEPS)
            elif (possible := agent.work_ahead(min(most, steps[pane]), episodes[pane])) < min(most, steps[pane]):
                most = possible
        return [min(wanted, most) for wanted in steps]
