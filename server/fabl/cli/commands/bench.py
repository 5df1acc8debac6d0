"""`fabl bench`."""

from collections.abc import Callable
from enum import StrEnum
from functools import partial
from typing import Annotated

import typer

from fabl.bench.figure import Figures
from fabl.cli.output import JsonFlag, console, print_json, print_table, progress_bar
from fabl.web.limits import CLASS_WORKERS

app = typer.Typer()

Part = StrEnum("Part", "loop paper learners growth rewind experiments load crowd check first-start othello")
_SLOW = ("check", "first-start", "othello")


@app.command()
def bench(
    parts: Annotated[
        list[Part] | None, typer.Argument(help="By default all but the slow check, first-start and othello.")
    ] = None,
    clients: Annotated[int, typer.Option(min=1, max=200, help="For the load test, which stays on loopback.")] = 100,
    seconds: Annotated[float, typer.Option(min=2, max=3600, help="How long the load test lasts.")] = 10,
    workers: Annotated[int, typer.Option(min=1, max=64, help="The loaded server's processes.")] = CLASS_WORKERS,
    as_json: JsonFlag = False,
) -> None:
    """Measure this machine's speed at learning, rewinding and serving a class."""
    from fabl.bench import check, crowd, engine, experiments, first_start, load, othello, rewind

    measures: dict[str, tuple[str, Callable[[], Figures]]] = {
        "loop": ("Q-learning on paper-single", engine.loop),
        "paper": ("The paper's experiment", engine.paper),
        "learners": ("Every learner on paper-single", engine.learners),
        "growth": ("Ten times the cells", engine.growth),
        "rewind": ("Rewinding the three-way race on paper-single", rewind.rewind),
        "experiments": ("Experiments", experiments.experiments),
        "load": ("A class watching paper-multi", partial(load.load, clients, seconds, workers)),
        "crowd": ("A class asking for the same thing at once", partial(crowd.crowd, workers)),
        "check": ("Checking rules as Q-learning", check.check),
        "first-start": ("Starting with nothing compiled", partial(first_start.first_start, workers)),
        "othello": ("Othello, 8 × 8", othello.othello),
    }
    report = {}
    for part in parts or [part for part in Part if part not in _SLOW]:
        title, measure = measures[part]
        with progress_bar(title, None):
            figures = list(measure())
        report[part.value] = [figure._asdict() for figure in figures]
        if not as_json:
            console.print(title, style="bold")
            print_table(("",) * 3, [(name, f"{_rounded(value)} {unit}", note) for name, value, unit, note in figures])
            console.print()
    if as_json:
        print_json(report)


def _rounded(value: float) -> str:
    return f"{value / 1e6:.3g} million" if value >= 1e6 else f"{float(f'{value:.3g}'):,g}"
