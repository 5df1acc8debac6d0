"""A learner's process: answers the lab's requests one by one, and ends when the lab does."""

import contextlib
import ctypes
import faulthandler
import os
import pickle
import queue
import signal
import sys
import threading
import time
import traceback
from typing import BinaryIO

from fabl.homework.messages import MOST_MEMORY, Heartbeat, Question
from fabl.homework.running.mistakes import line_in
from fabl.homework.running.runner import LocalRunner

_HEARTBEAT_SECONDS = 0.05
# If one call into C blocks all other threads for this long, the process ends itself, in case the lab is gone.
_BLOCKED_SECONDS = 20
_SET_PARENT_DEATH_SIGNAL = 1


class Worker:
    def __init__(self, answers: BinaryIO) -> None:
        self._answers, self._sending = answers, threading.Lock()
        self.runner = LocalRunner()

    def send(self, message: object) -> None:
        with self._sending:
            pickle.dump(message, self._answers, pickle.HIGHEST_PROTOCOL)
            self._answers.flush()

    def send_heartbeats(self) -> None:
        """Tells the lab where a long request is, so that it can name the line if it has to end the process."""
        while True:
            # Also while idle, since a request can block this thread from its first moment.
            faulthandler.dump_traceback_later(_BLOCKED_SECONDS, exit=True, file=1)
            time.sleep(_HEARTBEAT_SECONDS)
            if code := self.runner.busy_with:
                frames = traceback.walk_stack(sys._current_frames()[threading.main_thread().ident or 0])
                self.send(Heartbeat(self.runner.step, line_in([code.file], frames), self.runner.episode_steps))


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The pipes move out of the rule's way, whatever it reads or prints.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for descriptor in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    if sys.platform == "linux":
        import resource

        ctypes.CDLL(None).prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
        # The lab watches memory on any system. This limit acts sooner, and so names the line.
        with contextlib.suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    worker = Worker(answers)
    inbox: queue.SimpleQueue[Question] = queue.SimpleQueue()

    def listen() -> None:
        try:
            while True:
                inbox.put(pickle.load(requests))
        finally:
            os._exit(0)

    for target in (listen, worker.send_heartbeats):
        threading.Thread(target=target, daemon=True).start()
    worker.send(os.getpid())
    while True:
        worker.send(worker.runner.ask(inbox.get()))
