"""`fabl run` and `fabl learners`."""

import math
import os
import statistics
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from fabl.cli.options import (
    LearnerOption,
    LegendOption,
    MazeArgument,
    SetOption,
    add_own_learners,
    parse_settings,
    read_maze_argument,
)
from fabl.cli.output import JsonFlag, console, print_json, print_table, progress_bar
from fabl.errors import InputError

if TYPE_CHECKING:
    from fabl.learning.learner import Learner
    from fabl.race.judge import Judge
    from fabl.race.trials import Trial

app = typer.Typer()

MAX_TRIALS = 10_000
MAX_RECORDED_EPISODES = 10**7
_TRIALS_LISTED = 20


@app.command()
def run(
    context: typer.Context,
    maze: MazeArgument,
    algo: Annotated[str | None, typer.Option(help="The learner; `fabl learners` lists them.")] = None,
    files: LearnerOption = None,
    alpha: Annotated[float | None, typer.Option(help="The learning rate.")] = None,
    gamma: Annotated[float | None, typer.Option(help="The discount.")] = None,
    epsilon: Annotated[float | None, typer.Option(help="The chance of a random move.")] = None,
    trace_decay: Annotated[float | None, typer.Option("--lambda", help="The decay of traces.")] = None,
    planning_steps: Annotated[int | None, typer.Option(help="Planning updates after each step.")] = None,
    max_steps: Annotated[int | None, typer.Option(help="Cut an episode off after this many steps.")] = None,
    backtrack: Annotated[bool, typer.Option("--backtrack", help="Return to tied choices, not to the start.")] = False,
    others: SetOption = None,
    episodes: Annotated[int, typer.Option(help="Episodes a trial.")] = 1000,
    trials: Annotated[int, typer.Option(min=1, max=MAX_TRIALS, help="Trial k, from 0, uses --seed + k.")] = 1,
    seed: int = 1,
    moves: Annotated[str | None, typer.Option(help="Walk these moves, such as RRDL, in place of its own.")] = None,
    with_q: Annotated[bool, typer.Option("--q", help="Also report the Q values.")] = False,
    legend: LegendOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Train one learner on a maze. Settings that are left out take defaults that suit the maze."""
    from fabl.learning.catalogue import learner_named
    from fabl.learning.defaults import resolve
    from fabl.maze.paths import maze_info
    from fabl.maze.table import table_of
    from fabl.race.judge import Judge
    from fabl.race.trials import train
    from fabl.runtime.parallel import map_in_threads

    if trials * episodes > MAX_RECORDED_EPISODES:
        raise InputError(
            f"Trials × episodes may be at most {MAX_RECORDED_EPISODES:,}, but it is {trials * episodes:,}."
        )
    reading = read_maze_argument(maze, legend)
    world = reading.maze
    learner = learner_named(algo := _name_to_run(algo, add_own_learners(context, files)))
    shared = {"alpha": alpha, "gamma": gamma, "epsilon": epsilon, "lambda": trace_decay}
    shared |= {"planning_steps": planning_steps, "max_steps": max_steps}
    given = {name: value for name, value in shared.items() if value is not None}
    # A script may pass the same flags to every learner, though FABL, for one, has no γ.
    unused = [name for name in given if name not in {setting.name for setting in learner.settings}]
    chosen = {name: value for name, value in given.items() if name not in unused}
    settings = resolve(
        learner, world, {**chosen, **({"backtrack": True} if backtrack else {}), **parse_settings(others)}
    )
    for name in unused:
        typer.echo(f"fabl: {learner.label} has no {name}, so --{name.replace('_', '-')} changes nothing.", err=True)
    info = maze_info(world)
    world.require_ends()
    if info["shortest_steps"] is None:
        typer.echo("fabl: There is no path from the start to a goal, so no episode can succeed.", err=True)

    def one(number: int) -> "Trial":
        return train(world, learner.name, episodes=episodes, seed=seed + number, moves=moves, **settings)

    results = []
    try:
        with progress_bar("Training", trials if trials > 1 else None) as show:
            for trial in map_in_threads(one, range(trials)):
                results.append(trial)
                show(len(results))
    except KeyboardInterrupt:
        # An ordinary exit would wait for the trials that are under way, which can take hours.
        context.close()
        os._exit(130)

    if as_json:
        report = {"algo": algo, **settings, "episodes": episodes, "trials": trials, "seed": seed}
        listed = [_trial_json(trial, with_q) for trial in results]
        print_json({"maze": info, "notes": reading.notes, "settings": report, "trials": listed})
        return
    path = info["shortest_steps"]
    console.print(f"{learner.label} on {world.name or maze}: " + (f"shortest path {path}" if path else "no path"))
    for note in reading.notes:
        console.print(note)
    shown = [row for row in learner.settings if not row.needs or settings.get(row.needs[0]) == row.needs[1]]
    console.print(", ".join(f"{row.name} {settings[row.name]}" for row in shown), style="dim")
    if learner.caveat:
        console.print(learner.caveat, style="dim")
    if settings.get("backtrack"):
        console.print("BackTrack's returns are free and its episodes short: compare steps, not episodes.", style="dim")
    _print_trials(results, learner, Judge(world, table_of(world)))
    if with_q:
        for trial in results:
            _print_q(trial)


@app.command()
def learners(context: typer.Context, files: LearnerOption = None, as_json: JsonFlag = False) -> None:
    """List the learners and their settings."""
    from fabl.lab.views.learners import describe_learners
    from fabl.learning.catalogue import LEARNERS

    add_own_learners(context, files)
    if as_json:
        print_json({"learners": describe_learners()})
        return
    rows = [(row.name, row.summary, ", ".join(item.name for item in row.settings)) for row in LEARNERS.values()]
    print_table(("Name", "What it does", "Settings"), rows)


def _name_to_run(algo: str | None, own_names: list[str]) -> str:
    if algo is None and len(own_names) != 1:
        choices = f"one of {', '.join(own_names)}" if own_names else "a name from `fabl learners`"
        raise InputError(f"Say which learner to run: --algo takes {choices}.")
    if algo is None:
        return own_names[0]
    from fabl.homework.files import name_for

    # Whoever runs one learner with --learner sarsa.py --algo sarsa means the file.
    return own if (own := name_for(algo.removesuffix(".py"))) in own_names else algo


def _trial_json(trial: "Trial", with_q: bool) -> dict[str, object]:
    report: dict[str, object] = {
        name: value for name, value in vars(trial).items() if name not in ("maze", "q", "settings")
    }
    if trial.policy_return == -math.inf:
        report["policy_return"] = None
    if with_q:
        report["q"] = trial.q_lists()
    return report


def _print_trials(trials: Sequence["Trial"], learner: "Learner", judge: "Judge") -> None:
    from fabl.race.numbers import percent, writer_for

    columns = _counts(trials, learner, judge)
    writers: dict[str, Callable[[float], str]] = {}
    if not judge.by_route:
        columns |= {"Success": [t.success for t in trials], "Return": [t.policy_return for t in trials]}
        writers = {"Success": percent, "Return": writer_for([*columns["Return"][:_TRIALS_LISTED], judge.best])}

    def row(name: str, values: Iterable[float | None]) -> list[str]:
        pairs = zip(columns, values, strict=True)
        return [name, *("–" if value is None else writers.get(column, _number)(value) for column, value in pairs)]

    rows = [
        row(str(trial.seed), (column[index] for column in columns.values()))
        for index, trial in enumerate(trials[:_TRIALS_LISTED])
    ]
    if len(trials) > _TRIALS_LISTED:
        rows.append(["…"])
    if len(trials) > 1:
        present = [[value for value in column if value is not None] for column in columns.values()]
        for name, average in (("mean", statistics.fmean), ("median", statistics.median)):
            rows.append(row(name, (average(values) if values else None for values in present)))
        if any(len(values) < len(trials) for values in present):
            rows.append(["trials", *(f"{len(values):,}" for values in present)])
    print_table(("Seed", *columns), rows)
    if not judge.by_route:
        best = "" if judge.best is None else f" The best possible return is {writers['Return'](judge.best)}."
        unknown = " A dash: it can reach too many cells to work out." * (None in columns["Return"])
        console.print(
            f"Success and return are the last policy's, with no exploring, at γ {judge.gamma:g}.{best}{unknown}"
        )
    if not learner.walks:
        console.print("A sweep is one such episode. An update is a value that a step changed.")
    ended = sum(len(trial.steps) for trial in trials)
    if learner.walks and ended and not any(any(trial.reached_goal) for trial in trials):
        cut = sum(sum(trial.cut_off) for trial in trials)
        console.print(f"Goal reached 0 times: {ended - cut:,} episodes ended in a hole, and {cut:,} were cut off.")


def _counts(trials: Sequence["Trial"], learner: "Learner", judge: "Judge") -> dict[str, list[float | None]]:
    unit = "Episodes" if learner.walks else "Sweeps"
    columns: dict[str, tuple[bool, Callable[[Trial], float | None]]] = {
        unit: (True, lambda trial: len(trial.steps)),
        "Sweeps to settle": (not learner.walks, lambda trial: trial.sweeps_to_settle),
        "Goal reached": (learner.walks, lambda trial: sum(trial.reached_goal)),
        "Cut off": (learner.walks, lambda trial: sum(trial.cut_off)),
        "Steps": (True, lambda trial: sum(trial.steps)),
        "Updates": (learner.plans, lambda trial: trial.updates),
        f"{unit} to a route": (judge.by_route, lambda trial: trial.episodes_to_route),
        "Steps to a route": (not judge.slips, lambda trial: trial.steps_to_route),
        "Final route": (not judge.slips, lambda trial: trial.route[-1] if trial.route else None),
    }
    return {name: list(map(read, trials)) for name, (wanted, read) in columns.items() if wanted}


def _number(value: float) -> str:
    return f"{value:,.0f}" if value == int(value) or value > 1000 else f"{value:.1f}"


def _print_q(trial: "Trial") -> None:
    console.print(f"Q values, seed {trial.seed}")
    rows = [
        (row, col, *(None if value is None else f"{value:.5g}" for value in values))
        for row, cells in enumerate(trial.q_lists(), start=1)
        for col, values in enumerate(cells, start=1)
        if values is not None
    ]
    print_table(("Row", "Col", "Up", "Right", "Down", "Left"), rows)
