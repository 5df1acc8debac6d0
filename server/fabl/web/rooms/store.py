"""The rooms, in one SQLite file. Workers meet there, and it outlasts them.

Only one thread uses a `Store`. Each method is one transaction.
"""

import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from fabl.classroom import limits
from fabl.classroom.codes import fingerprint, new_code
from fabl.classroom.room import Room
from fabl.classroom.screen import Poll, Screen
from fabl.classroom.shared_frames import Parts
from fabl.classroom.votes import Result
from fabl.errors import InputError
from fabl.web.edition import EDITION

VERSION = 1
HEARTBEAT_SECONDS = 2
# The pages of a worker that was killed count for this long.
_SILENT_SECONDS = 4 * HEARTBEAT_SECONDS
_IN_ROOM = "room TEXT REFERENCES rooms ON DELETE CASCADE"
# `serial` counts a room's changes, but for those of its race. A screen and a race are kept only for their edition.
_TABLES = f"""
CREATE TABLE IF NOT EXISTS rooms (
    code TEXT PRIMARY KEY, key TEXT, used REAL, leader TEXT, ended INTEGER DEFAULT 0, edition TEXT,
    serial INTEGER DEFAULT 0, race_serial INTEGER DEFAULT 0);
CREATE TABLE IF NOT EXISTS screens ({_IN_ROOM} PRIMARY KEY, screen TEXT);
CREATE TABLE IF NOT EXISTS parts ({_IN_ROOM}, name TEXT, serial INTEGER, data BLOB, PRIMARY KEY (room, name));
CREATE TABLE IF NOT EXISTS polls (
    number INTEGER PRIMARY KEY, {_IN_ROOM}, id TEXT, poll TEXT, lesson TEXT, revealed INTEGER DEFAULT 0,
    UNIQUE (room, id));
CREATE TABLE IF NOT EXISTS votes (
    {_IN_ROOM}, poll TEXT, voter TEXT, choice INTEGER, PRIMARY KEY (room, poll, voter)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS seats (id TEXT PRIMARY KEY, {_IN_ROOM}, who TEXT, leads INTEGER, worker TEXT, seen REAL);
PRAGMA user_version = {VERSION};
"""


class NoSuchRoom(InputError):
    def __init__(self) -> None:
        super().__init__("This lab has no such class.")


class NotNow(InputError):
    """The room is full, or the disk cannot be used. The same request may succeed later."""


class Seat(NamedTuple):
    """One page's connection to a room."""

    id: str
    room: str
    who: str
    """The fingerprint of a voter, or of a lecturer's tab."""
    leads: bool


@dataclass(frozen=True)
class Reading:
    """A room as a worker last read it."""

    room: Room
    parts: Parts
    serial: int = -1
    race_serial: int = -1


class Store:
    def __init__(self, folder: Path | None, worker: str) -> None:
        self._folder, self._worker = folder, worker

    def create(self, key: str) -> str:
        """Gives the new room's code."""
        with self._writing() as db:
            self._drop_old_rooms(db)
            if db.execute("SELECT count(*) FROM rooms").fetchone()[0] >= limits.MAX_ROOMS:
                dropped = db.execute(
                    "DELETE FROM rooms WHERE code = (SELECT code FROM rooms WHERE used < ? "
                    "AND NOT EXISTS (SELECT 1 FROM votes WHERE room = code) ORDER BY used LIMIT 1)",
                    [time.time() - limits.IDLE_SECONDS],
                )
                if not dropped.rowcount:
                    raise InputError(f"This lab already holds {limits.MAX_ROOMS} classes, which is its limit.")
            while db.execute("SELECT 1 FROM rooms WHERE code = ?", [code := new_code()]).fetchone():
                pass
            db.execute(
                "INSERT INTO rooms (code, key, used) VALUES (?, ?, ?)", [code, fingerprint(code, key), time.time()]
            )
            return code

    def join(self, seat: Seat) -> None:
        with self._writing() as db:
            self._changed(db, seat.room)
            present = self._present(db, seat.room, leads=False)
            if seat.who not in present and len(present) >= limits.MAX_STUDENTS:
                raise NotNow(f"This class is full: it holds {limits.MAX_STUDENTS} students.")
            self._seat(db, seat)

    def lead(self, seat: Seat, key: str, takes_over: bool) -> None:
        code = seat.room
        with self._writing() as db:
            self._check_key(db, code, key)
            self._changed(db, code)
            take = "UPDATE rooms SET leader = ? WHERE code = ? AND (? OR leader IS NULL)"
            db.execute(take, [seat.who, code, takes_over])
            upgrade = "UPDATE rooms SET edition = :edition WHERE code = :code AND edition IS NOT :edition"
            if db.execute(upgrade, {"edition": EDITION, "code": code}).rowcount:
                for table in ("screens", "parts"):
                    db.execute(f"DELETE FROM {table} WHERE room = ?", [code])
            self._seat(db, seat)
            self._note_use(db)

    def leave(self, seat: Seat) -> None:
        with self._writing() as db:
            if db.execute("DELETE FROM seats WHERE id = ?", [seat.id]).rowcount:
                self._changed(db, seat.room)

    def heartbeat(self, seats: Iterable[Seat]) -> None:
        """Says who is still on this worker."""
        with self._writing() as db:
            # All are written again, as another worker drops them if this one has slept with its computer.
            db.execute("DELETE FROM seats WHERE worker = ? OR seen < ?", [self._worker, time.time() - _SILENT_SECONDS])
            for seat in seats:
                self._seat(db, seat)
            self._note_use(db)
            db.execute("UPDATE rooms SET serial = serial + 1 WHERE code IN (SELECT room FROM seats)")

    def vote(self, code: str, voter: str, poll: str, choice: int) -> None:
        with self._writing() as db:
            self._changed(db, code)
            self._room(db, code).check_vote(voter, poll, choice)
            db.execute("INSERT OR REPLACE INTO votes VALUES (?, ?, ?, ?)", [code, poll, voter, choice])

    def show(self, code: str, tab: str, screen: Screen) -> None:
        with self._leading(code, tab) as db:
            for poll in screen.polls:
                self._ask(db, code, poll, screen.lesson.title if screen.lesson else "")
            db.execute("INSERT OR REPLACE INTO screens VALUES (?, ?)", [code, screen.model_dump_json()])

    def reveal(self, code: str, tab: str, poll: str) -> None:
        with self._leading(code, tab) as db:
            if not db.execute("UPDATE polls SET revealed = 1 WHERE room = ? AND id = ?", [code, poll]).rowcount:
                raise InputError("That question has not been asked.")

    def end(self, code: str, tab: str, ended: bool) -> None:
        with self._leading(code, tab) as db:
            db.execute("UPDATE rooms SET ended = ? WHERE code = ?", [ended, code])

    def publish(self, code: str, tab: str, parts: Parts) -> None:
        """It does nothing unless that tab leads the room."""
        with self._writing() as db:
            found = db.execute(
                "SELECT race_serial + 1 FROM rooms WHERE code = ? AND leader = ?", [code, tab]
            ).fetchone()
            if not found:
                return
            written = db.executemany(
                "INSERT INTO parts VALUES (?, ?, ?, ?) ON CONFLICT (room, name) DO UPDATE "
                "SET serial = excluded.serial, data = excluded.data WHERE data != excluded.data",
                [(code, name, found[0], data) for name, data in parts.items()],
            )
            if written.rowcount:
                db.execute("UPDATE rooms SET race_serial = ? WHERE code = ?", [found[0], code])

    def read(self, code: str, last: Reading) -> Reading | None:
        """What has not changed is taken from `last`. None if there is no such room."""
        with self._transaction("BEGIN") as db:
            found = db.execute("SELECT serial, race_serial, edition FROM rooms WHERE code = ?", [code]).fetchone()
            if not found:
                return None
            serial, race_serial, edition = found
            if serial != last.serial:
                last = replace(last, serial=serial, room=self._with_people(db, code, self._room(db, code)))
            if race_serial != last.race_serial and edition == EDITION:
                new = db.execute("SELECT name, data FROM parts WHERE room = ? AND serial > ?", [code, last.race_serial])
                last = replace(last, race_serial=race_serial, parts={**last.parts, **dict(new)})
            return last

    def results(self, code: str, key: str) -> list[Result]:
        """In the order in which they were first asked."""
        with self._transaction("BEGIN") as db:
            self._check_key(db, code, key)
            count = "SELECT choice, count(*) FROM votes WHERE room = ? AND poll = ? GROUP BY choice"
            polls = db.execute("SELECT id, poll, lesson FROM polls WHERE room = ? ORDER BY number", [code]).fetchall()
            return [
                Result(Poll.model_validate_json(poll), lesson, dict(db.execute(count, [code, name])))
                for name, poll, lesson in polls
            ]

    @cached_property
    def _database(self) -> sqlite3.Connection:
        if self._folder is None:
            raise NotNow("This lab was told to keep nothing on disk, so it cannot hold a class.")
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        db = sqlite3.connect(self._folder / "rooms.sqlite3", isolation_level=None, check_same_thread=False)
        if db.execute("PRAGMA user_version").fetchone()[0] > VERSION:
            raise NotNow("This computer's classes were saved by a newer FABL Lab. Please update the lab.")
        # In this mode, a reader waits for nobody, and a change survives the process without waiting for the disk.
        db.executescript(f"PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;{_TABLES}")
        self._drop_old_rooms(db)
        return db

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sqlite3.Connection]:
        try:
            with self._database as db:
                db.execute(begin)
                yield db
        except (OSError, sqlite3.Error) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise NotNow(f"The server cannot keep the class on its disk: {cause}.") from None

    def _writing(self) -> AbstractContextManager[sqlite3.Connection]:
        return self._transaction("BEGIN IMMEDIATE")

    @contextmanager
    def _leading(self, code: str, tab: str) -> Iterator[sqlite3.Connection]:
        with self._writing() as db:
            if not db.execute("SELECT 1 FROM rooms WHERE code = ? AND leader = ?", [code, tab]).fetchone():
                raise InputError("Another tab now leads this class.")
            self._changed(db, code)
            yield db

    def _changed(self, db: sqlite3.Connection, code: str) -> None:
        if not db.execute("UPDATE rooms SET serial = serial + 1 WHERE code = ?", [code]).rowcount:
            raise NoSuchRoom

    def _check_key(self, db: sqlite3.Connection, code: str, key: str) -> None:
        if not db.execute("SELECT 1 FROM rooms WHERE code = ? AND key = ?", [code, fingerprint(code, key)]).fetchone():
            raise NoSuchRoom

    def _drop_old_rooms(self, db: sqlite3.Connection) -> None:
        db.execute("DELETE FROM rooms WHERE used < ?", [time.time() - limits.KEPT_DAYS * 86_400])

    def _note_use(self, db: sqlite3.Connection) -> None:
        mine = "SELECT room FROM seats WHERE leads AND worker = ?"
        db.execute(f"UPDATE rooms SET used = ? WHERE code IN ({mine})", [time.time(), self._worker])

    def _seat(self, db: sqlite3.Connection, seat: Seat) -> None:
        row = [seat.id, seat.who, seat.leads, self._worker, time.time(), seat.room]
        db.execute("INSERT OR REPLACE INTO seats SELECT ?, code, ?, ?, ?, ? FROM rooms WHERE code = ?", row)

    def _present(self, db: sqlite3.Connection, code: str, leads: bool) -> set[str]:
        query = "SELECT who FROM seats WHERE room = ? AND leads = ? AND seen > ?"
        return {who for (who,) in db.execute(query, [code, leads, time.time() - _SILENT_SECONDS])}

    def _with_people(self, db: sqlite3.Connection, code: str, room: Room) -> Room:
        students, tabs = (self._present(db, code, leads) for leads in (False, True))
        return replace(room, students=len(students), has_lecturer=room.leader in tabs)

    def _room(self, db: sqlite3.Connection, code: str) -> Room:
        ended, leader, text = db.execute(
            "SELECT ended, leader, screen FROM rooms LEFT JOIN screens ON room = code AND edition = ? WHERE code = ?",
            [EDITION, code],
        ).fetchone()
        screen = _screen_of(text) if text else None
        revealed = frozenset(name for (name,) in db.execute("SELECT id FROM polls WHERE room = ? AND revealed", [code]))
        query = "SELECT voter, choice FROM votes WHERE room = ? AND poll = ?"
        votes = {poll.id: dict(db.execute(query, [code, poll.id])) for poll in (screen.polls if screen else ())}
        return Room(bool(ended), leader, screen, revealed, votes)

    def _ask(self, db: sqlite3.Connection, code: str, poll: Poll, lesson: str) -> None:
        """A question that comes back keeps its votes, and the answer that it was marked with."""
        if found := db.execute("SELECT poll FROM polls WHERE room = ? AND id = ?", [code, poll.id]).fetchone():
            asked = Poll.model_validate_json(found[0])
            if (asked.choices, asked.grid) != (poll.choices, poll.grid):
                raise InputError("This question was asked with other choices, so its votes no longer fit.")
            if poll.answer is not None:
                db.execute(
                    "UPDATE polls SET poll = ? WHERE room = ? AND id = ?", [poll.model_dump_json(), code, poll.id]
                )
        elif db.execute("SELECT count(*) FROM polls WHERE room = ?", [code]).fetchone()[0] >= limits.MAX_POLLS:
            raise InputError(f"A class has at most {limits.MAX_POLLS} questions. Save its votes, and start another.")
        else:
            row = [code, poll.id, poll.model_dump_json(), lesson]
            db.execute("INSERT INTO polls (room, id, poll, lesson) VALUES (?, ?, ?, ?)", row)


# Every vote reads its room's screen. The same object is also quick to compare.
_screen_of = lru_cache(16)(Screen.model_validate_json)
