"""`fabl maze`: look at, solve, generate and convert mazes."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fabl.cli.files import Force, require_writable, write_file
from fabl.cli.maze_source import MazeSource, takes_maze
from fabl.cli.output import JsonFlag, console, print_json, print_table

if TYPE_CHECKING:
    from fabl.maze.model import Maze

app = typer.Typer()
group = typer.Typer(help="Look at, solve, generate and convert mazes.", no_args_is_help=True)
app.add_typer(group, name="maze")

_OUT_HELP = "A .txt file holds everything; .csv and .png hold the cells."
_WIDEST_POLICY = 100


@group.command("list")
def list_mazes(as_json: JsonFlag = False) -> None:
    """List the bundled mazes."""
    from fabl.maze.bundled import bundled_mazes
    from fabl.maze.paths import maze_info

    mazes = bundled_mazes().items()
    if as_json:
        print_json(
            {"mazes": [{"id": key, "name": maze.name, "note": maze.note, **maze_info(maze)} for key, maze in mazes]}
        )
    else:
        rows = ((key, f"{maze.rows} × {maze.cols}", maze.note) for key, maze in mazes)
        print_table(("Maze", "Size", "What it shows"), rows)


@group.command()
@takes_maze
def info(
    source: MazeSource,
    as_json: JsonFlag = False,
) -> None:
    """Show a maze's size and shortest path, and how its file was read."""
    from fabl.maze.analysis import analyse
    from fabl.maze.paths import maze_info

    reading = source.read()
    maze, found = reading.maze, analyse(reading.maze)
    meanings = {entry.symbol: entry.meaning for entry in reading.legend}
    if as_json:
        how = {"format": reading.format, "legend": meanings, "notes": reading.notes, "scenarios": reading.scenarios}
        routes = {"routes": found.routes, "unreachable_cells": len(found.unreachable)}
        print_json({**maze_info(maze), **routes, **how, "parts": [part.model_dump() for part in reading.parts]})
        return
    no_path = f"no {' or '.join(found.missing)}" if found.missing else "no path"
    facts = {
        "Name": "".join(filter(str.isprintable, maze.name)),
        "Format": reading.format,
        "Legend": ",".join(f"{meaning}={symbol}" for symbol, meaning in meanings.items()) or None,
        "Size": f"{maze.rows} × {maze.cols}",
        "Open cells": maze.open_cells,
        "Out of reach": len(found.unreachable),
        "Shortest path": no_path if found.shortest_steps is None else found.shortest_steps,
        "Routes": found.routes,
    }
    print_table(("", ""), facts.items())
    for note in reading.notes:
        console.print(note)


@group.command()
@takes_maze
def solve(
    source: MazeSource,
    gamma: Annotated[float | None, typer.Option(help="The discount. By default the maze's own, or 0.95.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Find the start's optimal value and the best moves by value iteration."""
    from fabl.maze import solve as exact
    from fabl.maze.drawing import draw_policy
    from fabl.maze.paths import maze_info
    from fabl.maze.table import table_of

    reading = source.read_with_ends()
    maze = reading.maze
    gamma = maze.settings.get("all", {}).get("gamma", 0.95) if gamma is None else gamma
    solution, facts = exact.solve(table_of(maze), gamma), maze_info(maze)
    value, notes = solution.start_value if solution.converged else None, list(reading.notes)
    if not solution.converged:
        notes.append("The values did not settle: they diverge, or move too slowly. A lower --gamma will help.")
    if facts["shortest_steps"] is None:
        notes.append("There is no path from the start to a goal.")
    elif value == 0 and gamma ** (facts["shortest_steps"] - 1) < 1e-300:
        notes.append("The goal is so far that its value rounds to 0 on the way. A higher --gamma will help.")
    if as_json:
        print_json(
            {"start_value": value, "gamma": gamma, "converged": solution.converged, "maze": facts, "notes": notes}
        )
        return
    shown = None if value is None else f"{value:.6g}"
    print_table(("", ""), [("Start value", shown), ("γ", gamma), ("Shortest path", facts["shortest_steps"])])
    if solution.converged and maze.cols <= _WIDEST_POLICY:
        print("", *draw_policy(maze, solution.optimal), sep="\n")
    for note in notes:
        console.print(note)


@group.command()
def generate(
    out: Annotated[Path | None, typer.Argument(help=f"{_OUT_HELP} Without a file, the maze is printed.")] = None,
    generator: Annotated[str, typer.Option(help="depth-first, kruskal, wilson, rooms or scattered.")] = "depth-first",
    rows: int = 15,
    cols: int = 21,
    seed: int = 0,
    loops: Annotated[float, typer.Option(help="The share of walls to take away, from 0 to 1 (an open room).")] = 0.0,
    openings: Annotated[int | None, typer.Option(help="In place of --loops: open exactly this many walls.")] = None,
    thin: Annotated[bool, typer.Option("--thin", help="Put the walls between the cells.")] = False,
    border: Annotated[bool, typer.Option(help="Frame the maze with walls.")] = True,
    force: Force = False,
    as_json: JsonFlag = False,
) -> None:
    """Make a maze. The same seed gives the same maze on any machine."""
    from fabl.maze import generators
    from fabl.maze.formats import write_maze
    from fabl.maze.paths import maze_info

    if out:
        require_writable(out, force)
    blueprint = generators.Blueprint(
        generator=generator, rows=rows, cols=cols, seed=seed, loops=loops, openings=openings, thin=thin, border=border
    )
    maze = generators.generate(blueprint)
    if out:
        _save(maze, out, force, as_json, [])
    elif as_json:
        print_json({**maze_info(maze), "maze": maze.model_dump()})
    else:
        sys.stdout.buffer.write(write_maze(maze, "txt").data)


@group.command()
@takes_maze
def convert(
    source: MazeSource,
    out: Annotated[Path, typer.Argument(help=_OUT_HELP)],
    force: Force = False,
    as_json: JsonFlag = False,
) -> None:
    """Save a maze in another format."""
    require_writable(out, force)
    reading = source.read()
    _save(reading.maze, out, force, as_json, reading.notes)


def _save(maze: "Maze", out: Path, force: bool, as_json: bool, notes: list[str]) -> None:
    from fabl.maze.formats import write_maze
    from fabl.maze.paths import maze_info

    ending = out.suffix.lower().removeprefix(".")
    export = write_maze(maze, "txt" if ending in ("", "maze", "fabl") else ending)
    write_file(out, export.data, force)
    if as_json:
        print_json({**maze_info(maze), "file": str(out), "notes": notes, "losses": export.losses})
    else:
        for line in (f"Wrote {out}.", *notes, *export.losses):
            console.print(line, soft_wrap=True)
