"""Runs any plan."""

from fabl.experiments.plans import Compare, Paper, Plan, Survey, Sweep
from fabl.experiments.report import Report
from fabl.experiments.studies.compare import compare
from fabl.experiments.studies.paper.study import paper
from fabl.experiments.studies.survey import survey
from fabl.experiments.studies.sweep import sweep
from fabl.learning.catalogue import LEARNERS, Catalogue
from fabl.runtime.job import Job


def run_experiment(plan: Plan, job: Job | None = None, catalogue: Catalogue = LEARNERS) -> Report:
    """By default on every core. The number of cores never changes the report."""
    job = job or Job()
    match plan.completed(catalogue):
        case Compare() as completed:
            return compare(completed, job, catalogue)
        case Paper() as completed:
            return paper(completed, job, catalogue)
        case Sweep() as completed:
            return sweep(completed, job, catalogue)
        case Survey() as completed:
            return survey(completed, job, catalogue)
