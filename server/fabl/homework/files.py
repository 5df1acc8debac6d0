"""Students' files as learners of a catalogue. A file is read again when it has been saved."""

import re
import threading
from collections.abc import Iterable
from pathlib import Path

from fabl.errors import InputError
from fabl.homework.carried import CarriedCode
from fabl.homework.learners import learner_of
from fabl.homework.messages import Code, Fault
from fabl.homework.processes import Processes
from fabl.homework.version import Version
from fabl.learning.catalogue import LEARNERS, Catalogue
from fabl.learning.learner import Learner
from fabl.race.recipe import MOST_CODE_BYTES, Recipe

_ABOUT = "A rule in plain Python. Save its file and press Reset to race the new code."


class LearnerFiles:
    """Close it when it is no longer needed, to end the processes that run the files."""

    def __init__(self, paths: Iterable[Path] = (), serving: bool = False) -> None:
        """A file that cannot be loaded raises InputError. When `serving`, it is reported instead, and in its pane."""
        self._processes = Processes()
        self._files = {
            name: _File(name, path.absolute(), self._processes, serving) for name, path in name_files(paths).items()
        }
        self.names = list(self._files)
        self.carried = CarriedCode()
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

    def catalogue_for(self, recipe: Recipe) -> Catalogue:
        """With its files as they are now, and with the rule that it carries."""
        return self.carried.added_to(self.catalogue(recipe.learner_names), recipe)

    def close(self) -> None:
        self._processes.close()


def file_versions(catalogue: Catalogue) -> list[int | None]:
    """A result that was worked out with the catalogue holds only while these stay the same."""
    return [learner.file_version for learner in catalogue.values()]


def name_files(paths: Iterable[Path]) -> dict[str, Path]:
    """The files by their learners' names. Refuses one that cannot be read, and two of one name."""
    files: dict[str, Path] = {}
    for path in paths:
        read_code(path)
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
            unread = None
            try:
                code = read_code(self.path)
            except InputError as error:
                # Pages may be anyone's, so they are not told the folder.
                code = Code(self.path.name, b"\0")
                unread = Fault(code.file, None, str(error).removeprefix(f"{self.path}: "))
            if self._version is None or self._version.code != code:
                # Races that are open may still name a setting that the file has lost.
                earlier = self.learner.settings if self._version else ()
                self._version = Version(code, self._processes, self._serving, unread)
                self.learner = learner_of(self._version, self.name, f"the file {code.file}", _ABOUT, earlier)
            return self._version.fault


def read_code(path: Path) -> Code:
    try:
        with path.open("rb") as file:
            source = file.read(MOST_CODE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. A learner is a Python file.") from None
    if len(source) > MOST_CODE_BYTES:
        raise InputError(f"{path}: A learner's file may have at most {MOST_CODE_BYTES:,} bytes.")
    return Code(path.name, source)
