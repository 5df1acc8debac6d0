"""Runs trials over seeds, on every core that a job has. Mazes and Othello both use it."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from fabl.runtime.job import Job

Group = TypeVar("Group")
Result = TypeVar("Result")


def in_rounds(
    job: Job,
    work: Callable[[Group, int], Result],
    groups: Sequence[Group],
    seeds: range,
    partial: Callable[[list[list[Result]]], object] | None = None,
    done_before: int = 0,
    total: int | None = None,
) -> list[list[Result]]:
    """Results as [group][trial]. All groups run one seed before any runs the next, so early results are comparable."""
    results: list[Result] = []

    def so_far() -> list[list[Result]]:
        whole_rounds = results[: len(results) - len(results) % len(groups)]
        return [whole_rounds[index :: len(groups)] for index in range(len(groups))]

    tasks = [(group, seed) for seed in seeds for group in groups]
    total = total or len(tasks)
    job.report(done_before, total)
    for result in job.map(lambda task: work(*task), tasks):
        results.append(result)
        show = (lambda: partial(so_far())) if partial and len(results) >= len(groups) else None
        job.report(done_before + len(results), total, show)
    return so_far()
