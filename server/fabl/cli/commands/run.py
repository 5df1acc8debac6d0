"""`fabl run` and `fabl learners`."""

import os
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING, Annotated

import typer

from fabl.cli.maze_source import MazeSource, takes_maze
from fabl.cli.options import (
    LearnerOption,
    SetOption,
    catalogue_with,
    own_names,
    parse_settings,
)
from fabl.cli.output import JsonFlag, console, print_json, print_table, progress_bar
from fabl.errors import InputError

if TYPE_CHECKING:
    from fabl.learning.catalogue import Catalogue
    from fabl.learning.learner import Learner

app = typer.Typer()

MAX_TRIALS = 10_000
MAX_RECORDED_EPISODES = 10**7


@app.command()
@takes_maze
def run(
    context: typer.Context,
    source: MazeSource,
    algo: Annotated[str | None, typer.Option(help="The learner; `fabl learners` lists them.")] = None,
    files: LearnerOption = None,
    alpha: Annotated[float | None, typer.Option(help="The learning rate.")] = None,
    gamma: Annotated[float | None, typer.Option(help="The discount.")] = None,
    epsilon: Annotated[float | None, typer.Option(help="The chance of a random move.")] = None,
    trace_decay: Annotated[float | None, typer.Option("--lambda", help="The decay of traces.")] = None,
    n: Annotated[int | None, typer.Option(help="The rewards that an n-step update waits for.")] = None,
    policy: Annotated[str | None, typer.Option(help="The policy to predict: random, optimal or painted.")] = None,
    planning_steps: Annotated[int | None, typer.Option(help="Planning updates after each step.")] = None,
    max_steps: Annotated[int | None, typer.Option(help="Cut an episode off after this many steps.")] = None,
    backtrack: Annotated[bool, typer.Option("--backtrack", help="Return to tied choices, not to the start.")] = False,
    others: SetOption = None,
    episodes: Annotated[int, typer.Option(help="Episodes a trial.")] = 1000,
    trials: Annotated[int, typer.Option(min=1, max=MAX_TRIALS, help="Trial k, from 0, uses --seed + k.")] = 1,
    seed: int = 1,
    moves: Annotated[str | None, typer.Option(help="Walk these moves, such as RRDL, in place of its own.")] = None,
    with_q: Annotated[bool, typer.Option("--q", help="Also report Q, or else V and the policy.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Train one learner on a maze. Settings that are left out take defaults that suit the maze."""
    from fabl.cli.trials import print_trials, trial_json
    from fabl.learning.defaults import resolve
    from fabl.maze.paths import maze_info
    from fabl.maze.prediction import NOTHING_PAINTED
    from fabl.race.trials import run_trial
    from fabl.runtime.job import Job

    if trials * episodes > MAX_RECORDED_EPISODES:
        raise InputError(
            f"Trials × episodes may be at most {MAX_RECORDED_EPISODES:,}, but it is {trials * episodes:,}."
        )
    reading = source.read_with_ends()
    world = reading.maze
    learner = _learner_to_run(algo, catalogue_with(context, files))
    flags: dict[str, float | str | None] = {"alpha": alpha, "gamma": gamma, "epsilon": epsilon, "lambda": trace_decay}
    flags |= {"n": n, "policy": policy, "planning_steps": planning_steps, "max_steps": max_steps}
    given = {name: value for name, value in flags.items() if value is not None}
    # A script may pass the same flags to every learner, though FABL, for one, has no γ.
    unused = [name for name in given if name not in {setting.name for setting in learner.settings}]
    chosen = {name: value for name, value in given.items() if name not in unused}
    if backtrack:
        chosen["backtrack"] = True
    settings = resolve(learner, world, {**chosen, **parse_settings(others)})
    for name in unused:
        typer.echo(f"fabl: {learner.label} has no {name}, so --{name.replace('_', '-')} changes nothing.", err=True)
    info = maze_info(world)
    seeks_goal = not (world.rules.endless or learner.predicts)
    if seeks_goal and info["shortest_steps"] is None:
        typer.echo("fabl: There is no path from the start to a goal, so no episode can succeed.", err=True)
    if settings.get("policy") == "painted" and learner.predicts and not world.policy:
        typer.echo(f"fabl: {NOTHING_PAINTED}", err=True)

    one_trial = partial(run_trial, world, learner, settings, episodes, moves=moves)
    results = []
    try:
        with progress_bar("Training", trials if trials > 1 else None) as show:
            for trial in Job().map(one_trial, range(seed, seed + trials)):
                results.append(trial)
                show(len(results))
    except KeyboardInterrupt:
        # An ordinary exit would wait for the trials that are under way, which can take hours.
        context.close()
        os._exit(130)

    if as_json:
        report = {"algo": learner.name, **settings, "episodes": episodes, "trials": trials, "seed": seed}
        listed = [trial_json(trial, with_q) for trial in results]
        print_json({"maze": info, "notes": reading.notes, "settings": report, "trials": listed})
        return
    path = f": shortest path {info['shortest_steps']}" if info["shortest_steps"] else ": no path"
    console.print(f"{learner.label} on {world.name or source.maze}{path * seeks_goal}")
    for note in reading.notes:
        console.print(note)
    print_trials(results, learner, with_q)


@app.command()
def learners(context: typer.Context, files: LearnerOption = None, as_json: JsonFlag = False) -> None:
    """List the learners and their settings."""
    from fabl.lab.views.learners import describe_learners

    catalogue = catalogue_with(context, files)
    if as_json:
        print_json({"learners": describe_learners(catalogue)})
        return
    rows: list[tuple[str, ...]] = []
    for group, members in groupby(catalogue.values(), lambda learner: learner.group):
        rows += [("",)] * bool(rows) + [("", f"{group}.")]
        rows += [(row.name, row.summary, ", ".join(setting.name for setting in row.settings)) for row in members]
    print_table(("Name", "What it does", "Settings"), rows)


def _learner_to_run(algo: str | None, catalogue: "Catalogue") -> "Learner":
    from fabl.homework.files import name_for

    if algo is not None:
        # Whoever runs one learner with --learner sarsa.py --algo sarsa means the file.
        return catalogue.get(name_for(algo.removesuffix(".py"))) or catalogue.named(algo)
    own = own_names(catalogue)
    if len(own) != 1:
        choices = f"one of {', '.join(own)}" if own else "a name from `fabl learners`"
        raise InputError(f"Say which learner to run: --algo takes {choices}.")
    return catalogue[own[0]]
