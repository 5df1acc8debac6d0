"""A report as files: tidy CSV, JSON that runs again, and one HTML page that needs nothing else."""

import json
from typing import Any

from pydantic import ConfigDict

from fabl.data import STATIC, TEMPLATES
from fabl.documents import csv_text, read_json
from fabl.errors import InputError, Model, reading_a_file
from fabl.experiments.charts.figures import plotly_script
from fabl.experiments.charts.maze import picture_of
from fabl.experiments.plans import ERROR_SCORES, Compare, Plan, Sweep
from fabl.experiments.report import LearnerFile, Report
from fabl.palette import css_variables

FORMAT, VERSION = "fabl-experiment", 2
# Room for the largest report.
MAX_FILE_BYTES = 128 * 2**20


def file_names(report: Report) -> list[str]:
    kind = report.plan.kind
    return [f"{kind}.html", f"{kind}.json", *(f"{kind}-{sheet}.csv" for sheet in report.sheets)]


def export(report: Report, name: str) -> bytes:
    """The file that has one of `file_names`."""
    if name not in file_names(report):
        raise InputError(f"This report can be saved as {', '.join(file_names(report))}.")
    if name.endswith(".html"):
        return _html(report).encode()
    if name.endswith(".json"):
        return json.dumps(document(report), indent=1).encode() + b"\n"
    sheet = report.sheets[name.removesuffix(".csv").partition("-")[2]]
    # Without the byte order mark, Excel garbles Greek letters.
    return csv_text([sheet, *zip(*sheet.values(), strict=True)]).encode("utf-8-sig")


def document(report: Report) -> dict[str, Any]:
    trials = report.sheets["trials"]
    return {
        "format": FORMAT,
        "version": _version_for(report.plan),
        "plan": report.plan.model_dump(mode="json"),
        "command": report.command,
        "answer": report.answer,
        "notes": report.notes,
        "learner_files": [file.model_dump() for file in report.learner_files],
        **report.findings,
        "trials": [dict(zip(trials, row, strict=True)) for row in zip(*trials.values(), strict=True)],
    }


def _version_for(plan: Plan) -> int:
    """The oldest that can hold it, so that an older lab opens every file that it can."""
    new_maze = isinstance(plan, Compare | Sweep) and plan.maze.version > 1
    return 2 if new_maze or (isinstance(plan, Sweep) and plan.score in ERROR_SCORES) else 1


class SavedExperiment(Model):
    """What is read of an exported document. Its results are not."""

    model_config = ConfigDict(extra="ignore")

    plan: Plan
    learner_files: tuple[LearnerFile, ...] = ()


def read_experiment(data: bytes) -> SavedExperiment:
    found = read_json(data, FORMAT, VERSION, MAX_FILE_BYTES)
    if not isinstance(found.get("plan"), dict):
        raise InputError("It has no 'plan' that describes an experiment.")
    if found["plan"].get("kind") == "paper":  # a file from before there was any tuning gives the trials that it holds
        found["plan"].setdefault("tuning", "none")
    with reading_a_file():
        return SavedExperiment.model_validate(found)


def _html(report: Report) -> str:
    from jinja2 import Environment, FileSystemLoader

    template = Environment(loader=FileSystemLoader(TEMPLATES), autoescape=True).get_template("experiments-report.html")
    styles = [(STATIC / "css" / f"{name}.css").read_text("utf-8") for name in ("theme", "experiments-report")]
    mazes = [report.plan.maze] if isinstance(report.plan, Compare | Sweep) else report.mazes
    return template.render(
        report=report,
        pictures=list(map(picture_of, mazes)),
        styles=[css_variables(), *styles],
        plotly=plotly_script().read_text("utf-8"),
    )
