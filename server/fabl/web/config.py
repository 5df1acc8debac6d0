"""How the server was asked to run. Each worker process gets a copy."""

from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict


class Archive(TypedDict):
    address: str
    size: int


class EngineFiles(TypedDict):
    """The addresses of the browser's engine."""

    worker: str
    pyodide: str
    """The folder of its scripts."""
    archives: list[Archive]
    extras: dict[str, str]
    """By name, the packages that it fetches only if it needs them."""
    editor: str
    """A module that exports CodeMirror."""


@dataclass(frozen=True)
class Config:
    host_names: tuple[str, ...] = ()
    """The names that it answers to, beside localhost and numeric addresses."""
    prefix: str = ""
    """The sub-path, such as /lab, under which a proxy serves it."""
    behind_proxy: bool = False
    """If so, a request that comes from this computer may be any visitor's."""
    join_url: str | None = None
    """Where other people reach it, if they can."""
    timed_jobs: bool = True
    """False in a visitor's own browser, where a long job holds up nobody else."""
    engine: EngineFiles | None = None
    """If given, pages are for a static site, and run this in place of asking a server."""
    site_cache: Path | None = None
    """Where `fabl site` leaves an engine. If there is one, a server's pages can run a student's rule."""
    learner_files: tuple[Path, ...] = ()
    lessons: Path | None = None
    """The folder with a course's lessons."""
    mazes: Path | None = None
    """The folder with a course's mazes."""
    site_url: str | None = None
    """Where the lab is published as a static site. Shared links lead there. The server never contacts it."""
