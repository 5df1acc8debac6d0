"""The FABL paper's closing question: on which problems does it do well? Generated mazes, by size and by loops."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from fabl.experiments.cells import (
    CUT_OFF_HEADING,
    TALLY,
    averages_heading,
    cut_off_cell,
    estimate_cell,
    paired_cell,
    with_interval,
)
from fabl.experiments.charts import figures
from fabl.experiments.command import command_for
from fabl.experiments.contestants import Contestant, caveats, contestants_of
from fabl.experiments.plans import Survey
from fabl.experiments.report import Cell, Chart, Option, Report, ResultTable, key_of, sheet_of
from fabl.experiments.rounds import in_rounds
from fabl.experiments.runner import Testbed, TrialResult, run_trial
from fabl.experiments.setup import learner_files, setup_tables
from fabl.experiments.statistics import Estimate, Paired, estimate, judged_together, paired
from fabl.experiments.wording import plural, trial_notes
from fabl.learning.agent import MAX_STEPS, new_agent
from fabl.learning.catalogue import LEARNERS, Catalogue
from fabl.learning.defaults import resolve
from fabl.maze.generators import GENERATORS, Blueprint, generate
from fabl.maze.model import Maze
from fabl.race.running import run_episodes
from fabl.runtime.job import Job

Kind = tuple[int, float]
"""A size, and a share of walls taken away."""

_MEASURES = {"steps_to_route": "Steps to a route", "route_over_shortest": "Route over shortest"}


@dataclass(frozen=True)
class _MazeTrials:
    """One maze, and each learner's trial in it."""

    shortest: int
    hit_rate: float
    outcomes: list[TrialResult]


@dataclass(frozen=True)
class _Summary:
    hit_rate: Estimate
    learners: list[dict[str, Estimate]]
    outcomes: list[TrialResult]


def survey(plan: Survey, job: Job, catalogue: Catalogue) -> Report:
    contestants = contestants_of(plan.learners, catalogue)
    kinds = [(size, loops) for size in plan.sizes for loops in plan.loops]

    def try_maze(kind: Kind, seed: int) -> _MazeTrials:
        testbed = Testbed(_maze(plan, kind, seed))
        outcomes = []
        for contestant in contestants:
            settings = resolve(contestant.learner, testbed.maze, contestant.pane.settings)
            outcomes.append(run_trial(plan, testbed, contestant.learner, settings, seed, job)[0])
        return _MazeTrials(testbed.shortest or 0, _hit_rate(testbed, seed, job), outcomes)

    def report(tried: list[list[_MazeTrials]]) -> Report:
        return _report(plan, contestants, dict(zip(kinds, tried, strict=True)))

    examples = [_maze(plan, (plan.sizes[-1], loops), plan.seed) for loops in plan.loops]
    return report(in_rounds(job, try_maze, kinds, plan.seeds, report)).model_copy(update={"mazes": examples})


def _maze(plan: Survey, kind: Kind, seed: int) -> Maze:
    size, loops = kind
    maze = generate(Blueprint(generator=plan.generator, rows=size, cols=size, loops=loops, seed=seed))
    return maze.model_copy(update={"name": f"Seed {seed}, with {100 * loops:g}% of the walls removed"})


def _sides(contestants: list[Contestant]) -> tuple[int, int]:
    """The headline is about FABL, or else the last learner, set against the first of the others."""
    names = [contestant.pane.learner for contestant in contestants]
    own = names.index("fabl") if "fabl" in names else len(names) - 1
    return own, int(own == 0)


def _pairs(contestants: list[Contestant], tried: dict[Kind, list[_MazeTrials]]) -> dict[Kind, Paired]:
    def pair(mazes: list[_MazeTrials]) -> Paired:
        ours, theirs = ([maze.outcomes[side].steps_to_route for maze in mazes] for side in _sides(contestants))
        return paired(ours, theirs)

    return judged_together({kind: pair(mazes) for kind, mazes in tried.items() if len(contestants) > 1})


def _hit_rate(testbed: Testbed, seed: int, job: Job) -> float:
    """Of a random walk to the goal, which is FABL's first episode."""
    fabl = LEARNERS["fabl"]
    walker = new_agent(testbed.table, fabl, resolve(fabl, testbed.maze, {"max_steps": MAX_STEPS}), seed)
    run_episodes(walker, 1, job=job)
    return testbed.hit_rate(walker)


def _summary(plan: Survey, mazes: list[_MazeTrials]) -> _Summary:
    learners = [
        {
            "steps_to_route": estimate((maze.outcomes[index].steps_to_route for maze in mazes), plan.average),
            "route_over_shortest": estimate((m.outcomes[index].final_route / m.shortest for m in mazes), plan.average),
            "steps": estimate((maze.outcomes[index].steps for maze in mazes), plan.average),
            "updates": estimate((maze.outcomes[index].updates for maze in mazes), plan.average),
        }
        for index in range(len(plan.learners))
    ]
    hit_rate = estimate((100 * maze.hit_rate for maze in mazes), plan.average)
    return _Summary(hit_rate, learners, [trial for maze in mazes for trial in maze.outcomes])


def _report(plan: Survey, contestants: list[Contestant], tried: dict[Kind, list[_MazeTrials]]) -> Report:
    found = {kind: _summary(plan, mazes) for kind, mazes in tried.items()}
    pairs, (own, rival) = _pairs(contestants, tried), _sides(contestants)
    tables = [_table(plan, size, contestants, found) for size in plan.sizes]
    sizes = {str(size): f"{size} × {size}" for size in plan.sizes}
    rows = [
        {
            "size": size,
            "loops": loops,
            "shortest_steps": maze.shortest,
            "hit_rate": maze.hit_rate,
            "learner": contestant.pane.learner,
            "label": contestant.label,
            **trial.plain(),
        }
        for (size, loops), mazes in tried.items()
        for maze in mazes
        for contestant, trial in zip(contestants, maze.outcomes, strict=True)
    ]
    return Report(
        plan=plan,
        title=f"A survey of generated mazes ({GENERATORS[plan.generator].label})",
        answer=_answer(plan, contestants, found, list(pairs.values())),
        options=[Option(name="size", label="Mazes of", choices=sizes, first=str(plan.sizes[-1]))],
        charts=[chart for size in plan.sizes for chart in _charts(plan, size, contestants, found)],
        tables=[*tables, _pairs_table(plan, contestants, found, pairs)] if pairs else tables,
        notes=[*caveats(contestants), *trial_notes((t for row in found.values() for t in row.outcomes), plan.budget)],
        command=command_for(plan, contestants),
        keys=[key_of(contestant) for contestant in contestants],
        setup=setup_tables(plan, contestants),
        learner_files=learner_files(contestants),
        findings={
            "pairs": [
                {"size": size, "loops": loops, "first": contestants[own].label, "second": contestants[rival].label}
                | {"measure": "steps_to_route", **pair.plain()}
                for (size, loops), pair in pairs.items()
            ],
            "summary": [
                {"size": size, "loops": loops, "label": contestant.label, "hit_rate_percent": row.hit_rate.plain()}
                | {name: value.plain() for name, value in learner.items()}
                for (size, loops), row in found.items()
                for contestant, learner in zip(contestants, row.learners, strict=True)
            ],
        },
        sheets={"trials": sheet_of(rows)},
    )


def _charts(plan: Survey, size: int, contestants: list[Contestant], found: dict[Kind, _Summary]) -> list[Chart]:
    x, rows = [f"{100 * loops:g}%" for loops in plan.loops], [found[size, loops] for loops in plan.loops]

    def chart(name: str, title: str, caption: str, drawn: list[figures.Part], y: figures.Part) -> Chart:
        axis = figures.axis("Inner walls removed", "category", categoryarray=x, range=[-0.2, len(x) - 0.8])
        figure = figures.figure(f"{title}, {size} × {size}", drawn, axis, y, showlegend=True)
        return Chart(name=f"{name.replace('_', '-')}-{size}", caption=caption, figure=figure, view={"size": str(size)})

    charts = []
    for name, label in _MEASURES.items():
        drawn = [
            trace
            for index, c in enumerate(contestants)
            for trace in figures.estimates(c.label, x, [row.learners[index][name] for row in rows], c.tint, c.dash)
        ]
        values = [y for trace in drawn for y in trace["y"] if y is not None]
        y = figures.log_axis("Steps", values) if name == "steps_to_route" else figures.axis("Times the shortest")
        charts.append(chart(name, label, f"{label}: {with_interval(plan.average, rows[0].hit_rate.trials)}.", drawn, y))
    drawn = figures.estimates("Hit rate", x, [row.hit_rate for row in rows], "ink", 2)
    y = figures.axis("Hit rate", range=[0, 105], ticksuffix="%")
    caption = "Final actions of a random walk that lie on a shortest path."
    return [*charts, chart("hit_rate", "The heuristic's hit rate", caption, drawn, y)]


def _table(plan: Survey, size: int, contestants: list[Contestant], found: dict[Kind, _Summary]) -> ResultTable:
    columns = [
        (index, name, Cell(text=contestant.label, detail=detail))
        for name, detail in (("steps_to_route", "steps to a route"), ("route_over_shortest", "route / shortest"))
        for index, contestant in enumerate(contestants)
    ] + [
        (index, name, Cell(text=contestant.label, detail=f"{name} in all"))
        for index, contestant in enumerate(contestants)
        for name in ("steps", "updates") * contestant.learner.plans
    ]
    rows = [
        [
            Cell(text=f"{100 * loops:g}%", detail={0.0: "as generated", 1.0: "open room"}.get(loops, "")),
            *(estimate_cell(found[size, loops].learners[index][name]) for index, name, _ in columns),
            estimate_cell(found[size, loops].hit_rate),
            cut_off_cell(found[size, loops].outcomes),
        ]
        for loops in plan.loops
    ]
    mazes = found[size, plan.loops[0]].hit_rate.trials
    head = [
        averages_heading("Walls removed", plan.average, mazes),
        *(cell for _, _, cell in columns),
        Cell(text="Hit rate", detail="per cent"),
        CUT_OFF_HEADING,
    ]
    title = f"{size} × {size}, {plural(mazes, 'maze')} of each kind"
    return ResultTable(title=title, head=head, rows=rows, view={"size": str(size)})


def _pairs_table(
    plan: Survey, contestants: list[Contestant], found: dict[Kind, _Summary], pairs: dict[Kind, Paired]
) -> ResultTable:
    def cell(kind: Kind) -> Cell:
        ours, theirs = (found[kind].learners[side]["steps_to_route"] for side in _sides(contestants))
        return paired_cell(pairs[kind], ours, theirs, plan.average)

    head = [Cell(text="Walls removed"), *(Cell(text=f"{size} × {size}", detail=TALLY) for size in plan.sizes)]
    rows = [[Cell(text=f"{100 * loops:g}%"), *(cell((size, loops)) for size in plan.sizes)] for loops in plan.loops]
    title = " against ".join(contestants[side].label for side in _sides(contestants)) + ": steps to a route"
    return ResultTable(title=title, head=head, rows=rows, charted=True)


def _answer(plan: Survey, contestants: list[Contestant], found: dict[Kind, _Summary], pairs: list[Paired]) -> str:
    own, rival = _sides(contestants)
    rows, label, sentences = list(found.values()), contestants[own].label, []
    verdicts, kinds = [pair.verdict for pair in pairs], f"{plural(len(rows), 'kind')} of maze"
    if "too few trials to tell" in verdicts:
        sentences.append(f"Too few trials to tell who has a route sooner. It takes at least {pairs[0].trials_needed}.")
    elif verdicts:
        other, behind = contestants[rival].label, verdicts.count("behind")
        sentences.append(
            f"{label} had a route clearly sooner than {other} in {verdicts.count('ahead')} of {kinds}"
            + (f", and later in {behind}." if behind else ".")
        )
        steps = [[row.learners[side]["steps_to_route"].value for side in (own, rival)] for row in rows]
        if ratios := [theirs / ours for ours, theirs in steps if math.isfinite(theirs + ours)]:
            where = "" if len(ratios) == len(rows) else ", where both have one"
            sentences.append(f"{other}'s {plan.average} was {_span(ratios)} times as many steps{where}.")
    lengths = [row.learners[own]["route_over_shortest"].value for row in rows]
    if known := [length for length in lengths if math.isfinite(length)]:
        sentences.append(f"{label}'s {plan.average} route was {_span(known, 3)} times the shortest.")
    if missing := len(lengths) - len(known):
        sentences.append(f"In {missing} of {kinds}, too many of {label}'s trials had no route.")
    hits = _span([row.hit_rate.value for row in rows])
    return " ".join([*sentences, f"The hit rate was {hits}%."])


def _span(values: Sequence[float], digits: int = 2) -> str:
    least, most = (f"{value:,.0f}" if value >= 10 else f"{value:.{digits}g}" for value in (min(values), max(values)))
    return least if least == most else f"{least} to {most}"
