"""Puts a site into its folder. A record there names the files that a build wrote, and no other file is touched."""

import json
import os
import shutil
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path, PureWindowsPath

from fabl.errors import InputError
from fabl.site.folder import write_files
from fabl.site.packages import Files

RECORD = ".fabl-site.json"
_VERSION = 1
_DRAFT = ".fabl-site-draft"
_AS_GOOD_AS_EMPTY = {".git", ".DS_Store", _DRAFT}
_ADVICE = "Name a new folder, or an empty one."


def own_files(folder: Path) -> set[str]:
    """What earlier builds wrote there. Refuses a place that cannot take a site."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise InputError(f"{nearest} is not a folder. {_ADVICE}")
    if not os.access(nearest, os.W_OK):
        raise InputError(f"You are not allowed to write in {nearest}.")
    if (folder / RECORD).is_file():
        return {name for name in _recorded(folder / RECORD) if _is_inside(folder, name)}
    if others := sorted({path.name for path in folder.glob("*")} - _AS_GOOD_AS_EMPTY):
        raise InputError(f"{folder} is not a site that this command built, and it holds {others[0]}. {_ADVICE}")
    return set()


def replace_site(folder: Path, files: Files) -> None:
    """The files appear in their order. After a failure or Ctrl-C, the old ones are back."""
    own = own_files(folder)
    # An unchanged file keeps its date, so that it is neither uploaded nor downloaded again.
    changed = {name: content for name, content in files.items() if not _holds(folder, name, content)}
    for name in changed:
        path = folder / name
        if not _is_inside(folder, name) or path.is_dir() or (os.path.lexists(path) and name not in own):
            raise InputError(f"The site needs {path}, but something of yours is in the way. Move it.")
    stale = sorted(name for name in own - files.keys() if (folder / name).is_file())
    draft = folder / _DRAFT
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    try:
        write_files(draft / "new", changed | {RECORD: _record(files)})
        # If the computer stops half way, the next build must know the files of both sites.
        (draft / RECORD).write_bytes(_record(own | files.keys()))
        (draft / RECORD).replace(folder / RECORD)
        _swap(folder, draft, [*changed, *stale, RECORD])
    finally:
        shutil.rmtree(draft, ignore_errors=True)
        _remove_empty_folders(folder, [*changed, *stale])


def _swap(folder: Path, draft: Path, names: list[str]) -> None:
    with ExitStack() as undo:
        for name in names:
            for source, target in ((folder / name, draft / "old" / name), (draft / "new" / name, folder / name)):
                if os.path.lexists(source):
                    target.parent.mkdir(parents=True, exist_ok=True)
                    undo.callback(_move_back, target, source)
                    source.replace(target)
        undo.pop_all()


def _move_back(target: Path, source: Path) -> None:
    if not os.path.lexists(source):
        target.replace(source)


def _remove_empty_folders(folder: Path, names: list[str]) -> None:
    for parent in sorted({parent for name in names for parent in Path(name).parents[:-1]}, reverse=True):
        with suppress(OSError):
            (folder / parent).rmdir()


def _record(names: Iterable[str]) -> bytes:
    return json.dumps({"version": _VERSION, "files": sorted(names)}, indent=1).encode()


def _recorded(record: Path) -> list[str]:
    with suppress(json.JSONDecodeError):
        match json.loads(record.read_text("utf-8", "replace")):
            case {"version": int(version)} if version > _VERSION:
                raise InputError(
                    f"A newer version of FABL Lab built {record.parent}. Upgrade it, or name a new folder."
                )
            case {"version": int(), "files": list(names)} if all(isinstance(name, str) for name in names):
                return names
    raise InputError(f"{record} is damaged, so it is not known which files are the site's. {_ADVICE}")


def _is_inside(folder: Path, name: str) -> bool:
    """Whether only real folders of the site lead to it. Windows' rules find every way out, on any system."""
    path = PureWindowsPath(name)
    if path.anchor or not path.parts or {"..", ".git"} & set(path.parts):
        return False
    parents = [folder / parent for parent in Path(name).parents[:-1]]
    return not any(parent.is_symlink() or parent.is_file() for parent in parents)


def _holds(folder: Path, name: str, content: bytes) -> bool:
    path = folder / name
    return _is_inside(folder, name) and not path.is_symlink() and path.is_file() and path.read_bytes() == content
