"""A copy on disk of the owner's library, because a browser keeps one library for each port, and may clear it.

The records are the browser's own, and carry their version. static/js/maze/library/disk-copy.js is the other end.
"""

import json
import os
import sqlite3
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from fabl.errors import Model

Record = dict[str, Any]


class Change(Model):
    time: int | None
    """Tells the versions of an entry apart. None deletes it."""
    record: Record | None


class Holdings(Model):
    times: dict[str, int | None]
    """Of every entry. None for one that was deleted."""
    records: dict[str, Record]
    """Those that the browser lacks."""


def library_folder() -> Path | None:
    import platformdirs

    chosen = os.environ.get("FABL_LIBRARY")
    if chosen is None:
        return platformdirs.user_data_path("fabl", appauthor=False)
    return Path(chosen) if chosen else None


def exchange(folder: Path, known: Mapping[str, int], changes: Mapping[str, Change]) -> Holdings:
    """`known` has the versions that the browser last saw here. A change to any other version is left undone."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with closing(sqlite3.connect(folder / "library.sqlite3")) as database, database:
        database.execute("CREATE TABLE IF NOT EXISTS mazes (id TEXT PRIMARY KEY, time INTEGER, record TEXT)")
        database.executemany(
            "INSERT INTO mazes VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE "
            "SET time = excluded.time, record = excluded.record WHERE time IS NULL OR time = ?",
            [(name, change.time, json.dumps(change.record), known.get(name)) for name, change in changes.items()],
        )
        times = dict(database.execute("SELECT id, time FROM mazes"))
        seen = {**known, **{name: change.time for name, change in changes.items()}}
        records = {
            name: json.loads(database.execute("SELECT record FROM mazes WHERE id = ?", [name]).fetchone()[0])
            for name, time in times.items()
            if time is not None and time != seen.get(name)
        }
    return Holdings(times=times, records=records)
