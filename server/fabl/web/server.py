"""Finds a port and runs uvicorn on it."""

import errno
import socket

import uvicorn

from fabl.errors import InputError
from fabl.web import limits
from fabl.web.app import create_app

DEFAULT_PORT = 8000
_PORTS_TRIED = 50


def listen(host: str, port: int | None) -> socket.socket:
    """A listening socket on `port` or, if none is given, on the first free port from the default up."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate in range(DEFAULT_PORT, DEFAULT_PORT + _PORTS_TRIED) if port is None else [port]:
        try:
            return socket.create_server((host, candidate), family=family, backlog=1024)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise InputError(f"Cannot listen on {host}, port {candidate}: {error.strerror}") from None
    raise InputError(f"Port {candidate} is in use. Choose another with --port, or 0 for any that is free.")


def serve(listener: socket.socket, host_names: list[str]) -> None:
    config = uvicorn.Config(
        create_app(host_names),
        log_level="warning",
        ws_max_size=limits.MAX_MESSAGE_BYTES,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=1,
    )
    uvicorn.Server(config).run([listener])
