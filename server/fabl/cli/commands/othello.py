"""`fabl othello`: count the game tree, train by self-play, and put BackTrack to the test."""

import math
import statistics
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from fabl.cli.commands.experiments import Cores
from fabl.cli.files import Force, require_writable, write_file
from fabl.cli.output import JsonFlag, console, print_json, print_table, progress_bar
from fabl.errors import InputError
from fabl.othello.settings import LEARNERS, METHODS, SETTINGS, Settings, has_effect
from fabl.wording import Name

if TYPE_CHECKING:
    from fabl.experiments.othello.study import Finding, Study, Tuned
    from fabl.experiments.othello.training import TrainingResult
    from fabl.othello.agent import OthelloAgent

app = typer.Typer(name="othello", help="BackTrack on Othello, the task of its paper.", no_args_is_help=True)

_MOST_ROWS = 20


def _whole(count: float) -> str:
    return f"{count:,.0f}"


def _percent(share: float) -> str:
    """Only a perfect score reads as 100%."""
    return f"{share if share == 100 else min(share, 99.9):.1f}%"


_COLUMNS = {
    "moves": ("Moves", _whole),
    "games": ("Games", _whole),
    "games_per_second": ("Games/s", _whole),
    "moves_to_win": ("Moves to win", _whole),
    "charged_moves_to_win": ("Charged", _whole),
    "white_win_chance": ("White wins", _percent),
    "score_vs_random": ("v. random", _percent),
    "score_vs_heuristic": ("v. weighted-piece", _percent),
}


def _setting(name: str) -> Any:
    setting = SETTINGS[name]
    choices = f" One of {', '.join(setting.choices)}." if setting.choices else ""
    flags = ["--lambda"] if name == "trace" else []
    return typer.Option(*flags, help=setting.help + choices, rich_help_panel="Settings, which default by method")


@app.command()
def perft(
    depth: Annotated[int, typer.Option(help="In plies. A pass is one.")],
    size: Annotated[int, typer.Option(help="4, 6 or 8.")] = 8,
    json: JsonFlag = False,
) -> None:
    """Count the leaves of the game tree, to check the rules."""
    from fabl.othello import exact

    with progress_bar("Counting", 1) as progress:
        leaves = exact.perft(size, depth, progress)
    if json:
        print_json({"size": size, "depth": depth, "leaves": leaves})
    else:
        print_table(["Board", "Depth", "Leaves"], [[f"{size} × {size}", depth, f"{leaves:,}"]])


@app.command()
def train(
    size: Annotated[int | None, typer.Option(help="4, 6 or 8. A loaded agent brings its own.")] = None,
    method: Annotated[str | None, typer.Option(help=f"One of {', '.join(METHODS)}.")] = None,
    learner: Annotated[str | None, typer.Option(help=f"{' or '.join(LEARNERS)}; by default it suits the size.")] = None,
    moves: Annotated[int | None, typer.Option(help="Train each trial for so many moves.")] = None,
    seconds: Annotated[float | None, typer.Option(help="Or for so many seconds of CPU time.")] = None,
    trials: Annotated[int, typer.Option(help="Trial k uses the seed + k.")] = 1,
    seed: Annotated[int, typer.Option(help="The first trial's seed.")] = 0,
    games: Annotated[int, typer.Option(help="Games against each opponent, on 6 × 6 and 8 × 8.")] = 2000,
    load: Annotated[Path | None, typer.Option(help="Go on from this agent. With no budget, only score it.")] = None,
    save: Annotated[Path | None, typer.Option(help="Write the first trial's agent here.")] = None,
    force: Force = False,
    alpha: Annotated[float | None, _setting("alpha")] = None,
    gamma: Annotated[float | None, _setting("gamma")] = None,
    epsilon: Annotated[float | None, _setting("epsilon")] = None,
    trace: Annotated[float | None, _setting("trace")] = None,
    margin: Annotated[float | None, _setting("margin")] = None,
    limit: Annotated[int | None, _setting("limit")] = None,
    order: Annotated[str | None, _setting("order")] = None,
    recheck: Annotated[bool | None, _setting("recheck")] = None,
    json: JsonFlag = False,
) -> None:
    """Learn by self-play, on every core, and measure the result. A trial takes at most 64 MiB. Ctrl-C cancels."""
    from fabl.experiments.othello.training import USUAL_MOVES, TrainingPlan, run_trials, warm_up
    from fabl.othello.files import to_bytes
    from fabl.runtime.job import Job

    start = _read(load) if load else None
    if start:
        size, learner = start.size if size is None else size, learner or start.learner
    if size is None:
        raise InputError("Give --size 4, 6 or 8, or an agent to --load.")
    rule = {"alpha": alpha, "gamma": gamma, "epsilon": epsilon, "trace": trace}
    backtrack = {"margin": margin, "limit": limit, "order": order, "recheck": recheck}
    settings = Settings.of(size, method, learner=learner, **rule, **backtrack)
    if moves is None and seconds is None:
        moves = 0 if start else USUAL_MOVES[size]
    plan = TrainingPlan(moves=moves, seconds=seconds, trials=trials, seed=seed, games=games)
    only_scored = start is not None and moves == 0
    for name, value in {"method": method, **rule, **backtrack}.items():
        if only_scored and value is not None:
            raise InputError(Name(name, name), " has no effect without training. Add --moves or --seconds.")
    if save:
        require_writable(save, force)

    try:
        with progress_bar("Compiling, which only the first run needs", 1):
            warm_up(settings)
        with progress_bar("Training", trials) as progress:
            results, agent = run_trials(settings, plan, Job(), start, progress)
    except KeyboardInterrupt:
        typer.echo("fabl: cancelled" + (f"; {save} was not written" if save else ""), err=True)
        raise typer.Exit(130) from None

    rows = [_flatten(trial) for trial in results]
    if save:
        write_file(save, to_bytes(agent), force)
    if json:
        used = settings.model_dump(include={"size", "learner"} if only_scored else None)
        print_json({"settings": used, "trials": rows, "summary": _summarise(rows)})
    else:
        _print_report(settings, rows, only_scored)
        if save:
            console.print(f"Saved the agent of seed {seed} to {save}")


@app.command()
def study(
    size: Annotated[int, typer.Option(help="6 or 8.")],
    moves: Annotated[int, typer.Option(help="Train each trial for so many moves.")] = 200_000,
    candidates: Annotated[int, typer.Option(help="Settings that each method tries in each of three rounds.")] = 12,
    tuning_trials: Annotated[int, typer.Option(help="Seeds for a candidate. A finalist gets 3 times as many.")] = 3,
    trials: Annotated[int, typer.Option(help="Fresh seeds for the verdict.")] = 40,
    seed: Annotated[int, typer.Option(help="The first seed. It also picks the candidates.")] = 0,
    games: Annotated[int, typer.Option(help="Games against the weighted-piece player, for each score.")] = 1000,
    cores: Cores = None,
    json: JsonFlag = False,
) -> None:
    """Tune BackTrack and its baselines with the same effort, then compare them on fresh seeds. It takes minutes."""
    from fabl.experiments.othello.study import Study, run_study
    from fabl.runtime.job import Job

    plan = Study(
        size=size, moves=moves, candidates=candidates, tuning_trials=tuning_trials, trials=trials, seed=seed,
        games=games,
    )  # fmt: skip
    with progress_bar("Tuning and judging", 1) as show:
        findings = run_study(plan, Job(cores, lambda done, total, _: show(done / total)))
    if json:
        print_json({"study": plan.model_dump(), "findings": [finding.plain() for finding in findings]})
    else:
        _print_findings(plan, findings)


def _print_findings(plan: "Study", findings: list["Finding"]) -> None:
    from fabl.experiments.wording import plural

    def name(side: "Tuned") -> str:
        paying = ", charged" if side.charged else ", free"
        return side.settings.method + (paying if METHODS[side.settings.method].backtracks else "")

    fresh = plan.seeds[-1]
    budget = plural(plan.moves, "move")
    console.print(f"{plan.size} × {plan.size}, {budget}, judged on seeds {fresh[0]} to {fresh[-1]}\n")
    sides = {name(side): side for finding in findings for side in (finding.baseline, finding.backtrack)}
    print_table(
        ["Method", "Score", "Tuned to"],
        [[label, f"{side.score.value:.1f}%", _values(side.settings)] for label, side in sides.items()],
    )
    console.print()
    rows = []
    for finding in findings:
        gain, test = finding.gain, finding.test
        interval, tally = f"{gain.low:+.1f} to {gain.high:+.1f}", f"{test.wins}–{test.ties}–{test.losses}"
        rows.append([name(finding.backtrack), f"{gain.value:+.1f}", interval, tally, test.verdict])
    print_table(["BackTrack", "Gain", "95% interval", "Won–tied–lost", "Verdict"], rows)
    console.print("\nGain: BackTrack's score against the weighted-piece player less its baseline's, in points.")
    console.print("Free: going back to a flag costs no moves, which only a simulator allows.")
    console.print("Charged: the way back to each flag is paid from the moves too.")
    console.print(
        f"Verdict: a sign test on the seeds won and lost. It needs at least {test.trials_needed} trials, "
        f"and allows for making {test.comparisons} comparisons. The intervals do not allow for that."
    )


def _values(settings: Settings) -> str:
    shown = [name for name, setting in SETTINGS.items() if has_effect(setting, settings.method)]
    return ", ".join(f"{'lambda' if name == 'trace' else name} {getattr(settings, name)}" for name in shown).lower()


def _read(path: Path) -> "OthelloAgent":
    from fabl.othello.files import MOST_BYTES, from_bytes

    with path.open("rb") as file:
        return from_bytes(file.read(MOST_BYTES + 1))


def _flatten(trial: "TrainingResult") -> dict[str, Any]:
    row = asdict(trial)
    measures = row.pop("measures")
    return {**row, **measures}


def _summarise(rows: list[dict[str, Any]]) -> dict[str, dict[str, float | None]]:
    """A trial that has not won counts as endless: it has a place in a median, and leaves no mean."""
    columns = {key: [math.inf if row[key] is None else row[key] for row in rows] for key in _COLUMNS if key in rows[0]}
    return {
        name: {key: value if math.isfinite(value := average(column)) else None for key, column in columns.items()}
        for name, average in (("median", statistics.median), ("mean", statistics.fmean))
    }


def _print_report(settings: Settings, rows: list[dict[str, Any]], only_scored: bool) -> None:
    from fabl.experiments.wording import plural

    # A file does not say how its agent was trained.
    training = "as loaded" if only_scored else f"{settings.method}: {_values(settings)}"
    backtracks = METHODS[settings.method].backtracks and not only_scored
    console.print(f"{settings.size} × {settings.size}, {settings.learner}, {training}\n")

    keys = [key for key in _COLUMNS if key in rows[0] and (backtracks or key != "charged_moves_to_win")]
    labelled = {row["seed"]: row for row in rows if len(rows) <= _MOST_ROWS} | (_summarise(rows) if rows[1:] else {})
    print_table(
        ["Seed" if len(rows) <= _MOST_ROWS else f"{len(rows)} seeds", *(_COLUMNS[key][0] for key in keys)],
        [
            [label, *(None if (value := row[key]) is None else _COLUMNS[key][1](value) for key in keys)]
            for label, row in labelled.items()
        ],
    )
    console.print()
    if settings.size == 4:
        won = sum(row["white_win_chance"] == 100 for row in rows)
        console.print(f"Greedy White beats every Black line in {won} of {plural(len(rows), 'trial')}.")
        console.print("White wins: how often it beats a random Black.")
        if "charged_moves_to_win" in keys:
            console.print("Charged: the moves to win, if the way back to each flag is counted too.")
    if backtracks:
        console.print("Going back to a flag costs no moves, which only a simulator allows.")
    if any(row["table_full"] for row in rows):
        console.print("The table reached its cap, and took no new moves after that.")
