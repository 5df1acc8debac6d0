"""`fabl serve`, which is also what `fabl` alone does."""

import logging
import platform
import socket
import sys
import threading
import webbrowser
from pathlib import Path
from typing import Annotated

import typer

from fabl.cli.options import LearnerOption, LessonsOption, MazesOption
from fabl.cli.output import console
from fabl.runtime.pool import cores
from fabl.web.limits import CLASS_WORKERS

app = typer.Typer()


@app.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on. 0.0.0.0 lets others join.")] = "127.0.0.1",
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="By default 8000, or the next free port.")] = None,
    workers: Annotated[
        int | None, typer.Option(min=1, max=64, help="Processes. By default 1, or 2 for a class. Always 1 on Windows.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the lab in the browser.")] = True,
    public_url: Annotated[str | None, typer.Option(help="The lab's address behind a proxy.")] = None,
    allow_host: Annotated[list[str] | None, typer.Option(help="A host name to answer to. May repeat.")] = None,
    files: LearnerOption = None,
    lessons: LessonsOption = None,
    mazes: MazesOption = None,
    site_url: Annotated[
        str | None, typer.Option(help="Where you have published the lab as a site. Shared links then lead there.")
    ] = None,
) -> None:
    """Serve the lab, and open it in the browser."""
    from fabl.lab.urls import read_site_url, read_url
    from fabl.web import addresses
    from fabl.web.config import Config
    from fabl.web.served.built_engine import cache_folder

    public = read_url("--public-url", public_url) if public_url else None
    site = read_site_url(site_url) if site_url else None
    listener = addresses.listen(host, port)
    own_url, join_urls = addresses.own_url(listener), [public.geturl()] if public else addresses.join_urls(listener)
    console.print(f"FABL Lab is at {own_url} (Ctrl-C stops it)", soft_wrap=True)
    names = [host, *(allow_host or ())]
    if join_urls:
        _invite(join_urls)
        names += [public.hostname or ""] if public else [socket.gethostname(), f"{socket.gethostname()}.local"]
    # The browser starts while the server loads, and its request waits on the listening socket.
    if browser:
        threading.Thread(target=webbrowser.open, args=(own_url,), daemon=True).start()
    config = Config(
        host_names=tuple(names),
        prefix=public.path.rstrip("/") if public else "",
        behind_proxy=public is not None,
        join_url=join_urls[0] if join_urls else None,
        site_cache=cache_folder(),
        learner_files=tuple(files or ()),
        lessons=lessons,
        mazes=mazes,
        site_url=site,
    )
    if mazes:
        _warn_of_bad_mazes(mazes)

    from fabl.web import server

    server.serve(listener, config, _worker_count(workers, for_a_class=bool(join_urls)))


def _worker_count(asked: int | None, for_a_class: bool) -> int:
    # On Windows, processes that share a port must wait with select(), which fails past 512 connections.
    if platform.system() == "Windows":
        if asked and asked > 1:
            console.print("On Windows, one process serves all visitors.")
        return 1
    return asked or (min(CLASS_WORKERS, cores()) if for_a_class else 1)


def _warn_of_bad_mazes(folder: Path) -> None:
    from fabl.lab.course_mazes import course_mazes

    for bad in course_mazes(folder)[1]:
        logging.getLogger(__name__).warning("%s is not offered as a maze. %s", bad["filename"], bad["cause"])


def _invite(urls: list[str]) -> None:
    import segno

    others = f" (or {', '.join(urls[1:])})" if urls[1:] else ""
    console.print(f"Others join at {urls[0]}{others}", soft_wrap=True)
    segno.make_qr(urls[0]).terminal(compact=console.encoding.startswith("utf"), border=2)
    sys.stdout.flush()
