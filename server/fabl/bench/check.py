"""`fabl check` as a teacher waits for it: the whole command, for one file and for a class."""

import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from fabl.bench.figure import Figure, Figures, seconds_of
from fabl.runtime.pool import cores

_ROUNDS = 5
_HEAD = "import os\n\n\ndef step(Q, s, a, r, s2, alpha, gamma):\n    "
_RIGHT = "Q[s, a] += alpha * (r + gamma * max(Q[s2]) - Q[s, a])"
_WRONG = "Q[s, a] += alpha * (r + max(Q[s2]) - Q[s, a])"
_CLASS = {
    _RIGHT: 40,
    _WRONG: 12,
    "Q[s, a] += alpha * (r + gamma * max(Q[s]) - Q[s, a])": 8,
    "Q[s, a] += alpha * (r + gamma * gamma * max(Q[s2]) - Q[s, a])": 8,
    "Q[s, a] += alpha * (r": 4,
    "os._exit(1)": 4,
    "while True: pass": 4,
}


def check() -> Figures:
    with tempfile.TemporaryDirectory() as scratch:
        for name, body in {"right": _RIGHT, "wrong": _WRONG}.items():
            file = _saved(Path(scratch, name), body)
            seconds = [_timed(file, passing=int(body == _RIGHT)) for _ in range(_ROUNDS)]
            yield Figure(f"one {name} file", statistics.median(seconds), "s", f"the median of {_ROUNDS}")
        folder, bodies = Path(scratch, "class"), [body for body, count in _CLASS.items() for _ in range(count)]
        for number, body in enumerate(bodies):
            _saved(folder / f"student {number}", body)
        remark = f"half are right, 4 crash and 4 never end; cores: {cores()}"
        yield Figure(f"a folder of {len(bodies)} files", _timed(folder, passing=_CLASS[_RIGHT]), "s", remark)


def _saved(folder: Path, body: str) -> Path:
    folder.mkdir(parents=True)
    (folder / "rule.py").write_text(_HEAD + body)
    return folder / "rule.py"


def _timed(path: Path, passing: int) -> float:
    def run() -> None:
        command = [sys.executable, "-m", "fabl", "check", str(path), "--as", "q-learning", "--json"]
        report = json.loads(subprocess.run(command, capture_output=True).stdout)
        if (passed := sum(file["passed"] for file in report.get("files", [report]))) != passing:
            raise RuntimeError(f"{passed} files passed, and not {passing}.")

    return seconds_of(run)
