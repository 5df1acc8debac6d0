"""The Experiments page, its jobs and its exports."""

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse, Response

from fabl.errors import Model
from fabl.experiments.exports import export
from fabl.experiments.plans import (
    MAX_LEARNERS,
    Compare,
    Limits,
    Paper,
    Plan,
    Survey,
    Sweep,
    panes_of,
    require_within,
    usual_values,
)
from fabl.experiments.report import Report
from fabl.experiments.running import run_experiment
from fabl.experiments.scores import SCORES
from fabl.homework.files import reload_saved, versions_of
from fabl.lab.views.learners import describe_learners
from fabl.learning.catalogue import LEARNERS
from fabl.maze.bundled import bundled_mazes
from fabl.maze.generators import GENERATORS
from fabl.web.jobs import JobResponse
from fabl.web.pages import page

router = APIRouter()

LIMITS = Limits(trials=5000, trials_in_all=5000, episodes=100_000, episodes_in_all=20_000_000)


class ExperimentRequest(Model):
    plan: Plan


class Export(Model):
    report: Report
    name: str


@router.get("/experiments")
def experiments_page(request: Request) -> HTMLResponse:
    reload_saved(LEARNERS)
    mazes = bundled_mazes()
    first = mazes["paper-multi"]
    sweep = Sweep.model_validate(
        {"maze": first, "learner": {"learner": "monte-carlo"}, "axes": [{"setting": "epsilon"}]}
    )
    plans: list[Plan] = [Compare(maze=first), Paper(), sweep, Survey()]
    return page(
        request,
        "experiments.html",
        plans={plan.kind: plan.model_dump(exclude={"maze"}) for plan in plans},
        learners=describe_learners(),
        usual={name: {item.name: usual_values(item) for item in row.settings} for name, row in LEARNERS.items()},
        most_learners=MAX_LEARNERS,
        mazes={name: maze.model_dump() for name, maze in mazes.items()},
        scores={name: {"label": scoring.label, "help": scoring.help} for name, scoring in SCORES.items()},
        generators={name: generator.label for name, generator in GENERATORS.items()},
    )


@router.post("/api/experiments")
def run(request: ExperimentRequest) -> Response:
    reload_saved(learners := [pane.learner for pane in panes_of(request.plan)])
    versions = versions_of(learners)
    plan = request.plan.completed()
    require_within(LIMITS, plan)
    return JobResponse(lambda job: run_experiment(plan, job), plan, versions)


@router.post("/api/experiments/export")
def export_file(wanted: Export) -> Response:
    """The server keeps no report, so the page sends its own back."""
    return Response(export(wanted.report, wanted.name), media_type="application/octet-stream")
