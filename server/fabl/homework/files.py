"""Students' files as learners of a catalogue. A file is read again when it has been saved."""

import re
import threading
from collections.abc import Iterable
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

from fabl.errors import InputError
from fabl.homework.agent import OwnAgent, OwnRule
from fabl.homework.messages import Code, Fault, FileSummary
from fabl.homework.processes import Processes
from fabl.homework.version import Version
from fabl.learning.catalogue import LEARNERS, Catalogue
from fabl.learning.learner import Formula, Learner
from fabl.learning.settings import ALPHA, COMMON, GAMMA, MAX_STEPS
from fabl.settings import Setting

GROUP = "Your own"
MOST_FILE_BYTES = 100_000
# The `needs` of a setting that is never shown.
_NEVER = ("exploration", "never")


class LearnerFiles:
    """Close it when it is no longer needed, to end the processes that run the files."""

    def __init__(self, paths: Iterable[Path] = (), serving: bool = False) -> None:
        """A file that cannot be loaded raises InputError. When `serving`, it is reported instead, and in its pane."""
        self._processes = Processes()
        self._files = {
            name: _File(name, path.absolute(), self._processes, serving) for name, path in name_files(paths).items()
        }
        self.names = list(self._files)
        try:
            for file in self._files.values():
                if (fault := file.refresh()) and not serving:
                    raise InputError(fault.text)
        except BaseException:
            self.close()
            raise

    def catalogue(self, read_again: Iterable[str] = ()) -> Catalogue:
        """The built-in learners, and then the files. It never changes, so work that keeps it uses one version of each.

        Loading a saved file can take seconds, so only the learners that are named in `read_again` are checked for that.
        """
        for name in self._files.keys() & set(read_again):
            self._files[name].refresh()
        return Catalogue(LEARNERS | {name: file.learner for name, file in self._files.items()})

    def close(self) -> None:
        self._processes.close()


def file_versions(catalogue: Catalogue) -> list[int | None]:
    """A result that was worked out with the catalogue holds only while these stay the same."""
    return [learner.file_version for learner in catalogue.values()]


def name_files(paths: Iterable[Path]) -> dict[str, Path]:
    """The files by their learners' names. Refuses one that cannot be read, and two of one name."""
    files: dict[str, Path] = {}
    for path in paths:
        _read(path)
        name = name_for(path.stem)
        if not files.setdefault(name, path).samefile(path):
            raise InputError(f"{files[name]} and {path} would both be called {name}. Rename one of them.")
    return files


def name_for(stem: str) -> str:
    """The prefix keeps a student's sarsa.py apart from ours, and from any learner that we add later."""
    return "own-" + re.sub(r"[\W_]+", "-", stem.lower()).strip("-")


class _File:
    learner: Learner
    """As the file was when it was last read."""

    def __init__(self, name: str, path: Path, processes: Processes, serving: bool) -> None:
        self.name, self.path = name, path
        self._processes, self._serving = processes, serving
        self._version: Version | None = None
        self._lock = threading.Lock()

    def refresh(self) -> Fault | None:
        with self._lock:
            answer: FileSummary | Fault | None = None
            try:
                code = Code(self.path.name, _read(self.path))
            except InputError as error:
                # Pages may be anyone's, so they are not told the folder.
                code, answer = Code(self.path.name, b"\0"), Fault(str(error).replace(str(self.path), self.path.name))
            if self._version is None or self._version.code != code:
                answer = answer or self._processes.ask(code)
                version = Version(code, self._processes, self._serving)
                version.echo(answer.printed)
                if isinstance(answer, Fault):
                    version.fault = answer
                    version.report(answer)
                self.learner = self._learner(version, answer if isinstance(answer, FileSummary) else _NOT_LOADED)
                self._version = version
            return self._version.fault

    def _learner(self, version: Version, summary: FileSummary) -> Learner:
        step, end = (summary.parameters.get(hook, ()) for hook in ("step", "end_episode"))
        settings = _settings_of(summary, keeps_episode="episode" in end)
        # Races that are open may still name a setting that the file has lost. It stays, hidden.
        earlier = self.learner.settings if self._version else ()
        lost = [replace(setting, needs=_NEVER) for setting in earlier if setting.name not in settings]
        formulas = [Formula(text, "{old} + {change}", f"Line {line}.") for line, text in summary.updates]
        return Learner(
            name=self.name,
            label=self.path.name,
            summary=summary.summary or "A rule in plain Python. Save its file and press Reset to race the new code.",
            source=f"the file {self.path.name}",
            group=GROUP,
            rule=OwnRule(needs_trajectory="episode" in end, version=version),
            settings=(*settings.values(), *lost),
            formulas=(*formulas, Formula("", "{old} + {change}")),
            timing="step" if "Q" in step else "backward",
            on_policy="a2" in step,
            agent_class=OwnAgent,
            file_version=version.number,
            file_sha256=sha256(version.code.source).hexdigest(),
        )


_NOT_LOADED = FileSummary("", {"step": ("Q",)}, {}, (), "")


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            source = file.read(MOST_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. --learner takes a Python file.") from None
    if len(source) > MOST_FILE_BYTES:
        raise InputError(f"{path}: A learner's file may have at most {MOST_FILE_BYTES:,} bytes.")
    return source


def _settings_of(summary: FileSummary, keeps_episode: bool) -> dict[str, Setting]:
    common = {setting.name: setting for setting in COMMON}
    if keeps_episode:
        common["max_steps"] = replace(MAX_STEPS, most=10**7)
    known = {"alpha": ALPHA, "gamma": GAMMA, **common}
    asked = {}
    for name, default in summary.settings.items():
        if default is None:
            asked[name] = known[name]
        else:
            asked[name] = replace(known.get(name) or _slider(name, default), default=default, follows_world=False)
    return asked | {name: setting for name, setting in common.items() if name not in asked}


def _slider(name: str, default: float) -> Setting:
    setting = Setting(name, name, "A setting from the learner's file.", default)
    if isinstance(default, bool):
        return replace(setting, kind="switch")
    whole = isinstance(default, int)
    most = max(100, 10 * abs(default)) if whole else 1 if abs(default) <= 1 else 10 * abs(default)
    return replace(setting, kind="integer" if whole else "number", least=-most if default < 0 else 0, most=most)
