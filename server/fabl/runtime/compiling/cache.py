"""Machine code on disk, in numba's cache folder. A file that cannot be read or written only costs a compilation."""

import contextlib
import functools
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numba  # noqa: F401, as threads that each begin with another part of numba deadlock
from numba.core.caching import FunctionCache, IndexDataCacheFile


@functools.cache
def folder() -> Path | None:
    """$NUMBA_CACHE_DIR, else beside the source, else the user's cache folder: the first that can be written."""
    try:
        return Path(FunctionCache(read).cache_path)
    except RuntimeError:
        return None


def read(name: str) -> bytes:
    """Raises if it is missing or damaged. zlib's checksum keeps damaged machine code from being run."""
    if not (folder() and (packed := _files(name).load(name))):
        raise FileNotFoundError(name)
    return zlib.decompress(packed)


def write(name: str, code: bytes) -> bool:
    """Also deletes what older versions of its source left. Returns whether it was written."""
    if not (place := folder()):
        return False
    kernel, source, _ = name.rsplit("-", 2)
    try:
        place.mkdir(parents=True, exist_ok=True)
        files = _files(name)
        files.flush()  # numba would first read the index, which may be the damaged file
        files.save(name, zlib.compress(code))
    except OSError:
        return False
    for path in place.glob(f"{kernel}-*"):
        if source not in path.name:
            with contextlib.suppress(OSError):
                path.unlink()
    return True


def sizes() -> dict[str, int]:
    """Of the files that hold machine code."""
    found = {}
    for path in place.glob("*.nb[ic]") if (place := folder()) else ():
        with contextlib.suppress(OSError):
            found[path.name] = path.stat().st_size
    return found


@contextlib.contextmanager
def claim(name: str) -> Iterator[bool]:
    """False if another process has claimed this work. A claim ends with its process, however that ends."""
    with contextlib.ExitStack() as stack:
        free = True
        # Where there are no locks, work is merely done twice.
        with contextlib.suppress(OSError):
            if place := folder():
                free = _lock(stack.enter_context((place / f"{name}.lock").open("ab")).fileno())
        yield free


def _lock(file: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True


def _files(name: str) -> Any:
    """Each variant has an index of its own, so processes that write at once cannot mix up their entries."""
    return IndexDataCacheFile(str(folder()), name, source_stamp=None)
