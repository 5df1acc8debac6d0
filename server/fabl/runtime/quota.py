"""Shares a server's memory among its pages."""

import threading

from fabl.errors import InputError

MIB = 2**20
PAGE_BYTES = 400 * MIB
SERVER_BYTES = 2048 * MIB
# A page that holds no more than this is never refused, so a few huge mazes cannot shut the class out.
ASSURED_BYTES = 8 * MIB


class Budget:
    def __init__(self, total: int = SERVER_BYTES) -> None:
        self.total, self.held, self.lock = total, 0, threading.Lock()


class Quota:
    """One page's part of a budget."""

    def __init__(self, budget: Budget | None = None) -> None:
        self._budget, self._held, self._closed = budget or Budget(), 0, False

    def claim(self, size: int) -> None:
        """Hold that many bytes in all from now on. Raises InputError if they cannot be spared."""
        if size > PAGE_BYTES:
            raise InputError(
                f"This needs {size / MIB:,.0f} MiB, and a page may hold {PAGE_BYTES // MIB}. "
                "Use fewer panes or a smaller maze."
            )
        with self._budget.lock:
            growth = 0 if self._closed else size - self._held
            if growth > 0 and size > ASSURED_BYTES and self._budget.held + growth > self._budget.total:
                raise InputError("The lab's memory is full. Use a smaller maze, or try again later.")
            self._budget.held += growth
            self._held += growth

    def close(self) -> None:
        """Give all back. A slice of work that is still under way can claim no more."""
        with self._budget.lock:
            self._budget.held -= self._held
            self._held, self._closed = 0, True
