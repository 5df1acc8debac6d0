"""`fabl check`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from fabl.cli.files import Force, require_writable, write_file
from fabl.cli.output import JsonFlag, print_json, progress_bar
from fabl.errors import InputError

app = typer.Typer()

# Written out, because the checks take too long to load for every command's start.
_NAMES = (
    "q-learning, sarsa, expected-sarsa, monte-carlo, first-visit-monte-carlo, fabl, td-prediction, "
    "monte-carlo-prediction, first-visit-monte-carlo-prediction, n-step-sarsa, tile-q, reinforce, "
    "reinforce-without-baseline, actor-critic or epsilon-greedy"
)


@app.command(epilog=f"NAME is {_NAMES}.")
def check(
    path: Annotated[
        Path,
        typer.Argument(metavar="FILE_OR_FOLDER", readable=False, help="A rule, or a folder with a class's rules."),
    ],
    name: Annotated[str, typer.Option("--as", metavar="NAME", help="What the rule should be. The names are below.")],
    csv: Annotated[Path | None, typer.Option(metavar="OUT", help="Write a table with a row for each file.")] = None,
    gradescope: Annotated[
        Path | None, typer.Option(metavar="OUT", help="Write Gradescope's results.json, for one file.")
    ] = None,
    points: Annotated[float, typer.Option(min=0, max=1e6, help="What a pass is worth on Gradescope.")] = 1,
    site_url: Annotated[
        str | None, typer.Option(metavar="URL", help="Where links lead. By default, to fabl serve on this computer.")
    ] = None,
    force: Force = False,
    as_json: JsonFlag = False,
) -> None:
    """Check a rule in plain Python against ours, or mark every .py file in a folder.

    The files run with your rights: they can read, change and send all that you can. This is no sandbox.

    The exit status is 1 if a single file does not pass. For a folder, it is 0 once every file is marked.
    """
    from fabl.cli import marks
    from fabl.experiments.wording import plural
    from fabl.homework.check.tasks import task_named
    from fabl.homework.marking import handed_in, mark_file, mark_files
    from fabl.lab.urls import OWN_LAB, read_site_url

    task, site = task_named(name), read_site_url(site_url) if site_url else OWN_LAB
    outputs = [out for out in (csv, gradescope) if out]
    _check_paths(path, outputs, for_gradescope=gradescope is not None)
    for out in outputs:
        require_writable(out, force)

    if not path.is_dir():
        result = marks.result_of(str(path), mark_file(path, name), site)
        if csv:
            write_file(csv, marks.csv_of([result]), force)
        if gradescope:
            write_file(gradescope, marks.gradescope_of(result, points), force)
        print_json(result) if as_json else marks.print_result(result)
        raise typer.Exit(0 if result["passed"] else 1)

    found = {file: why for file, why in handed_in(path).items() if not _is_among(file, outputs)}
    files = [file for file, why in found.items() if why is None]
    if not files:
        raise InputError(marks.nothing_to_mark(path, found))
    typer.echo(f"Marking {plural(len(files), 'file')}. Students' code runs with your rights, in no sandbox.", err=True)
    with progress_bar("Marking", len(files)) as on_progress:
        marked = dict(zip(files, mark_files(files, name, on_progress), strict=True))
    rows = marks.rows_of(path, found, marked, site)
    if csv:
        write_file(csv, marks.csv_of(rows), force)
    print_json(marks.class_json(rows)) if as_json else marks.print_class(rows, task.label, csv)


def _check_paths(path: Path, outputs: list[Path], for_gradescope: bool) -> None:
    # On Gradescope, a missing file is the student's mistake, and needs a result like any other.
    if not path.exists() and not for_gradescope:
        raise InputError(f"There is no file or folder called {path}, so nothing was checked.")
    if path.is_dir() and for_gradescope:
        raise InputError(f"--gradescope is for one file, but {path} is a folder. For a folder, use --csv.")
    for out in outputs:
        if out.suffix.lower() == ".py" or _is_among(out, [path, *(other for other in outputs if other is not out)]):
            raise InputError(f"{out} cannot take the results: it names a rule, or the other output.")


def _is_among(path: Path, others: list[Path]) -> bool:
    return any(os.path.realpath(path) == os.path.realpath(other) for other in others)
