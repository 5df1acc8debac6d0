"""The processes that compile for a server."""

import contextlib
import importlib
import os
import pickle
import sys
import threading
import time

import psutil

from fabl.runtime.compiling.kernels import Kernel, Order
from fabl.runtime.compiling.service import CLAIM_SECONDS

_POLL_SECONDS = 0.2


def follow(server_id: int) -> None:
    """Ends this process when the server ends, even if that is killed."""
    server = psutil.Process(server_id)

    def watch() -> None:
        with contextlib.suppress(psutil.Error):
            while server.is_running() and server.status() != psutil.STATUS_ZOMBIE:
                time.sleep(_POLL_SECONDS)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def answer_orders() -> None:
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    while True:
        name, pickled = pickle.load(sys.stdin.buffer)
        variant = pickle.loads(pickled)
        if variant.file_name() != name:  # the source has changed since the server read it
            return
        pickle.dump(variant.compile(), answers)
        answers.flush()


def rehearse(module: str, function: str, priority: int) -> None:
    with contextlib.suppress(psutil.Error):
        psutil.Process().nice(priority)
    Kernel.compile = _compile_unless_claimed
    getattr(importlib.import_module(module), function)()


def _compile_unless_claimed(order: Order) -> None:
    """It holds no claim itself, so that nobody ever waits for a process of low priority."""
    from fabl.runtime.compiling import cache

    for _ in range(round(CLAIM_SECONDS / _POLL_SECONDS)):
        with cache.claim(order.name) as free:
            if free:
                break
        time.sleep(_POLL_SECONDS)
    if not (order.fill_from_cache() or order.compile_here()):
        sys.exit("The cache cannot be written.")
