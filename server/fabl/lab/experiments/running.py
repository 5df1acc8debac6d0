"""Runs any plan."""

from fabl.lab.crew import Crew
from fabl.lab.experiments.compare import compare
from fabl.lab.experiments.paper import paper
from fabl.lab.experiments.plans import Compare, Paper, Plan, Survey, Sweep
from fabl.lab.experiments.report import Report
from fabl.lab.experiments.survey import survey
from fabl.lab.experiments.sweep import sweep


def run_experiment(plan: Plan, crew: Crew | None = None) -> Report:
    """By default on every core. The number of cores never changes the report."""
    crew = crew or Crew()
    match plan.completed():
        case Compare() as completed:
            return compare(completed, crew)
        case Paper() as completed:
            return paper(completed, crew)
        case Sweep() as completed:
            return sweep(completed, crew)
        case Survey() as completed:
            return survey(completed, crew)
