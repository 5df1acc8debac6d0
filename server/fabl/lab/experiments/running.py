"""Runs any plan."""

from fabl.lab.crew import Crew
from fabl.lab.experiments.compare import compare
from fabl.lab.experiments.paper import paper
from fabl.lab.experiments.plans import Compare, Paper, Plan, Survey, Sweep, panes_of
from fabl.lab.experiments.report import Report
from fabl.lab.experiments.survey import survey
from fabl.lab.experiments.sweep import sweep
from fabl.lab.own.rows import one_version


def run_experiment(plan: Plan, crew: Crew | None = None) -> Report:
    """By default on every core. The number of cores never changes the report."""
    with one_version(pane.learner for pane in panes_of(plan)):
        return _run(plan, crew or Crew())


def _run(plan: Plan, crew: Crew) -> Report:
    match plan.completed():
        case Compare() as completed:
            return compare(completed, crew)
        case Paper() as completed:
            return paper(completed, crew)
        case Sweep() as completed:
            return sweep(completed, crew)
        case Survey() as completed:
            return survey(completed, crew)
