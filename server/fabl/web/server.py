"""Runs uvicorn on a listening socket, in this process or in several."""

import asyncio
import contextlib
import multiprocessing
import os
import signal
import socket
import sys
import threading
from functools import partial
from typing import NoReturn

import uvicorn
from fastapi import FastAPI
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from uvicorn.supervisors import Multiprocess
from uvicorn.supervisors.multiprocess import SIGNALS

from fabl.homework.files import name_files
from fabl.web import limits
from fabl.web.app import create_app
from fabl.web.config import Config
from fabl.web.deflate import Deflate

_STOP_SIGNALS = ("INT", "TERM", "BREAK")


def serve(listener: socket.socket, config: Config, workers: int = 1) -> NoReturn:
    allow_open_files(limits.OPEN_FILES)
    options = uvicorn.Config(
        partial(create_app if workers == 1 else _create_worker_app, config),
        factory=True,
        workers=workers,
        log_level="warning",
        ws=_Socket,
        ws_max_size=limits.MAX_MESSAGE_BYTES,
        timeout_graceful_shutdown=1,
        # A worker that is starting on a busy computer may be slow to answer its supervisor.
        timeout_worker_healthcheck=120,
    )
    with contextlib.suppress(KeyboardInterrupt):
        if workers == 1:
            _Server(options).run([listener])
        else:
            name_files(config.learner_files)  # a worker that refused them would only be started again
            _Supervisor(options, [listener]).run()
    _leave()


def allow_open_files(count: int) -> None:
    """Each connection is an open file, and macOS allows a program only 256 until it asks for more."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if soft != resource.RLIM_INFINITY and soft < count:
            most = count if hard == resource.RLIM_INFINITY else min(count, hard)
            resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))


class _Socket(WebSocketsSansIOProtocol):
    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.conn.available_extensions = [Deflate()]
        super().connection_made(transport)

    def keepalive_timeout(self) -> None:
        super().keepalive_timeout()
        # A mere close waits to send the last frame, and a page that has gone would keep its race in memory.
        self.transport.abort()


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # Pages ask again for whatever was cut off, so no job or stalled page is worth waiting for.
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        await asyncio.sleep(0)
        await super().shutdown(sockets)


class _Supervisor(Multiprocess):
    def __init__(self, config: uvicorn.Config, sockets: list[socket.socket]) -> None:
        # uvicorn gives other signals meanings of its own: SIGHUP would restart the workers when the terminal closes.
        # Left as they were, they end the server, unless nohup has said otherwise.
        usual = {number: signal.getsignal(number) for number, name in SIGNALS.items() if name not in _STOP_SIGNALS}
        super().__init__(config, sockets)
        for number, handler in usual.items():
            signal.signal(number, handler)

    def terminate_all(self) -> None:
        # Workers store nothing, and one that is still starting would not hear a request to stop.
        for worker in self.processes:
            worker.kill()


def _create_worker_app(config: Config) -> FastAPI:
    threading.Thread(target=_follow_supervisor, name="follow-supervisor", daemon=True).start()
    return create_app(config)


def _follow_supervisor() -> None:
    """A worker that outlived a killed supervisor would hold the port."""
    supervisor = multiprocessing.parent_process()
    assert supervisor is not None
    supervisor.join()
    _leave()


def _leave() -> NoReturn:
    # A plain exit would wait for threads that are busy or wait for a kernel, and nothing that they hold needs saving.
    sys.stdout.flush()
    os._exit(0)
