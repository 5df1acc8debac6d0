"""What all of a server's streams share: threads, memory and a rate of frames."""

from concurrent.futures import ThreadPoolExecutor

from fabl.lab.allowance import Budget
from fabl.parallel import cores
from fabl.web import limits
from fabl.web.batcher import Batcher
from fabl.web.meter import Meter

# Frames a second: each page gets the most while the server is quiet, and the least when it is crowded.
# The most lies above a screen's 60, or jitter would leave every fifth refresh without a new frame.
_MOST_RATE, _LEAST_RATE, _SERVER_RATE = 70, 18, 800
# Of a core, taken by short turns.
_CROWDED_SHARE = 0.2


class Hub:
    """A stream queues for one slice of work at a time, which is fair."""

    def __init__(self) -> None:
        self.streams = 0
        self.memory = Budget()
        # Short turns are nearly all Python, and a second thread would only fight the first for the interpreter.
        self._short_thread = ThreadPoolExecutor(1, "short")
        self.short = Batcher(self._short_thread)
        self.short_load = Meter()
        # Flat out, or a large maze. One core is left for the short turns.
        self.long = ThreadPoolExecutor(max(1, cores() - 1), "long")
        # A command may compile or build a large maze, and must not hold up those who are playing.
        self.commands = ThreadPoolExecutor(4 + cores(), "command")
        # Threads that only wait for another process, so there can be one for each page.
        self.waiting = ThreadPoolExecutor(limits.MAX_CONNECTIONS, "waiting")

    def frame_seconds(self) -> float:
        return 1 / min(_MOST_RATE, max(_LEAST_RATE, _SERVER_RATE / self.streams))

    @property
    def crowded(self) -> bool:
        return self.short_load.share > _CROWDED_SHARE

    def close(self) -> None:
        for pool in (self._short_thread, self.long, self.commands, self.waiting):
            pool.shutdown(wait=False, cancel_futures=True)
