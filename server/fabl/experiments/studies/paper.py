"""The FABL paper's experiment: its two figures, and its claims beside our measurements."""

import math
from dataclasses import asdict

from fabl.experiments.charts.curves import BANDS, MEASURES, add_to_sheet, curve_figure, curves_of, sample
from fabl.experiments.command import command_for
from fabl.experiments.contestants import Contestant, contestants_of, setting_in_words
from fabl.experiments.plans import Average, Paper, panes_of
from fabl.experiments.report import Cell, Chart, Option, Report, ResultTable, Sheet, key_of, sheet_of
from fabl.experiments.rounds import in_rounds
from fabl.experiments.runner import Testbed, run_trial
from fabl.experiments.statistics import finite
from fabl.experiments.studies.claims import FEW_EPISODES, MAZES, MULTI, SINGLE, Claim, PaperTrial, Trials, judge
from fabl.experiments.wording import budget_notes, plural
from fabl.learning.agent import Agent
from fabl.learning.catalogue import PAPER_LEARNERS, Catalogue
from fabl.maze.bundled import bundled_mazes
from fabl.race.recipe import completed_panes
from fabl.runtime.job import Job

_FIGURES = {MULTI: "Several routes, as in figure 4", SINGLE: "One route, as in figure 5"}
# The paper plots means. A route has no mean while any trial lacks one.
_AVERAGES: dict[str, Average] = {"steps": "mean", "route": "median"}


def paper(plan: Paper, job: Job, catalogue: Catalogue) -> Report:
    testbeds = {maze: Testbed(bundled_mazes()[maze]) for maze in MAZES}
    contestants = {
        maze: contestants_of(completed_panes(panes_of(plan), testbed.maze, catalogue), catalogue)
        for maze, testbed in testbeds.items()
    }
    groups = {(maze, contestant.pane.learner): contestant for maze in MAZES for contestant in contestants[maze]}

    def trial(group: tuple[str, str], seed: int) -> PaperTrial:
        testbed, learner, settings = testbeds[group[0]], groups[group].learner, groups[group].pane.settings
        seen: list[tuple[float, int]] = []

        def after_first(agent: Agent) -> None:
            seen.append((testbed.hit_rate(agent), agent.updates))

        outcome, episodes = run_trial(plan, testbed, learner, settings, seed, job, after_first)
        routes = [route if route > 0 else math.inf for route in episodes["route"][:FEW_EPISODES].tolist()]
        return PaperTrial(sample(outcome, episodes, plan.episodes, plan.budget), routes[0], routes[-1], *seen[0])

    def report(trials: list[list[PaperTrial]]) -> Report:
        return _report(plan, testbeds, contestants, dict(zip(groups, trials, strict=True)))

    return report(in_rounds(job, trial, list(groups), plan.seeds, report))


def _report(
    plan: Paper, testbeds: dict[str, Testbed], contestants: dict[str, list[Contestant]], trials: Trials
) -> Report:
    count = len(trials[SINGLE, "fabl"])
    claims = judge(trials) if count == plan.trials else []
    charts, curves = _charts(plan, testbeds, contestants, trials)
    held = sum(claim.holds for claim in claims)
    rows = [
        {"maze": maze, "learner": name, **trial.sampled.outcome.plain(), "hit_rate": trial.hit_rate}
        for (maze, name), group in trials.items()
        for trial in group
    ]
    return Report(
        plan=plan,
        title="The FABL paper, reproduced",
        answer=f"{held} of the paper's {len(claims)} claims hold here."
        if claims
        else "The claims are checked when every trial has finished.",
        options=[Option(name="measure", label="Show", choices={m: MEASURES[m] for m in _AVERAGES}, first="steps")],
        charts=charts,
        tables=[_table(plan, count, claims)],
        notes=[
            _what_is_ours(contestants[MULTI], claims),
            *budget_notes((trial.sampled.outcome for group in trials.values() for trial in group), plan.budget),
        ],
        command=command_for(plan, contestants[MULTI]),
        keys=list(map(key_of, contestants[MULTI])),
        findings={
            "claims": [
                {**asdict(claim), "values": {name: finite(value) for name, value in claim.values.items()}}
                for claim in claims
            ],
            "settings": {maze: {c.pane.learner: c.pane.settings for c in contestants[maze]} for maze in MAZES},
        },
        sheets={"trials": sheet_of(rows), "curves": curves},
    )


def _charts(
    plan: Paper, testbeds: dict[str, Testbed], contestants: dict[str, list[Contestant]], trials: Trials
) -> tuple[list[Chart], Sheet]:
    charts: list[Chart] = []
    sheet: Sheet = {}
    for measure, average in _AVERAGES.items():
        for maze, title in _FIGURES.items():
            groups = [[trial.sampled for trial in trials[maze, name]] for name in PAPER_LEARNERS]
            curves = curves_of(contestants[maze], groups, "episodes", plan.episodes, average)[measure]
            figure = curve_figure(f"{MEASURES[measure]}. {title}", curves, measure, "episodes", testbeds[maze].shortest)
            caption = f"{title}: {average} and {BANDS[average]}."
            charts.append(Chart(name=f"{maze}-{measure}", caption=caption, figure=figure, view={"measure": measure}))
            add_to_sheet(sheet, curves, maze=maze, measure=measure, against="episodes", average=average)
    return charts, sheet


def _table(plan: Paper, trials: int, claims: list[Claim]) -> ResultTable:
    head = [
        Cell(text="Claim", detail="and our rule for it"),
        Cell(text="The paper"),
        Cell(text="Ours", detail="± is a 95% interval"),
        Cell(text="Verdict"),
    ]
    title = f"{plural(trials, 'trial')} of {plural(plan.episodes, 'episode')}"
    return ResultTable(title=title, head=head, rows=list(map(_row, claims)))


def _row(claim: Claim) -> list[Cell]:
    verdict = Cell(text="holds", tone="good") if claim.holds else Cell(text="differs", tone="bad")
    return [Cell(text=claim.claim, detail=claim.rule), Cell(text=claim.paper), Cell(text=claim.measured), verdict]


def _what_is_ours(contestants: list[Contestant], claims: list[Claim]) -> str:
    settings = "; ".join(
        f"{contestant.label} "
        + ", ".join(
            setting_in_words(setting, contestant.pane.settings[setting.name])
            for setting in contestant.learner.settings
            if setting.name in ("alpha", "gamma", "epsilon")
        )
        for contestant in contestants
    )
    note = (
        f"The mazes and the settings are ours ({settings}). The paper gives no settings, our copy lacks its mazes, "
        "and its 90% comes from another maze. We read its final figures as greedy routes."
    )
    monte_carlo = next((claim for claim in claims if claim.name == "final-monte-carlo"), None)
    if monte_carlo and not monte_carlo.holds and monte_carlo.values["route"] > float(monte_carlo.paper):
        note += " Our Monte Carlo is worse than theirs."
    return note
