"""`fabl serve`, which is also what `fabl` alone does."""

import contextlib
import threading
import webbrowser
from typing import Annotated

import typer

from fabl.cli.output import console

app = typer.Typer()


@app.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on. 0.0.0.0 lets others join.")] = "127.0.0.1",
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="By default 8000, or the next free port.")] = None,
    browser: Annotated[bool, typer.Option(help="Open the lab in the browser.")] = True,
    allow_host: Annotated[list[str] | None, typer.Option(help="A host name to answer to. May repeat.")] = None,
) -> None:
    """Serve the lab, and open it in the browser."""
    from fabl.web import server

    listener = server.listen(host, port)
    name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    url = f"http://{f'[{name}]' if ':' in name else name}:{listener.getsockname()[1]}/"
    console.print(f"FABL Lab is at {url} (Ctrl-C stops it)", soft_wrap=True)
    if browser:
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    with contextlib.suppress(KeyboardInterrupt):
        server.serve(listener, [host, *(allow_host or ())])
