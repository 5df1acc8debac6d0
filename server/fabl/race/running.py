"""Runs one agent in slices. Every trial does so, from Python, a command, an experiment or a benchmark."""

import time
from collections.abc import Iterable

from fabl.learning.agent import MAX_EPISODES, MAX_STEPS, Agent, Episodes, joined
from fabl.race.external import as_external
from fabl.runtime.job import Job
from fabl.runtime.slices import SLICE_SECONDS, SliceSize

_MOST_STEPS_A_SLICE = 1 << 18
# With traces or planning, a step can suddenly cost a hundred times more, so those slices stay short.
_MOST_UNEVEN_STEPS_A_SLICE = 1 << 12


def slice_size_for(agents: Iterable[Agent]) -> SliceSize:
    even = all(agent.learner.rule.fast_path and not agent.learner.plans for agent in agents)
    return SliceSize(_MOST_STEPS_A_SLICE if even else _MOST_UNEVEN_STEPS_A_SLICE)


def run_episodes(
    agent: Agent,
    episodes: int = MAX_EPISODES,
    steps: int = MAX_STEPS,
    *,
    until_settled: bool = False,
    job: Job | None = None,
) -> Episodes:
    """Run until the agent has finished `episodes` or taken `steps`, both counted from its beginning.

    Returns the episodes that ended in this call. Between slices Ctrl-C is noticed, and the `job`, whose turn it must
    be, can stop or let others work.
    """
    # With no job, no other work waits for a turn, and longer slices are faster.
    size = slice_size_for([agent]) if job else SliceSize(4 * _MOST_STEPS_A_SLICE)
    external, steps = as_external(agent), min(steps, MAX_STEPS)
    batches, paused = [], time.perf_counter()
    while (before := agent.steps) < steps and agent.episodes < episodes and not (until_settled and agent.settled):
        # An external agent knows its pace better than the clock here, which also counts waiting for its process.
        count, began = min(external.pace if external else size.steps, steps - before), time.perf_counter()
        batches.append(run_slice(agent, count, episodes - agent.episodes, until_settled))
        now = time.perf_counter()
        size.adapt(agent.steps - before, now - began)
        if job and now - paused > SLICE_SECONDS:
            job.pause()
            paused = time.perf_counter()
    return joined(batches)


def run_slice(agent: Agent, steps: int, episodes: int, until_settled: bool) -> Episodes:
    """As `agent.run`. With `until_settled`, a planner that does not walk ends at the sweep that settles it."""
    if agent.learner.walks or not until_settled:
        return agent.run(steps, episodes)
    last_step, last_sweep, sweeps = agent.steps + steps, agent.episodes + episodes, []
    while agent.steps < last_step and agent.episodes < last_sweep and not agent.settled:
        sweeps.append(agent.run(last_step - agent.steps, 1))
    return joined(sweeps)
