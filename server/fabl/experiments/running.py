"""Runs any plan."""

from fabl.experiments.plans import Compare, Paper, Plan, Survey, Sweep, panes_of
from fabl.experiments.report import Report
from fabl.experiments.studies.compare import compare
from fabl.experiments.studies.paper import paper
from fabl.experiments.studies.survey import survey
from fabl.experiments.studies.sweep import sweep
from fabl.homework.files import one_version
from fabl.runtime.job import Job


def run_experiment(plan: Plan, job: Job | None = None) -> Report:
    """By default on every core. The number of cores never changes the report."""
    with one_version(pane.learner for pane in panes_of(plan)):
        return _run(plan, job or Job())


def _run(plan: Plan, job: Job) -> Report:
    match plan.completed():
        case Compare() as completed:
            return compare(completed, job)
        case Paper() as completed:
            return paper(completed, job)
        case Sweep() as completed:
            return sweep(completed, job)
        case Survey() as completed:
            return survey(completed, job)
