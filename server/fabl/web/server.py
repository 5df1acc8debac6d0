"""Runs uvicorn on a listening socket, in this process or in several."""

import contextlib
import multiprocessing
import os
import signal
import socket
import sys
import threading
import time
from multiprocessing.process import BaseProcess
from typing import NoReturn

import uvicorn

from fabl.homework.files import name_files
from fabl.web import limits
from fabl.web.app import create_app
from fabl.web.config import Config

_POLL_SECONDS = 0.2


def serve(listener: socket.socket, config: Config, workers: int = 1) -> NoReturn:
    allow_open_files(limits.OPEN_FILES)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, limits.RECEIVE_BUFFER_BYTES)
    # SIGHUP is left as it is, so closing the terminal ends the server, unless it runs under nohup.
    for name in ("SIGINT", "SIGTERM", "SIGBREAK"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.default_int_handler)
    if workers == 1:
        _serve_here(listener, config)
    else:
        _supervise(listener, config, workers)


def allow_open_files(count: int) -> None:
    """Each connection is an open file, and macOS allows a program only 256 until it asks for more."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if soft != resource.RLIM_INFINITY and soft < count:
            most = count if hard == resource.RLIM_INFINITY else min(count, hard)
            resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))


def _serve_here(listener: socket.socket, config: Config) -> NoReturn:
    with contextlib.suppress(KeyboardInterrupt):
        options = uvicorn.Config(
            create_app(config),
            log_level="warning",
            ws="websockets-sansio",
            ws_max_size=limits.MAX_MESSAGE_BYTES,
            ws_ping_interval=limits.PING_SECONDS,
            ws_ping_timeout=limits.PING_ANSWER_SECONDS,
        )
        # In the main thread, uvicorn would take Ctrl-C for itself, and wait for every job and stalled page.
        # None is worth waiting for, as pages ask again for whatever was cut off.
        server = threading.Thread(target=uvicorn.Server(options).run, args=([listener],), name="uvicorn", daemon=True)
        server.start()
        supervisor = multiprocessing.parent_process()
        # A worker that outlived a killed supervisor would hold the port.
        while supervisor is None or supervisor.is_alive():
            time.sleep(_POLL_SECONDS)
            if not server.is_alive():
                _leave(1)
    _leave(0)


def _supervise(listener: socket.socket, config: Config, count: int) -> NoReturn:
    """Starts a new worker for each one that is killed. One that fails by itself would fail again, and ends them all."""
    name_files(config.learner_files)  # so that a bad file is refused once, and in plain words
    workers: list[BaseProcess] = []
    status = 0
    with contextlib.suppress(KeyboardInterrupt):
        while not status:
            while len(workers) < count:
                worker = multiprocessing.get_context("spawn").Process(target=_serve_here, args=(listener, config))
                worker.start()
                workers.append(worker)
            time.sleep(_POLL_SECONDS)
            for ended in [worker for worker in workers if not worker.is_alive()]:
                workers.remove(ended)
                status = max(status, ended.exitcode or 0)  # a signal gives a negative code
    # A worker has nothing left to save, and one that is still starting would not hear a request to stop.
    for running in workers:
        running.kill()
        running.join()
    _leave(status)


def _leave(status: int) -> NoReturn:
    # A plain exit would wait for threads that are busy or wait for a kernel, and nothing that they hold needs saving.
    sys.stdout.flush()
    os._exit(status)
