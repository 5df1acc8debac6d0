"""`fabl bench`."""

from collections.abc import Callable
from enum import StrEnum
from functools import partial
from typing import Annotated

import typer

from fabl.bench.figure import Figure, Figures
from fabl.classroom.limits import MAX_STUDENTS
from fabl.cli.output import JsonFlag, console, print_json, print_table, progress_bar
from fabl.errors import InputError
from fabl.web.limits import CLASS_WORKERS, MAX_CONNECTIONS

app = typer.Typer()

Part = StrEnum("Part", "loop paper learners growth rewind experiments load room crowd check first-start othello")
_SLOW = ("check", "first-start", "othello")


@app.command()
def bench(
    parts: Annotated[
        list[Part] | None, typer.Argument(help="By default all but the slow check, first-start and othello.")
    ] = None,
    clients: Annotated[
        int | None,
        typer.Option(min=1, max=MAX_STUDENTS - 1, help="On loopback. By default 100 for load, 300 for room."),
    ] = None,
    seconds: Annotated[float, typer.Option(min=2, max=3600, help="How long load and room last.")] = 10,
    workers: Annotated[int, typer.Option(min=1, max=64, help="The loaded server's processes.")] = CLASS_WORKERS,
    as_json: JsonFlag = False,
) -> None:
    """Measure this machine's speed at learning, rewinding and serving a class."""
    from fabl.bench import check, crowd, engine, experiments, first_start, load, othello, rewind, room

    measures: dict[str, tuple[str, Callable[[], Figures]]] = {
        "loop": ("Q-learning on paper-single", engine.loop),
        "paper": ("The paper's experiment", engine.paper),
        "learners": ("Every learner on paper-single", engine.learners),
        "growth": ("Ten times the cells", engine.growth),
        "rewind": ("Rewinding the three-way race on paper-single", rewind.rewind),
        "experiments": ("Experiments", experiments.experiments),
        "load": ("A class watching paper-multi", partial(load.load, clients or 100, seconds, workers)),
        "room": ("A live class following paper-multi", partial(room.room, clients or 300, seconds, workers)),
        "crowd": ("A class asking for the same thing at once", partial(crowd.crowd, workers)),
        "check": ("Checking rules as Q-learning", check.check),
        "first-start": ("Starting with nothing compiled", partial(first_start.first_start, workers)),
        "othello": ("Othello, 8 × 8", othello.othello),
    }
    report = {}
    parts = parts or [part for part in Part if part not in _SLOW]
    if "load" in parts and (clients or 0) > MAX_CONNECTIONS:
        raise InputError(f"--clients must be at most {MAX_CONNECTIONS} for the part load, but it is {clients}.")
    for part in parts:
        title, measure = measures[part]
        with progress_bar(title, None):
            figures = list(measure())
        report[part.value] = _as_json(figures)
        if not as_json:
            console.print(title, style="bold")
            print_table(
                ("",) * 3, [(name, f"{_rounded(value)} {unit}", note) for name, value, unit, note, _ in figures]
            )
            console.print()
    if as_json:
        print_json(report)


def _as_json(figures: list[Figure]) -> object:
    if all(figure.key for figure in figures):
        return {figure.key: figure.value for figure in figures}
    return [{name: value for name, value in figure._asdict().items() if name != "key"} for figure in figures]


def _rounded(value: float) -> str:
    return f"{value / 1e6:.3g} million" if value >= 1e6 else f"{float(f'{value:.3g}'):,g}"
