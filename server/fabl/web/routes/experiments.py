"""The Experiments page, its jobs and its exports."""

from typing import Annotated, Any, TypedDict

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse, Response

from fabl.errors import Model
from fabl.experiments.exports import export
from fabl.experiments.plans import (
    ERROR_SCORES,
    MAX_LEARNERS,
    Axis,
    Compare,
    Limits,
    Paper,
    Plan,
    Survey,
    Sweep,
    can_vary,
    panes_of,
    require_within,
    usual_values,
)
from fabl.experiments.report import Report
from fabl.experiments.running import run_experiment
from fabl.experiments.scores import SCORES
from fabl.homework.files import file_versions
from fabl.lab.course_mazes import course_mazes
from fabl.lab.views.learners import LearnerDescription, describe_learners
from fabl.learning.catalogue import Catalogue
from fabl.maze.bundled import bundled_mazes
from fabl.maze.generators import GENERATORS
from fabl.maze.model import Maze
from fabl.race.recipe import Pane
from fabl.settings import Value
from fabl.web.jobs import JobResponse
from fabl.web.pages import page

router = APIRouter()

LIMITS = Limits(trials=5000, trials_in_all=5000, episodes=100_000, episodes_in_all=20_000_000)


class ExperimentRequest(Model):
    plan: Plan


class ScoreDescription(TypedDict):
    label: str
    help: str
    predicts: bool
    """Whether it is for the learners that predict, or for the others."""


class ExperimentsPage(TypedDict):
    plans: dict[str, Annotated[dict[str, Any], Plan]]
    """By kind: what the form begins with. The page adds the maze."""
    learners: list[LearnerDescription]
    usual: dict[str, dict[str, tuple[Value, ...]]]
    """By learner, and setting that can be varied: the values that a sweep tries when it is given none."""
    most_learners: int
    mazes: dict[str, Maze]
    course_mazes: dict[str, Maze]
    scores: dict[str, ScoreDescription]
    generators: dict[str, str]


class ExportRequest(Model):
    report: Report
    name: str


@router.get("/experiments")
def experiments_page(request: Request) -> HTMLResponse:
    files = request.app.state.learner_files
    course = course_mazes(request.app.state.config.mazes)[0]
    return page(request, "experiments.html", **_page_data(files.catalogue(files.names), course))


def _page_data(catalogue: Catalogue, course: dict[str, Maze]) -> ExperimentsPage:
    mazes = bundled_mazes()
    first = mazes["paper-multi"]
    sweep = Sweep(maze=first, learner=Pane(learner="monte-carlo"), axes=(Axis(setting="epsilon"),))
    plans: list[Plan] = [Compare(maze=first), Paper(), sweep, Survey()]
    return {
        "plans": {plan.kind: plan.model_dump(exclude={"maze"}) for plan in plans},
        "learners": describe_learners(catalogue),
        "usual": {
            name: {item.name: usual_values(item) for item in row.settings if can_vary(row, item)}
            for name, row in catalogue.items()
        },
        "most_learners": MAX_LEARNERS,
        "mazes": dict(mazes),
        "course_mazes": course,
        "scores": {
            name: {"label": scoring.label, "help": scoring.help, "predicts": name in ERROR_SCORES}
            for name, scoring in SCORES.items()
        },
        "generators": {name: generator.label for name, generator in GENERATORS.items()},
    }


@router.post("/api/experiments")
def run(wanted: ExperimentRequest, request: Request) -> Response:
    catalogue = request.app.state.learner_files.catalogue(pane.learner for pane in panes_of(wanted.plan))
    plan = wanted.plan.completed(catalogue)
    require_within(LIMITS, plan)
    return JobResponse(lambda job: run_experiment(plan, job, catalogue), plan, file_versions(catalogue))


@router.post("/api/experiments/export")
def export_file(wanted: ExportRequest) -> Response:
    """The server keeps no report, so the page sends its own back."""
    return Response(export(wanted.report, wanted.name), media_type="application/octet-stream")
