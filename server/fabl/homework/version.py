"""One saved version of a learner's file, as the lab holds it. A race keeps the version that it began with."""

import contextlib
import itertools
import sys
import threading

from fabl.homework.messages import Code, Fault, FileSummary, Runner

# Replays and a class of pages print the same again and again.
MOST_LINES_ECHOED = 1000

_numbers = itertools.count()


class Version:
    def __init__(self, code: Code, runner: Runner, reports_faults: bool, fault: Fault | None = None) -> None:
        """Loads the code, unless a `fault` says why that cannot be done."""
        self.code, self.runner = code, runner
        self.number = next(_numbers)
        """No other version has it, not even a later one with the same code."""
        self.fatal_steps: dict[int, tuple[bytes, Fault]] = {}
        """Steps that cost a process, each with a digest of the state before it, so that no replay runs them again."""
        self._reports_faults = reports_faults
        self._reported: set[str] = set()
        self._lines_left = MOST_LINES_ECHOED
        self._lock = threading.Lock()
        answer = fault or runner.ask(code)
        if isinstance(answer, FileSummary) and answer.cannot_rewind:
            answer = Fault(code.file, None, answer.cannot_rewind, printed=answer.printed)
        self.summary = answer if isinstance(answer, FileSummary) else None
        self.fault = answer if isinstance(answer, Fault) else None
        """Why it could not be loaded."""
        self.echo(answer.printed)
        if self.fault:
            self.report(self.fault)
        for note in self.summary.notes if self.summary else ():
            _say(f"fabl: warning: {code.file}: {note}")

    def echo(self, printed: str) -> None:
        """Shows what the rule printed, on standard error so that `--json` stays JSON."""
        with self._lock:
            if printed and self._lines_left >= 0:
                lines = printed.splitlines()
                shown = [line[:1000] for line in lines[: self._lines_left]]
                self._lines_left -= len(lines)
                if self._lines_left < 0:
                    shown.append(f"fabl: {self.code.file} has printed {MOST_LINES_ECHOED:,} lines. No more are shown.")
                _say("\n".join(shown))

    def report(self, fault: Fault) -> None:
        with self._lock:
            if self._reports_faults and fault.text not in self._reported and len(self._reported) < 100:
                self._reported.add(fault.text)
                _say(f"fabl: {fault.text}")


def _say(text: str) -> None:
    with contextlib.suppress(OSError):  # a closed terminal must not stop a race
        print(text, file=sys.stderr, flush=True)
