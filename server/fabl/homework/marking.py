"""Checks students' files: one, or a whole class. Each has a process and an empty working folder of its own."""

import os
import tempfile
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from importlib.util import decode_source
from pathlib import Path
from typing import NamedTuple

from fabl.errors import InputError
from fabl.homework.check.checker import check_code, unloaded
from fabl.homework.check.verdict import Verdict
from fabl.homework.files import read_code
from fabl.homework.messages import Fault
from fabl.homework.processes import Processes
from fabl.lab.saved import SavedRun
from fabl.runtime.pool import cores

_NOBODYS_WORK = ("__MACOSX", "__pycache__")
_UNNAMED_MISTAKES = {"update": "other wrong update", "choice": "other wrong choice", "failure": "error or time limit"}


class Marked(NamedTuple):
    verdict: Verdict
    run: SavedRun | None = None
    """The moment that went wrong, with the student's code."""


def mark_file(path: Path, name: str) -> Marked:
    with _set_apart() as processes:
        return _mark(path, name, processes)


def mark_files(paths: list[Path], name: str, on_progress: Callable[[int], None]) -> list[Marked]:
    """In parallel. However it ends, no process is left."""
    marked = []
    # The stack is left first, which stops the work that the threads would be waited for.
    with ThreadPoolExecutor(cores()) as threads, ExitStack() as stack:

        def mark(path: Path, processes: Processes) -> Marked:
            with closing(processes):
                return _mark(path, name, processes)

        for one in threads.map(mark, paths, [stack.enter_context(_set_apart()) for _ in paths]):
            marked.append(one)
            on_progress(len(marked))
    return marked


def handed_in(folder: Path) -> dict[Path, str | None]:
    """In a fixed order, each with the reason why it cannot be checked, or with None."""
    found = dict(_entries(folder))
    return {path: found[path] for path in sorted(found, key=_place)}


def common_mistakes(verdicts: Mapping[str, Verdict]) -> dict[str, list[str]]:
    """The files that have each mistake, the most common first."""
    files = defaultdict(list)
    for file, verdict in verdicts.items():
        if difference := verdict["first_difference"]:
            for mistake in (verdict["mistake"] or _UNNAMED_MISTAKES[difference["kind"]]).split("+"):
                files[mistake].append(file)
    return dict(sorted(files.items(), key=lambda item: (-len(item[1]), item[0])))


@contextmanager
def _set_apart() -> Iterator[Processes]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, closing(Processes(Path(folder))) as apart:
        yield apart


def _mark(path: Path, name: str, processes: Processes) -> Marked:
    def failed(cause: str) -> Marked:
        return Marked(unloaded(name, Fault(path.name, None, cause)).verdict)

    if not os.path.isfile(path):  # noqa: PTH113 (Path's raises where a folder may not be searched)
        return failed(f"There is no file called {path.name} that can be read.")
    try:
        code = read_code(path)
    except InputError as error:
        return failed(str(error).removeprefix(f"{path}: "))
    try:
        check = check_code(code, name, processes)
    except InputError:
        raise  # our own trouble, such as no process to be had, must fail no student
    except Exception as error:  # a file that alters the lab's code in its process may answer with anything
        return failed(f"Its answers could not be judged ({type(error).__name__}). Does it alter a module?")
    return Marked(check.verdict, check.run and check.run_with(decode_source(code.source)))


def _entries(folder: Path) -> Iterable[tuple[Path, str | None]]:
    try:
        with os.scandir(folder) as listing:
            entries = [entry for entry in listing if _is_work(entry)]
    except OSError as error:
        return [(folder, f"This folder cannot be read: {error.strerror}.")]
    if any(entry.name == "pyvenv.cfg" for entry in entries):
        return [(folder, "This folder is a Python environment.")]
    found: list[tuple[Path, str | None]] = []
    for entry in entries:
        if entry.is_dir(follow_symlinks=False):
            found += _entries(Path(entry))
        else:
            found.append((Path(entry), None if _is_python(entry) else "Only .py files are checked."))
    return found or [(folder, "This folder holds no work.")]


def _is_work(entry: os.DirEntry[str]) -> bool:
    hidden = entry.name.startswith(".") and (entry.is_dir(follow_symlinks=False) or not _is_python(entry))
    return not (hidden or entry.name.startswith("._") or entry.name in _NOBODYS_WORK)


def _is_python(entry: os.DirEntry[str]) -> bool:
    return entry.name.lower().endswith(".py")


def _place(path: Path) -> list[tuple[str, str]]:
    """Émile stands among the Es, however the system spells the accent."""
    return [(unicodedata.normalize("NFD", part).casefold(), part) for part in path.parts]
