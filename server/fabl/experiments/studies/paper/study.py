"""Tunes the learners, runs them in the stand-ins and their families, and reports a verdict on each claim."""

from collections import Counter
from typing import Any, Literal, NamedTuple

from fabl.experiments.command import command_for
from fabl.experiments.contestants import Contestant, contestants_of, setting_in_words
from fabl.experiments.plans import Paper, panes_of
from fabl.experiments.report import Cell, Report, ResultTable, key_of, sheet_of
from fabl.experiments.rounds import in_rounds
from fabl.experiments.runner import Testbed
from fabl.experiments.setup import settings_table
from fabl.experiments.statistics import finite
from fabl.experiments.studies.paper.claims import Claim, claims_of
from fabl.experiments.studies.paper.family import KINDS, MULTI, SINGLE, judged_mazes
from fabl.experiments.studies.paper.figures import SHOW, Contestants, curve_charts, maze_chart
from fabl.experiments.studies.paper.trials import PaperTrial, Trials, paper_trial
from fabl.experiments.studies.paper.tuning import GRIDS, STORED, tune
from fabl.experiments.studies.paper.underflow import Underflow, underflow_in
from fabl.experiments.studies.paper.verdicts import Verdict, verdict_of
from fabl.experiments.wording import plural, trial_notes
from fabl.learning.catalogue import LEARNERS, Catalogue
from fabl.learning.defaults import resolve
from fabl.maze.bundled import bundled_mazes
from fabl.maze.model import Maze
from fabl.race.recipe import Pane, completed_panes
from fabl.runtime.job import Job
from fabl.settings import Settings

_TONES: dict[Verdict, Literal["good", "bad", "mixed"]] = {
    "holds": "good",
    "differs": "bad",
    "depends on the maze": "mixed",
}


class _Entry(NamedTuple):
    """One learner in one maze."""

    kind: str
    testbed: Testbed
    contestant: Contestant


_Results = list[tuple[_Entry, list[PaperTrial]]]


def paper(plan: Paper, job: Job, catalogue: Catalogue) -> Report:
    tuned = tune(plan, job, catalogue) if plan.tuning == "again" else STORED if plan.tuning == "stored" else {}

    def entries(kind: str, maze: Maze) -> list[_Entry]:
        panes = tuple(Pane(learner=p.learner, settings=tuned.get((kind, p.learner), {})) for p in panes_of(plan))
        testbed = Testbed(maze)
        return [_Entry(kind, testbed, c) for c in contestants_of(completed_panes(panes, maze, catalogue), catalogue)]

    def trial(entry: _Entry, seed: int) -> PaperTrial:
        return paper_trial(plan, entry.testbed, entry.contestant, seed, job)

    def so_far(trials: list[list[PaperTrial]]) -> Report:
        return _report(plan, list(zip(stand_ins, trials, strict=True)), [], [])

    with job.turn():
        stand_ins = [entry for kind in KINDS for entry in entries(kind, bundled_mazes()[kind])]
        size = plan.family_mazes if plan.family_trials else 0
        family = [entry for kind in KINDS for maze in judged_mazes(kind, size) for entry in entries(kind, maze)]
    total = plan.trials_in_all
    before_family = total - len(family) * plan.family_trials
    first = in_rounds(job, trial, stand_ins, plan.seeds, so_far, before_family - len(stand_ins) * plan.trials, total)
    rest = in_rounds(job, trial, family, plan.seeds[: plan.family_trials], None, before_family, total) if family else []
    results = list(zip(stand_ins, first, strict=True)), list(zip(family, rest, strict=True))
    return _report(plan, *results, _underflows(plan, tuned.get((SINGLE, "monte-carlo")), job))


def _underflows(plan: Paper, tuned: Settings | None, job: Job) -> list[Underflow]:
    """At Monte Carlo's defaults, and then at its tuned settings if it has any."""
    with job.turn():
        testbed = Testbed(bundled_mazes()[SINGLE])
        settings = [
            resolve(LEARNERS["monte-carlo"], testbed.maze, chosen) for chosen in ([{}, tuned] if tuned else [{}])
        ]
    return [underflow_in(testbed, each, plan.seeds, job) for each in settings]


def _report(plan: Paper, stand_ins: _Results, family: _Results, underflows: list[Underflow]) -> Report:
    """Until every trial has finished, there are no `underflows`."""
    everything = [*stand_ins, *family]
    trials = _by_maze(everything)
    contestants = {kind: [entry.contestant for entry, _ in stand_ins if entry.kind == kind] for kind in KINDS}
    claims = [_judged(plan, claim, underflows[-1]) for claim in claims_of(trials)] if underflows else []
    charts, curves = curve_charts(plan, contestants, trials)
    return Report(
        plan=plan,
        title="The FABL paper, reproduced",
        answer=_answer(plan, claims),
        options=[SHOW],
        charts=[*charts, *(maze_chart(kind, contestants, trials) for kind in (MULTI, SINGLE))],
        tables=[_table(plan, claims)],
        notes=[
            *([_underflow_note(underflows)] if underflows else []),
            _what_is_ours(plan, contestants),
            *trial_notes((trial.outcome for _, group in everything for trial in group), plan.budget),
        ],
        command=command_for(plan, contestants[MULTI]),
        keys=list(map(key_of, contestants[MULTI])),
        setup=[settings_table(f"Every setting in {kind}", contestants[kind]) for kind in KINDS],
        mazes=[testbed.maze for testbed in dict.fromkeys(entry.testbed for entry, _ in everything)],
        findings={
            "claims": claims,
            "underflow": [found._asdict() for found in underflows],
            "settings": {kind: {c.pane.learner: c.pane.settings for c in contestants[kind]} for kind in KINDS},
        },
        sheets={
            "trials": sheet_of([{"maze": entry.kind, **row} for entry, row in _rows(stand_ins)]),
            "curves": curves,
            **({"family": sheet_of([{**_origin(entry), **row} for entry, row in _rows(family)])} if family else {}),
        },
    )


def _by_maze(results: _Results) -> Trials:
    mazes: dict[str, dict[Testbed, dict[str, list[PaperTrial]]]] = {kind: {} for kind in KINDS}
    for entry, group in results:
        mazes[entry.kind].setdefault(entry.testbed, {})[entry.contestant.pane.learner] = group
    return {kind: list(found.values()) for kind, found in mazes.items()}


def _rows(results: _Results) -> list[tuple[_Entry, dict[str, object]]]:
    return [
        (entry, {"learner": entry.contestant.pane.learner, **trial.outcome.plain(), "hit_rate": trial.hit_rate})
        for entry, group in results
        for trial in group
    ]


def _origin(entry: _Entry) -> dict[str, str]:
    return {"family": entry.kind, "maze": entry.testbed.maze.note}


def _judged(plan: Paper, claim: Claim, underflow: Underflow) -> dict[str, Any]:
    verdict: Verdict = "too few trials to tell"
    reason = f"a verdict takes {plan.least_trials} trials"
    if plan.family_trials:
        verdict, met = verdict_of(claim.findings), sum(not finding.side for finding in claim.findings)
        reason = f"met in {met} of {len(claim.findings)} mazes: {claim.evidence}"
        if claim.name in ("order", "monte-carlo-soon") and underflow.is_the_only_cause:
            reason += "; it rests on underflow"
    return {
        **{key: getattr(claim, key) for key in ("name", "claim", "paper", "measured", "rule")},
        "verdict": verdict,
        "holds": verdict == "holds",
        "reason": reason,
        "values": {name: finite(value) for name, value in claim.values.items()},
        "mazes": [{"value": finite(finding.value), "met": not finding.side} for finding in claim.findings],
    }


def _answer(plan: Paper, claims: list[dict[str, Any]]) -> str:
    if not claims:
        return "The claims are judged when every trial has finished."
    if not plan.family_trials:
        return f"Too few trials to tell: a verdict takes {plan.least_trials}, as in the paper."
    counts = Counter(claim["verdict"] for claim in claims)
    words = {
        "holds": ("holds", "hold"),
        "differs": ("differs", "differ"),
        "depends on the maze": ("depends on the maze", "depend on the maze"),
        "too few trials to tell": ("has too few trials to tell", "have too few trials to tell"),
    }
    *parts, last = (f"{counts[key]} {forms[counts[key] > 1]}" for key, forms in words.items() if counts[key])
    return f"Of the paper's {len(claims)} claims, {' and '.join(filter(None, [', '.join(parts), last]))}."


def _table(plan: Paper, claims: list[dict[str, Any]]) -> ResultTable:
    head = [
        Cell(text="Claim", detail="and our rule for it"),
        Cell(text="The paper"),
        Cell(text="Our stand-in", detail="± is a 95% interval"),
        Cell(text="Verdict", detail="over all our mazes"),
    ]
    rows = [
        [
            Cell(text=claim["claim"], detail=claim["rule"]),
            Cell(text=claim["paper"]),
            Cell(text=claim["measured"]),
            Cell(text=claim["verdict"], detail=claim["reason"], tone=_TONES.get(claim["verdict"], "")),
        ]
        for claim in claims
    ]
    title = f"Trials of {plural(plan.episodes, 'episode')}: {plan.trials} in each stand-in"
    return ResultTable(title=title, head=head, rows=rows)


def _underflow_note(underflows: list[Underflow]) -> str:
    note = "A tiny γⁿ underflows to 0. Does Monte Carlo have the stand-in's one route after one episode?"
    for origin, found in zip(("default", "tuned"), underflows, strict=False):
        note += f" At its {origin} γ of {found.gamma:g}, it does in {found.routes} of {found.walks} trials,"
        note += f" and without underflow in {found.routes_without_underflow}."
        if found.is_the_only_cause:
            note += " So at that γ, “a few episodes” comes only from underflow."
    return note


def _what_is_ours(plan: Paper, contestants: Contestants) -> str:
    def in_words(contestant: Contestant) -> str:
        tuned = [setting for setting in contestant.learner.settings if setting.name in GRIDS[contestant.pane.learner]]
        return f"{contestant.label} {', '.join(setting_in_words(s, contestant.pane.settings[s.name]) for s in tuned)}"

    one, several = ("; ".join(map(in_words, contestants[kind])) for kind in (SINGLE, MULTI))
    family = f" and {plan.family_mazes} generated mazes ({plan.family_trials} each)" * (plan.family_trials > 0)
    origin = "The settings are the defaults" if plan.tuning == "none" else "We tuned each learner in other mazes"
    return (
        f"We lack the paper's two mazes and its settings. For each maze we use a stand-in ({plan.trials} trials)"
        f"{family} with its shortest path. {origin}. One route: {one}. Several: {several}."
    )
