"""A server compiles in other processes, because a compiling thread would hold the GIL for seconds on end.

One process compiles what callers have asked for, and ends when it is idle. Another, of the lowest priority and only
one for each cache, compiles all the rest ahead of need. They are two because a priority, once lowered, stays so.
"""

import contextlib
import hashlib
import json
import logging
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import psutil

from fabl.runtime.compiling.kernels import Kernel, Order

_POLL_SECONDS = 0.1
_IDLE_SECONDS = 10
_LOWEST_PRIORITY = int(getattr(psutil, "IDLE_PRIORITY_CLASS", 19))
# A process that has claimed a kernel for this long is taken to be suspended.
CLAIM_SECONDS = 60

RECORD = f"complete.{sys.implementation.cache_tag}.json"
"""Written to the cache when it is complete: for which source and machine, and with which files."""

_PACKAGE = Path(__file__).parents[2]


@contextlib.contextmanager
def compiling_apart(rehearsal: Callable[[], object] | None = None) -> Iterator[None]:
    """While it lasts, this process compiles nothing. `rehearsal`, a module's function, calls every kernel."""
    before, Kernel.compile = Kernel.compile, Queue().add
    if rehearsal:
        threading.Thread(target=fill_cache, args=[rehearsal], name="fill-cache", daemon=True).start()
    try:
        yield
    finally:
        Kernel.compile = before


class Queue:
    """Orders are filled as they came, but those that someone waits for go first."""

    def __init__(self) -> None:
        self._orders: dict[Order, float] = {}
        self._changed = threading.Condition()
        self._serving = False

    def add(self, order: Order) -> None:
        with self._changed:
            self._orders[order] = time.monotonic()
            self._changed.notify()
            if not self._serving:
                self._serving = True
                threading.Thread(target=self._serve, name="compile", daemon=True).start()

    def _serve(self) -> None:
        with contextlib.closing(_Compiler()) as compiler:
            while orders := self._waiting():
                if filled := next((order for order in orders if self._fill(order, compiler)), None):
                    with self._changed:
                        del self._orders[filled]
                else:
                    time.sleep(_POLL_SECONDS)

    def _waiting(self) -> list[Order]:
        with self._changed:
            self._serving = bool(self._changed.wait_for(lambda: self._orders, _IDLE_SECONDS))
            return sorted(self._orders, key=lambda order: not order.awaited)

    def _fill(self, order: Order, compiler: "_Compiler") -> bool:
        """False if another worker or server is compiling it."""
        from fabl.runtime.compiling import cache

        try:
            with cache.claim(order.name) as ours:
                if order.fill_from_cache():
                    return True
                if not ours and time.monotonic() < self._orders[order] + CLAIM_SECONDS:
                    return False
                if code := compiler.compile(order):
                    cache.write(order.name, code)
                    order.fill(code)
                else:
                    order.compile_here()
        except Exception as error:
            logging.getLogger(__name__).exception("%s could not be compiled", order.name)
            order.ready.set_exception(error)
        return True


class _Compiler:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def compile(self, order: Order) -> bytes | None:
        """None if the process could not start, has died, or has read other source than ours."""
        try:
            self._process = process = self._process or _start("answer_orders()", subprocess.PIPE)
            assert process.stdin
            assert process.stdout
            pickle.dump((order.name, order.variant.pickled()), process.stdin)
            process.stdin.flush()
            code: bytes = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self.close()
            return None
        return code

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            with contextlib.suppress(OSError), process:
                process.kill()


def fill_cache(rehearsal: Callable[[], object]) -> None:
    """Returns once the cache is complete or cannot be. If the server that is filling it ends, this one takes over."""
    from fabl.runtime.compiling import cache, native

    if not (folder := cache.folder()):
        return
    sources = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(_PACKAGE.rglob("*.py")))).hexdigest()
    edition, record = repr((sources, native.machine())), folder / RECORD

    def complete() -> bool:
        with contextlib.suppress(OSError, ValueError):
            was, sizes = json.loads(record.read_bytes())
            return bool(was == edition and sizes.items() <= cache.sizes().items())
        return False

    while not complete():
        with cache.claim("rehearsal") as ours:
            if ours:
                with contextlib.suppress(OSError):
                    call = f"rehearse({rehearsal.__module__!r}, {rehearsal.__name__!r}, {_LOWEST_PRIORITY})"
                    if not complete() and _start(call, subprocess.DEVNULL).wait() == 0:
                        record.write_text(json.dumps([edition, cache.sizes()]))
                return
        time.sleep(10 * _POLL_SECONDS)


def _start(call: str, pipes: int) -> subprocess.Popen[bytes]:
    program = f"import sys; sys.path[:] = {sys.path!r}; from fabl.runtime.compiling import child; "
    return subprocess.Popen(
        [sys.executable, "-P", "-c", f"{program}child.follow({os.getpid()}); child.{call}"],
        stdin=pipes,
        stdout=pipes,
        # Whatever fails there fails again in the server, which tells of it.
        stderr=subprocess.DEVNULL,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
    )
