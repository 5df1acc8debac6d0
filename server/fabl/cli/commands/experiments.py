"""`fabl compare`, `paper`, `sweep`, `survey` and `rerun`."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from fabl.cli.files import Force, require_writable, write_file
from fabl.cli.maze_source import MazeSource, takes_maze
from fabl.cli.options import (
    LearnerOption,
    SetOption,
    catalogue_with,
    own_names,
    parse_settings,
)
from fabl.cli.output import JsonFlag, print_json, progress_bar
from fabl.errors import InputError

if TYPE_CHECKING:
    from fabl.experiments.plans import Plan
    from fabl.learning.catalogue import Catalogue
    from fabl.maze.model import Maze
    from fabl.race.recipe import Pane

app = typer.Typer()

MAX_TRIALS = 10_000
MAX_TRIALS_IN_ALL = 100_000

_SPELLING = "A name from `fabl learners`, or one with settings, such as sarsa:alpha=0.2,backtrack=true."
Learners = Annotated[
    list[str] | None,
    typer.Option("--algo", help=f"{_SPELLING} May repeat. By default, the paper's three and your own."),
]
Trials = Annotated[int, typer.Option(help="Trial k, from 0, uses --seed + k.")]
Episodes = Annotated[int, typer.Option(help="Episodes a trial.")]
Seed = Annotated[int, typer.Option(help="The first trial's seed.")]
Budget = Annotated[int, typer.Option(help="Stop a trial after this many steps.")]
Average = Annotated[str, typer.Option(help="median or mean.")]
Out = Annotated[Path | None, typer.Option(metavar="DIR", help="Write an HTML report, CSV and JSON to this folder.")]
Cores = Annotated[int | None, typer.Option(min=1, max=1024, help="By default, all. It never changes a result.")]


@app.command()
@takes_maze
def compare(
    context: typer.Context,
    source: MazeSource,
    learners: Learners = None,
    others: SetOption = None,
    trials: Trials = 30,
    episodes: Episodes = 1000,
    seed: Seed = 1,
    budget: Budget = 10**7,
    average: Average = "median",
    files: LearnerOption = None,
    out: Out = None,
    force: Force = False,
    cores: Cores = None,
    as_json: JsonFlag = False,
) -> None:
    """Compare learners on one maze over many seeds."""
    from fabl.experiments.plans import Compare

    catalogue = catalogue_with(context, files)
    panes = _panes(learners, others, catalogue)
    plan = Compare(maze=_maze_of(source), learners=panes, **_trial_options(context))
    _run(plan, catalogue, out, force, cores, as_json)


@app.command()
def paper(
    trials: Trials = 30,
    seed: Seed = 1,
    tuning: Annotated[
        str, typer.Option(help="stored uses the tuned settings, again finds them anew, and none uses the defaults.")
    ] = "stored",
    out: Out = None,
    force: Force = False,
    cores: Cores = None,
    as_json: JsonFlag = False,
) -> None:
    """Reproduce the FABL paper, and judge each of its claims."""
    from fabl.experiments.plans import Paper
    from fabl.learning.catalogue import LEARNERS

    _run(Paper(trials=trials, seed=seed, tuning=tuning), LEARNERS, out, force, cores, as_json)


@app.command()
@takes_maze
def sweep(
    context: typer.Context,
    source: MazeSource,
    algo: Annotated[str, typer.Option(help=_SPELLING)],
    vary: Annotated[
        list[str], typer.Option(help="A setting, or one with values, such as alpha=0.1,0.5. Give one or two.")
    ],
    score: Annotated[
        str,
        typer.Option(
            help="final-policy, final-route, steps-to-route, steps-per-goal or return. "
            "For a learner that predicts: final-error, which is then the default, or mean-error."
        ),
    ] = "final-policy",
    others: SetOption = None,
    trials: Trials = 20,
    episodes: Episodes = 1000,
    seed: Seed = 1,
    budget: Budget = 10**7,
    average: Average = "median",
    files: LearnerOption = None,
    out: Out = None,
    force: Force = False,
    cores: Cores = None,
    as_json: JsonFlag = False,
) -> None:
    """Try one learner over one or two settings, and check the best on fresh seeds."""
    from fabl.experiments.plans import Axis, Sweep

    catalogue = catalogue_with(context, files)
    panes = _panes([algo], others, catalogue)
    if len(panes) > 1:
        raise InputError(f"A sweep takes one learner, but --algo names {len(panes)}.")
    axes = []
    for text in vary:
        name, _, values = text.partition("=")
        axes.append(Axis(setting=name.strip().replace("-", "_"), values=_values(values)))
    plan = Sweep(maze=_maze_of(source), learner=panes[0], axes=axes, score=score, **_trial_options(context))
    _run(plan, catalogue, out, force, cores, as_json)


@app.command()
def survey(
    context: typer.Context,
    learners: Learners = None,
    others: SetOption = None,
    sizes: Annotated[str, typer.Option(help="The sides of the mazes, with their border.")] = "11,21,31",
    loops: Annotated[str, typer.Option(help="Shares of inner walls to take away; 1 is a room.")] = "0,0.1,0.25,0.5,1",
    generator: Annotated[str, typer.Option(help="One of those of `fabl maze generate`.")] = "wilson",
    trials: Annotated[int, typer.Option(help="Mazes of each kind. Maze k, from 0, uses --seed + k.")] = 20,
    episodes: Episodes = 1000,
    seed: Seed = 1,
    budget: Budget = 10**7,
    average: Average = "median",
    files: LearnerOption = None,
    out: Out = None,
    force: Force = False,
    cores: Cores = None,
    as_json: JsonFlag = False,
) -> None:
    """Find out where FABL does well: generated mazes by size and by loops."""
    from fabl.experiments.plans import Survey

    sides, shares = _values(sizes), _values(loops)
    catalogue = catalogue_with(context, files)
    panes = _panes(learners, others, catalogue)
    plan = Survey(learners=panes, generator=generator, sizes=sides, loops=shares, **_trial_options(context))
    _run(plan, catalogue, out, force, cores, as_json)


@app.command()
def rerun(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="The JSON that an experiment exported.")],
    files: LearnerOption = None,
    out: Out = None,
    force: Force = False,
    cores: Cores = None,
    as_json: JsonFlag = False,
) -> None:
    """Run an exported experiment again."""
    from fabl.experiments.exports import MAX_FILE_BYTES, read_experiment

    catalogue = catalogue_with(context, files)
    with file.open("rb") as opened:
        data = opened.read(MAX_FILE_BYTES + 1)
    try:
        saved = read_experiment(data)
    except InputError as error:
        raise InputError(f"{file} cannot be run. {error}") from None
    for own in saved.learner_files:
        if own.learner not in catalogue:
            raise InputError(f"{file} needs the rule in {own.file}. Give that file with --learner.")
        if catalogue[own.learner].file_sha256 != own.sha256:
            typer.echo(f"fabl: {own.file} has changed since {file} was written, so the results may differ.", err=True)
    _run(saved.plan, catalogue, out, force, cores, as_json)


def _maze_of(source: MazeSource) -> "Maze":
    """A report holds only the maze, so the notes on its file are printed beside it."""
    reading = source.read_with_ends()
    for note in reading.notes:
        typer.echo(f"fabl: {note}", err=True)
    return reading.maze


def _trial_options(context: typer.Context) -> dict[str, Any]:
    """The options that `compare`, `sweep` and `survey` all pass to their plan unchanged."""
    return {name: context.params[name] for name in ("trials", "episodes", "seed", "budget", "average")}


def _run(plan: "Plan", catalogue: "Catalogue", out: Path | None, force: bool, cores: int | None, as_json: bool) -> None:
    from fabl.cli.reports import print_report
    from fabl.experiments import exports
    from fabl.experiments.plans import Limits, require_within
    from fabl.experiments.running import run_experiment
    from fabl.learning.agent import MAX_EPISODES
    from fabl.runtime.job import Job

    plan = plan.completed(catalogue)
    require_within(Limits(MAX_TRIALS, MAX_TRIALS_IN_ALL, MAX_EPISODES, MAX_TRIALS_IN_ALL * MAX_EPISODES), plan)
    if out:
        _prepare_folder(out, plan.kind, force)
    with progress_bar("Running trials", 1) as show:
        report = run_experiment(plan, Job(cores, lambda done, total, _: show(done / total)), catalogue)
    if as_json:
        print_json(exports.document(report))
    else:
        print_report(report)
    if out:
        names = exports.file_names(report)
        for name in names:
            write_file(out / name, exports.export(report, name), force)
        typer.echo(f"Wrote {', '.join(names)} to {out}.", err=True)


def _prepare_folder(out: Path, kind: str, force: bool) -> None:
    """Before the work, so that a bad folder wastes none. Only the report will tell which tables it has."""
    if out.exists() and not out.is_dir():
        raise InputError(f"--out must be a folder, but {out} is a file.")
    out.mkdir(parents=True, exist_ok=True)
    for path in (out / f"{kind}.html", out / f"{kind}.json", *sorted(out.glob(f"{kind}-*.csv"))):
        require_writable(path, force)


def _panes(learners: list[str] | None, others: list[str] | None, catalogue: "Catalogue") -> tuple["Pane", ...]:
    """`others` go to each learner that has such a setting, unless it names its own."""
    from fabl.learning.catalogue import PAPER_LEARNERS
    from fabl.race.recipe import Pane

    spelt: list[tuple[str, list[str]]] = []
    for part in ",".join(learners or (*PAPER_LEARNERS, *own_names(catalogue))).replace(":", ",").split(","):
        if "=" in part and spelt:
            spelt[-1][1].append(part)
        else:
            spelt.append((part.strip(), []))
    shared, panes = parse_settings(others), []
    for name, pairs in spelt:
        known = {setting.name for setting in catalogue.named(name).settings}
        settings = {key: value for key, value in shared.items() if key in known} | parse_settings(pairs)
        panes.append(Pane(learner=name, settings=settings))
    if unused := [key for key in shared if not any(key in pane.settings for pane in panes)]:
        raise InputError(f"None of these learners has a setting {unused[0]!r}. `fabl learners` lists them.")
    return tuple(panes)


def _values(text: str) -> tuple[bool | float | str, ...]:
    values = tuple(parse_settings([f"value={word}"])["value"] for word in text.replace(",", " ").split())
    if not all(math.isfinite(value) for value in values if isinstance(value, float)):
        raise InputError(f"Values must be finite, but these are {text}.")
    return values
