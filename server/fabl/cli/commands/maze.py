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


@group.command("list")
def list_mazes(as_json: JsonFlag = False) -> None:
    """List the bundled mazes."""
    from fabl.maze.bundled import bundled_mazes
    from fabl.maze.paths import maze_info

    mazes = bundled_mazes().items()
    if as_json:
        named = [({"id": key, "name": maze.name, "note": maze.note}, maze) for key, maze in mazes]
        print_json({"mazes": [{**names, **maze_info(maze), **_features(maze)} for names, maze in named]})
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
    from fabl.maze.model import LAYERS
    from fabl.maze.paths import maze_info

    reading = source.read()
    maze, found = reading.maze, analyse(reading.maze)
    meanings = {entry.symbol: entry.meaning for entry in reading.legend}
    if as_json:
        how = {"format": reading.format, "legend": meanings, "notes": reading.notes, "scenarios": reading.scenarios}
        routes = {"routes": found.routes, "unreachable_cells": len(found.unreachable)}
        parts = [part.model_dump() for part in reading.parts]
        print_json({**maze_info(maze), **_features(maze), **routes, **how, "parts": parts})
        return
    no_path = f"no {' or '.join(found.missing)}" if found.missing else "no path"
    facts = {
        "Name": "".join(filter(str.isprintable, maze.name)),
        "Format": reading.format,
        "Legend": ",".join(f"{meaning}={symbol}" for symbol, meaning in meanings.items()) or None,
        "Size": f"{maze.rows} × {maze.cols}",
        "Open cells": maze.open_cells,
        "Out of reach": len(found.unreachable),
    }
    if maze.rules.endless:
        facts["Task"] = "no end" + ", and no start" * bool(found.missing)
    else:
        facts |= {"Shortest path": found.shortest_steps or no_path, "Routes": found.routes}
    counts = {noun: len(getattr(maze, layer)) for layer, noun in LAYERS.items()}
    facts |= {noun.capitalize(): f"{count:,} cell{'s' * (count > 1)}" for noun, count in counts.items() if count}
    print_table(("", ""), facts.items())
    for note in reading.notes:
        console.print(note)


@group.command()
@takes_maze
def solve(
    source: MazeSource,
    policy: Annotated[str, typer.Option(help="optimal, random, or painted for the maze's own arrows.")] = "optimal",
    gamma: Annotated[float | None, typer.Option(help="The discount. By default the maze's own, or 0.95.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Find every cell's exact value under a policy, and the best moves."""
    from fabl.cli.solving import print_solved, solved, solved_json

    reading = source.read_with_ends()
    found = solved(reading.maze, policy, gamma)
    found.notes[:0] = reading.notes
    if as_json:
        print_json(solved_json(found))
    else:
        print_solved(found)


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


def _features(maze: "Maze") -> dict[str, object]:
    from fabl.maze.model import LAYERS

    return {"endless": maze.rules.endless, "cells_with": {layer: len(getattr(maze, layer)) for layer in LAYERS}}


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
