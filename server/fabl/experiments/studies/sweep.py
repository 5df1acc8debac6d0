"""One learner over a grid of one or two settings. The best point is then tried again on fresh seeds."""

import math
from dataclasses import dataclass, replace

from fabl.experiments.cells import (
    CUT_OFF_HEADING,
    cut_off_cell,
    estimate_cell,
    failed_cell,
    failed_heading,
    paired_cell,
)
from fabl.experiments.charts.sweep import sweep_chart
from fabl.experiments.command import command_for
from fabl.experiments.contestants import Contestant, caveats, contestants_of, setting_in_words
from fabl.experiments.plans import Sweep, setting_of
from fabl.experiments.report import Cell, Report, ResultTable, TrialLink, key_of, sheet_of
from fabl.experiments.rounds import in_rounds
from fabl.experiments.runner import Testbed, TrialResult, run_trial
from fabl.experiments.scores import scoring_of
from fabl.experiments.setup import learner_files, setup_tables
from fabl.experiments.statistics import Estimate, Paired, estimate, finite, is_worse, judged_together, paired
from fabl.experiments.wording import budget_notes, name_of, number, plural
from fabl.learning.catalogue import Catalogue
from fabl.learning.learner import Learner
from fabl.race.judge import about_equal
from fabl.race.recipe import Pane
from fabl.runtime.job import Job
from fabl.settings import Settings
from fabl.wording import listed


@dataclass(frozen=True)
class _Tried:
    stage: str
    point: Settings
    outcomes: list[TrialResult]
    score: Estimate


def sweep(plan: Sweep, job: Job, catalogue: Catalogue) -> Report:
    testbed, points = Testbed(plan.maze), plan.points()
    (contestant,) = contestants_of([plan.learner], catalogue)

    def trial(point: Settings, seed: int) -> TrialResult:
        return run_trial(plan, testbed, contestant.learner, {**plan.learner.settings, **point}, seed, job)[0]

    def scored(outcomes: list[list[TrialResult]]) -> list[_Tried]:
        return [_tried(plan, "grid", *pair) for pair in zip(points, outcomes, strict=True)]

    def partial(outcomes: list[list[TrialResult]]) -> Report:
        return _report(plan, testbed, contestant, scored(outcomes), [])

    total = plan.trials_in_all
    grid = scored(in_rounds(job, trial, points, plan.seeds, partial, total=total))
    finalists = [_best(plan, grid).point, _present(plan)]
    fresh = in_rounds(job, trial, finalists, plan.fresh_seeds, None, len(points) * plan.trials, total)
    checks = [_tried(plan, *row) for row in zip(("fresh-best", "fresh-present"), finalists, fresh, strict=True)]
    return _report(plan, testbed, contestant, grid, checks)


def _pane(plan: Sweep, point: Settings) -> Pane:
    chosen = tuple(sorted({*(plan.learner.chosen or ()), *point}))
    return Pane(learner=plan.learner.learner, settings={**plan.learner.settings, **point}, chosen=chosen)


def _present(plan: Sweep) -> Settings:
    """What the swept settings are without the sweep."""
    return {axis.setting: plan.learner.settings[axis.setting] for axis in plan.axes}


def _tried(plan: Sweep, stage: str, point: Settings, outcomes: list[TrialResult]) -> _Tried:
    return _Tried(stage, point, outcomes, estimate(map(scoring_of(plan).of, outcomes), plan.average))


def _best(plan: Sweep, grid: list[_Tried]) -> _Tried:
    """The fewest failures, then the best average. Ties go to the better sum, then to the present settings."""
    scoring = scoring_of(plan)

    def rank(tried: _Tried) -> tuple[float, ...]:
        total = sum(filter(math.isfinite, map(scoring.of, tried.outcomes)))
        return tried.score.failed, scoring.sign * tried.score.value, scoring.sign * total, tried.point != _present(plan)

    # While any point is not known, no other can be called the best.
    return next((tried for tried in grid if math.isnan(tried.score.value)), None) or min(grid, key=rank)


def _report(plan: Sweep, testbed: Testbed, contestant: Contestant, grid: list[_Tried], checks: list[_Tried]) -> Report:
    scoring, best, learner = scoring_of(plan), _best(plan, grid), contestant.learner
    everything = [*grid, *checks]
    rivals = _against(plan, best, [tried for tried in grid if tried is not best])
    tied = [tried.point for tried, pair in rivals if pair.ties == best.score.trials]
    all_tie = bool(rivals) and all(
        about_equal(tried.score.value, best.score.value) and pair.verdict not in ("ahead", "behind")
        for tried, pair in rivals
    )
    has_best = math.isfinite(best.score.value) and not all_tie
    answer = _answer(plan, learner, best, rivals, checks, all_tie)
    if testbed.shortest is None and not math.isfinite(best.score.value):
        answer = "There is no path from the start to a goal, so there is no best."
    found = bool(checks) and math.isfinite(best.score.value)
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
        charts=[
            sweep_chart(
                plan, contestant, title, [tried.score for tried in grid], grid.index(best) if has_best else None
            )
        ],
        tables=[_grid_table(plan, learner, grid), _table(plan, learner, testbed, [best, *checks])],
        notes=[
            *caveats([replace(contestant, pane=_pane(plan, tried.point)) for tried in grid], plan.maze),
            *budget_notes((trial for tried in everything for trial in tried.outcomes), plan.budget),
        ],
        command=command_for(plan, [contestant]),
        keys=[key_of(contestant)],
        panes=[_pane(plan, best.point)],
        runs=[TrialLink(label=_in_words(learner, best.point), pane=0, seed=plan.fresh_seeds[0], steps=0)]
        * (found and has_best),
        setup=setup_tables(plan, [contestant]),
        learner_files=learner_files([contestant]),
        findings={
            "best": {"settings": best.point, "tied": tied, **_confirmation(plan, checks)} if found else None,
            "summary": [{"stage": t.stage, "settings": t.point, "score": t.score.plain()} for t in everything],
        },
        sheets={"trials": sheet_of(rows)},
    )


def _against(plan: Sweep, ours: _Tried, others: list[_Tried]) -> list[tuple[_Tried, Paired]]:
    scoring = scoring_of(plan)
    scores = [list(map(scoring.of, tried.outcomes)) for tried in (ours, *others)]
    pairs = judged_together({at: paired(scores[0], theirs, scoring.sign < 0) for at, theirs in enumerate(scores[1:])})
    return list(zip(others, pairs.values(), strict=True))


def _fresh_pair(plan: Sweep, checks: list[_Tried]) -> Paired:
    return _against(plan, checks[0], checks[1:])[0][1]


def _confirmation(plan: Sweep, checks: list[_Tried]) -> dict[str, float | str]:
    pair = _fresh_pair(plan, checks)
    return {**pair.plain(), "confirmed": pair.verdict == "ahead"}


def _answer(
    plan: Sweep,
    learner: Learner,
    best: _Tried,
    rivals: list[tuple[_Tried, Paired]],
    checks: list[_Tried],
    all_tie: bool,
) -> str:
    if math.isnan(best.score.value):
        return "Some policies reach too many cells for their return to be computed. Choose another score."
    if math.isinf(best.score.value):
        return "Too many trials failed at every point, so there is no best."
    if all_tie:
        always = all(pair.ties == pair.trials for _, pair in rivals)
        how = "in every trial" if always else f"at a {plan.average} of {number(best.score.value)}"
        return f"All points tie {how}, so this sweep shows no best."
    answer = _standing(plan, learner, best, rivals)
    if best.point == _present(plan):
        return f"{answer} The learner has these settings already."
    return f"{answer} {_on_fresh_seeds(plan, checks)}" if checks else answer


def _standing(plan: Sweep, learner: Learner, best: _Tried, rivals: list[tuple[_Tried, Paired]]) -> str:
    def named(points: list[_Tried]) -> str:
        few = len(points) * len(plan.axes) <= 3
        return listed(_in_words(learner, tried.point) for tried in points) if few else f"{len(points)} other points"

    words, more_is_better = _in_words(learner, best.point), scoring_of(plan).sign < 0
    if rivals and (pair := rivals[0][1]).verdict == "too few trials to tell":
        return f"Too few trials to tell which point is best. It takes at least {pair.trials_needed}. So far: {words}."
    sentences = [f"Best in the sweep: {words}."]
    if tied := [tried for tried, pair in rivals if pair.verdict == "level"]:
        sentences.append(f"It ties in every trial with {named(tied)}.")
    if close := [tried for tried, pair in rivals if pair.verdict == "not clear"]:
        sentences.append(f"It is not clearly ahead of {named(close)}.")
    if ahead := [tried for tried, pair in rivals if pair.verdict == "behind"]:
        sentences.append(f"Trial by trial, it is behind {named(ahead)}.")
    if better := [tried for tried, _ in rivals if is_worse(best.score, tried.score, more_is_better)]:
        sentences.append(f"It failed less often, but the {plan.average} favours {named(better)}.")
    return " ".join(sentences)


def _on_fresh_seeds(plan: Sweep, checks: list[_Tried]) -> str:
    pair = _fresh_pair(plan, checks)
    verdict = paired_cell(pair, checks[0].score, checks[1].score, plan.average, scoring_of(plan).sign < 0).detail
    tally = f"won {number(pair.wins)}, tied {number(pair.ties)}, lost {number(pair.losses)}"
    return f"Against the present settings, on {plural(plan.trials, 'fresh seed')}: {verdict} ({tally})."


def _grid_table(plan: Sweep, learner: Learner, grid: list[_Tried]) -> ResultTable:
    scoring = scoring_of(plan)
    names = [[Cell(text=_in_words(learner, {axis.setting: value})) for value in axis.values] for axis in plan.axes]
    columns = names[1] if len(names) > 1 else [Cell(text=scoring.label)]
    cells = iter(estimate_cell(tried.score, scoring.failure) for tried in grid)
    rows = [[name, *(next(cells) for _ in columns)] for name in names[0]]
    title = f"{scoring.label}: the {plan.average} and its 95% interval"
    return ResultTable(title=title, head=[Cell(text="Setting"), *columns], rows=rows, charted=True)


def _table(plan: Sweep, learner: Learner, testbed: Testbed, shown: list[_Tried]) -> ResultTable:
    scoring = scoring_of(plan)
    costs = {"steps": "Steps", **({"updates": "Updates"} if learner.plans else {})}
    names = {
        "grid": "Best, in the sweep",
        "fresh-best": "Best, on fresh seeds",
        "fresh-present": "Present, on the same",
    }
    rows = [
        [
            Cell(text=names[tried.stage], detail=f"seeds {tried.outcomes[0].seed} to {tried.outcomes[-1].seed}"),
            Cell(text=_in_words(learner, tried.point)),
            estimate_cell(tried.score, scoring.failure),
            *(estimate_cell(estimate((getattr(t, cost) for t in tried.outcomes), plan.average)) for cost in costs),
            failed_cell(testbed, tried.outcomes),
            cut_off_cell(tried.outcomes),
        ]
        for tried in shown
    ]
    head = [
        Cell(text="Run", detail=f"{plan.average}, 95% interval"),
        Cell(text="Settings"),
        Cell(text=scoring.label),
        *(Cell(text=label, detail="in all") for label in costs.values()),
        failed_heading(testbed),
        CUT_OFF_HEADING,
    ]
    return ResultTable(title="The best, tried again", head=head, rows=rows)


def _in_words(learner: Learner, point: Settings) -> str:
    return ", ".join(setting_in_words(setting_of(learner, name), value) for name, value in point.items())
