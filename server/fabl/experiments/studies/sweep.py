"""One learner over a grid of one or two settings. The best point is then tried again on fresh seeds."""

import math
from dataclasses import replace

from fabl.experiments.cells import averages_heading, estimate_cell, failure_cells, failure_headings, with_interval
from fabl.experiments.charts.sweep import sweep_chart
from fabl.experiments.command import command_for
from fabl.experiments.contestants import Contestant, caveats, contestants_of
from fabl.experiments.plans import Sweep
from fabl.experiments.report import Cell, Report, ResultTable, TrialLink, key_of, sheet_of
from fabl.experiments.rounds import in_rounds
from fabl.experiments.runner import Testbed, TrialResult, run_trial
from fabl.experiments.scores import scoring_of
from fabl.experiments.setup import learner_files, setup_tables
from fabl.experiments.statistics import estimate, finite
from fabl.experiments.studies.best_point import BestPoint, Tried, point_in_words
from fabl.experiments.wording import name_of, trial_notes
from fabl.learning.catalogue import Catalogue
from fabl.learning.learner import Learner
from fabl.race.recipe import Pane
from fabl.runtime.job import Job
from fabl.settings import Settings


def sweep(plan: Sweep, job: Job, catalogue: Catalogue) -> Report:
    testbed, points = Testbed(plan.maze), plan.points()
    (contestant,) = contestants_of([plan.learner], catalogue)

    def trial(point: Settings, seed: int) -> TrialResult:
        return run_trial(plan, testbed, contestant.learner, {**plan.learner.settings, **point}, seed, job)[0]

    def scored(outcomes: list[list[TrialResult]]) -> list[Tried]:
        return [_tried(plan, "grid", *pair) for pair in zip(points, outcomes, strict=True)]

    def partial(outcomes: list[list[TrialResult]]) -> Report:
        return _report(plan, testbed, contestant, scored(outcomes), [])

    total = plan.trials_in_all
    grid = scored(in_rounds(job, trial, points, plan.seeds, partial, total=total))
    finalists = [BestPoint(plan, contestant.learner, grid).chosen.point, plan.present]
    fresh = in_rounds(job, trial, finalists, plan.fresh_seeds, None, len(points) * plan.trials, total)
    checks = [_tried(plan, *row) for row in zip(("fresh-best", "fresh-present"), finalists, fresh, strict=True)]
    return _report(plan, testbed, contestant, grid, checks)


def _pane(plan: Sweep, point: Settings) -> Pane:
    chosen = tuple(sorted({*(plan.learner.chosen or ()), *point}))
    return Pane(learner=plan.learner.learner, settings={**plan.learner.settings, **point}, chosen=chosen)


def _tried(plan: Sweep, stage: str, point: Settings, outcomes: list[TrialResult]) -> Tried:
    return Tried(stage, point, outcomes, estimate(map(scoring_of(plan).of, outcomes), plan.average))


def _report(plan: Sweep, testbed: Testbed, contestant: Contestant, grid: list[Tried], checks: list[Tried]) -> Report:
    scoring, learner, everything = scoring_of(plan), contestant.learner, [*grid, *checks]
    best = BestPoint(plan, learner, grid)
    chosen, answer = best.chosen, best.headline(checks)
    seeks_goal = not (learner.predicts or testbed.judge.endless)
    if seeks_goal and testbed.shortest is None and not math.isfinite(chosen.score.value):
        answer = "There is no path from the start to a goal, so there is no best."
    marked = grid.index(chosen) if best.exists else None
    link = TrialLink(label=point_in_words(learner, chosen.point), pane=0, seed=plan.fresh_seeds[0], steps=0)
    title = f"{contestant.label} on “{name_of(plan.maze)}”"
    rows = [
        {
            "maze": name_of(plan.maze),
            "learner": plan.learner.learner,
            "stage": tried.stage,
            **tried.point,
            "score": finite(scoring.of(trial)),
            **trial.plain(),
        }
        for tried in everything
        for trial in tried.outcomes
    ]
    return Report(
        plan=plan,
        title=f"A sweep of {title}",
        answer=answer,
        charts=[sweep_chart(plan, contestant, title, [tried.score for tried in grid], marked)],
        tables=[_grid_table(plan, learner, grid), _table(plan, learner, testbed, [chosen, *checks])],
        notes=[
            *caveats([replace(contestant, pane=_pane(plan, tried.point)) for tried in grid], plan.maze),
            *trial_notes((trial for tried in everything for trial in tried.outcomes), plan.budget),
        ],
        command=command_for(plan, [contestant]),
        keys=[key_of(contestant)],
        panes=[_pane(plan, chosen.point)],
        runs=[link] if checks and best.exists else [],
        setup=setup_tables(plan, [contestant]),
        learner_files=learner_files([contestant]),
        findings={
            "best": best.plain(checks),
            "summary": [{"stage": t.stage, "settings": t.point, "score": t.score.plain()} for t in everything],
        },
        sheets={"trials": sheet_of(rows)},
    )


def _grid_table(plan: Sweep, learner: Learner, grid: list[Tried]) -> ResultTable:
    scoring = scoring_of(plan)
    names = [[Cell(text=point_in_words(learner, {axis.setting: value})) for value in axis.values] for axis in plan.axes]
    columns = names[1] if len(names) > 1 else [Cell(text=scoring.label)]
    cells = iter(estimate_cell(tried.score, scoring.failure) for tried in grid)
    rows = [[name, *(next(cells) for _ in columns)] for name in names[0]]
    title = f"{scoring.label}: the {with_interval(plan.average, grid[0].score.trials)}"
    return ResultTable(title=title, head=[Cell(text="Setting"), *columns], rows=rows, charted=True)


def _seeds(outcomes: list[TrialResult]) -> str:
    first, last = outcomes[0].seed, outcomes[-1].seed
    return f"seeds {first} to {last}" if last > first else f"seed {first}"


def _table(plan: Sweep, learner: Learner, testbed: Testbed, shown: list[Tried]) -> ResultTable:
    scoring = scoring_of(plan)
    costs = {"steps": "Steps", **({"updates": "Updates"} if learner.plans else {})}
    names = {
        "grid": "Chosen, in the sweep",
        "fresh-best": "Chosen, on new seeds",
        "fresh-present": "Current, on new seeds",
    }
    rows = [
        [
            Cell(text=names[tried.stage], detail=_seeds(tried.outcomes)),
            Cell(text=point_in_words(learner, tried.point)),
            estimate_cell(tried.score, scoring.failure),
            *(estimate_cell(estimate((getattr(t, cost) for t in tried.outcomes), plan.average)) for cost in costs),
            *failure_cells(testbed, learner.predicts, tried.outcomes),
        ]
        for tried in shown
    ]
    head = [
        averages_heading("Run", plan.average, shown[0].score.trials),
        Cell(text="Settings"),
        Cell(text=scoring.label),
        *(Cell(text=label, detail="in all") for label in costs.values()),
        *failure_headings(testbed, learner.predicts),
    ]
    return ResultTable(title="The chosen point, tried again", head=head, rows=rows)
