"""Any learners in one maze, over many seeds."""

import math
from collections.abc import Callable
from functools import partial

from fabl.experiments.cells import HEADINGS, averages_heading, estimate_cell, failure_cells, failure_headings
from fabl.experiments.charts.curves import (
    BANDS,
    CLOCKS,
    MEASURES,
    Sampled,
    add_to_sheet,
    curve_figure,
    curves_of,
    sample,
)
from fabl.experiments.charts.trials import SYMBOLS, trial_in_words, trials_chart
from fabl.experiments.command import command_for
from fabl.experiments.contestants import Contestant, caveats, contestants_of
from fabl.experiments.plans import Compare
from fabl.experiments.report import Cell, Chart, Option, Report, ResultTable, Sheet, TrialLink, key_of, sheet_of
from fabl.experiments.rounds import in_rounds
from fabl.experiments.runner import Testbed, TrialResult, run_trial
from fabl.experiments.setup import learner_files, setup_tables
from fabl.experiments.statistics import Estimate, estimate
from fabl.experiments.studies.pairs import Pairs
from fabl.experiments.wording import name_of, number, plural, trial_notes
from fabl.learning.catalogue import Catalogue
from fabl.race.numbers import formatter_for, percent
from fabl.runtime.job import Job
from fabl.wording import listed

_ERRORS, _COSTS = ("final_error", "mean_error"), ("steps", "updates")


def compare(plan: Compare, job: Job, catalogue: Catalogue) -> Report:
    testbed, contestants = Testbed(plan.maze), contestants_of(plan.learners, catalogue)

    def trial(contestant: Contestant, seed: int) -> Sampled:
        outcome, episodes = run_trial(plan, testbed, contestant.learner, contestant.pane.settings, seed, job)
        return sample(outcome, episodes, plan.episodes, plan.budget)

    report = partial(_report, plan, testbed, contestants)
    return report(in_rounds(job, trial, contestants, plan.seeds, report))


def _report(plan: Compare, testbed: Testbed, contestants: list[Contestant], trials: list[list[Sampled]]) -> Report:
    outcomes = [[trial.outcome for trial in group] for group in trials]
    predicts = _predict(contestants)
    names = [name for name in HEADINGS if name in _COSTS or (name in _ERRORS) == predicts]
    found = [
        {name: estimate((getattr(trial, name) for trial in group), plan.average) for name in names}
        for group in outcomes
    ]
    pairs = Pairs(testbed.judge, [contestant.label for contestant in contestants], outcomes, plan.average, contestants)
    by_return = not (predicts or testbed.judge.by_route)
    maze = name_of(plan.maze)
    options, charts, curves = _curves(plan, testbed, contestants, trials)
    everything = [(index, trial) for index, group in enumerate(outcomes) for trial in group]
    rows = [
        {"maze": maze, "learner": contestants[index].pane.learner, "label": contestants[index].label, **trial.plain()}
        for index, trial in everything
    ]
    return Report(
        plan=plan,
        title=f"{listed([contestant.label for contestant in contestants])} on “{maze}”",
        answer=pairs.headline() if predicts else _answer(testbed, pairs, _return_writer(testbed, found)),
        options=options,
        charts=[*charts, trials_chart(maze, testbed, contestants, outcomes)],
        tables=[_table(plan, testbed, contestants, outcomes, found), *pairs.tables()],
        notes=[*caveats(contestants, plan.maze), *trial_notes((trial for _, trial in everything), plan.budget)],
        command=command_for(plan, contestants),
        keys=list(map(key_of, contestants, SYMBOLS.values())),
        panes=list(plan.learners),
        runs=[
            TrialLink(
                label=trial_in_words(testbed, contestants[at], trial), pane=at, seed=trial.seed, steps=trial.steps
            )
            for at, trial in everything
        ],
        setup=setup_tables(plan, contestants),
        learner_files=learner_files(contestants),
        findings={
            "shortest_steps": testbed.shortest,
            "judged_at_gamma": testbed.judge.gamma if by_return else None,
            "best_return": testbed.judge.best if by_return else None,
            "pairs": pairs.plain(),
            "summary": [
                {"label": contestant.label, **{name: value.plain() for name, value in row.items()}}
                for contestant, row in zip(contestants, found, strict=True)
            ],
        },
        sheets={"trials": sheet_of(rows), **({"curves": curves} if curves else {})},
    )


def _predict(contestants: list[Contestant]) -> bool:
    """A completed plan has only learners that predict, or none."""
    return contestants[0].learner.predicts


def _curves(
    plan: Compare, testbed: Testbed, contestants: list[Contestant], trials: list[list[Sampled]]
) -> tuple[list[Option], list[Chart], Sheet]:
    backtracks = any(contestant.backtracks for contestant in contestants)
    clocks = [clock for clock in CLOCKS if clock == "steps" or not backtracks]
    charts: list[Chart] = []
    sheet: Sheet = {}
    count = len(trials[0])
    for clock in clocks:
        last = plan.episodes if clock == "episodes" else plan.budget
        for measure, curves in curves_of(contestants, trials, clock, last, plan.average).items():
            if not curves or (testbed.judge.endless and measure in ("steps", "route")):
                continue
            title = f"{MEASURES[measure]} on “{name_of(plan.maze)}”"
            caption = (
                f"The {plan.average} of {count:,} trials, and {BANDS[plan.average]}." if count > 1 else "One trial."
            )
            if measure == "route":
                caption += f" No line where {'half have' if plan.average == 'median' else 'any has'} no route."
                caption += " Routes are traced as if no move slipped." * testbed.judge.slips
            elif backtracks:
                caption += " BackTrack's episodes do not all begin at the start."
            if measure == "total":
                caption += " An episode's rewards count when it ends. A line ends with its shortest trial."
            figure = curve_figure(title, curves, measure, clock, testbed.shortest)
            view = {"measure": measure, "clock": clock}
            charts.append(Chart(name=f"{measure}-by-{clock}", caption=caption, figure=figure, view=view))
            add_to_sheet(sheet, curves, measure=measure, against=clock, average=plan.average)
    measures = {chart.view["measure"]: MEASURES[chart.view["measure"]] for chart in charts}
    all_walk_alike = not backtracks and all(contestant.learner.walks for contestant in contestants)
    first = "error" if _predict(contestants) else "steps" if all_walk_alike else "route"
    judge = testbed.judge
    if "return" in measures and (judge.slips or judge.endless or (all_walk_alike and not judge.by_route)):
        first = "return"
    options = [
        Option(name="measure", label="Show", choices=measures, first=first),
        Option(name="clock", label="against", choices={clock: CLOCKS[clock] for clock in clocks}, first=clocks[0]),
    ]
    return options if charts else [], charts, sheet


def _table(
    plan: Compare,
    testbed: Testbed,
    contestants: list[Contestant],
    outcomes: list[list[TrialResult]],
    found: list[dict[str, Estimate]],
) -> ResultTable:
    backtracks, plans = any(c.backtracks for c in contestants), any(c.learner.plans for c in contestants)
    returns = {t.mean_return for c, group in zip(contestants, outcomes, strict=True) if c.learner.walks for t in group}
    judge, predicts = testbed.judge, _predict(contestants)
    wanted = {
        "episodes_to_route": not backtracks and judge.by_route,
        "steps_to_route": not (judge.slips or judge.endless),
        "final_route": not (judge.slips or judge.endless),
        "success": judge.slips and not judge.endless,
        "policy_return": not judge.by_route,
        "mean_return": not backtracks and bool(returns - {plan.maze.rules.goal_reward, -math.inf}),
        "final_error": True,
        "mean_error": True,
        "steps": backtracks or plans,
        "updates": plans,
    }
    columns = [name for name in found[0] if wanted[name]]
    write = number if predicts else _return_writer(testbed, found)

    def cell(contestant: Contestant, name: str, value: Estimate) -> Cell:
        match name:
            case "success":
                return estimate_cell(value, write=percent)
            case "policy_return":
                return estimate_cell(value, "endless", write)
            case "mean_return" if not contestant.learner.walks:
                return Cell(text="–")
            case "mean_return" | "mean_error":
                return estimate_cell(value, "stopped")
        return estimate_cell(value)

    rows = [
        [
            Cell(text=contestant.label, key=key_of(contestant)),
            *(cell(contestant, name, row[name]) for name in columns),
            *failure_cells(testbed, predicts, group),
        ]
        for contestant, group, row in zip(contestants, outcomes, found, strict=True)
    ]
    head = [
        averages_heading("Learner", plan.average, len(outcomes[0])),
        *(HEADINGS[name] for name in columns),
        *failure_headings(testbed, predicts),
    ]
    return ResultTable(
        title=f"{plural(len(outcomes[0]), 'trial')} of {plural(plan.episodes, 'episode')}", head=head, rows=rows
    )


def _answer(testbed: Testbed, pairs: Pairs, write: Callable[[float], str]) -> str:
    if testbed.shortest is None and not testbed.judge.endless:
        return "There is no path from the start to a goal, so no trial can succeed."
    if testbed.judge.by_route:
        return pairs.headline()
    best = testbed.judge.best
    # An episode's return can be higher, by luck or because it is not discounted.
    what = "best policy's" if testbed.judge.endless or testbed.maze.noise else "best possible"
    return pairs.headline(write) + ("" if best is None else f" The {what} return is {write(best)}.")


def _return_writer(testbed: Testbed, found: list[dict[str, Estimate]]) -> Callable[[float], str]:
    values = [row["policy_return"].value for row in found if not math.isnan(row["policy_return"].value)]
    return formatter_for([*values, testbed.judge.best] if values else [])
