"""The rooms' file: its limits, its votes as a table, and what it keeps."""

import csv
import io
import sqlite3
from types import SimpleNamespace

import pytest

from fabl.classroom import limits
from fabl.classroom.room import Room
from fabl.classroom.screen import Screen
from fabl.classroom.votes import votes_csv
from fabl.errors import InputError
from fabl.lab.lessons.text import rich_text
from fabl.web.rooms import store as store_module
from fabl.web.rooms.store import Reading, Store

KEY, TAB = "k" * 16, "tab"
POLL = {"id": "first", "text": "Who wins?", "choices": ["FABL", "Sarsa"], "moment": [0]}


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=1e9)
    monkeypatch.setattr(store_module, "time", SimpleNamespace(time=lambda: clock.now))
    return clock


@pytest.fixture
def store(tmp_path, clock):
    return Store(tmp_path, "worker")


def room_in(store, *polls):
    code = store.create(KEY)
    store.lead(code, f"seat in {code}", KEY, TAB, True)
    store.show(code, TAB, Screen(polls=polls))
    return code


def read(store, code):
    reading = store.read(code, Reading(Room(), {}))
    return reading and reading.room


def test_the_table_counts_each_choice_and_tapped_cell_and_keeps_text_as_text(store):
    worded = POLL | {"text": rich_text(r"Is **it** $\gamma^{n+1}$?", {}), "choices": ["=1+1", "No, never", "Yes"]}
    taps = {"id": "taps", "text": "Which cell?", "grid": [2, 3], "moment": [0]}
    code = room_in(store, worded)
    for voter, choice in ("a", 0), ("b", 1), ("c", 1), ("a", 1):
        store.vote(code, voter, "first", choice)
    lesson = {"title": "The cliff", "place": "", "text": ""}
    store.show(code, TAB, Screen(polls=[taps], lesson=lesson))
    store.vote(code, "a", "taps", 5)
    store.show(code, TAB, Screen(polls=[taps | {"answer": [1]}]))
    store.show(code, TAB, Screen(polls=[taps]))

    assert list(csv.reader(io.StringIO(votes_csv(store.results(code, KEY))))) == [
        ["question", "lesson", "text", "choice", "row", "column", "votes", "right"],
        ["1", "", "Is it γ^(n+1)?", "'=1+1", "", "", "0", ""],
        ["1", "", "Is it γ^(n+1)?", "No, never", "", "", "3", ""],
        ["1", "", "Is it γ^(n+1)?", "Yes", "", "", "0", ""],
        ["2", "The cliff", "Which cell?", "", "1", "2", "0", "true"],
        ["2", "The cliff", "Which cell?", "", "2", "3", "1", "false"],
    ]


def test_a_full_room_refuses_a_new_browser_but_not_a_second_tab_and_frees_a_killed_workers_seats(
    store, tmp_path, clock, monkeypatch
):
    monkeypatch.setattr(limits, "MAX_STUDENTS", 2)
    code, other = room_in(store), Store(tmp_path, "another worker")
    store.join(code, "seat 1", "a")
    other.join(code, "seat 2", "b")
    store.join(code, "seat 3", "b")
    assert read(store, code).students == 2
    with pytest.raises(InputError, match="This class is full: it holds 2 students"):
        store.join(code, "seat 4", "c")

    clock.now += 10
    store.heartbeat([(code, "seat 1", "a", False)])
    assert (read(store, code).students, read(store, code).has_lecturer) == (1, False)
    store.join(code, "seat 4", "c")


def test_a_full_lab_gives_away_only_an_idle_room_with_no_votes(store, clock, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROOMS", 2)
    voted, idle = room_in(store, POLL), room_in(store)
    store.vote(voted, "a", "first", 0)
    with pytest.raises(InputError, match="already holds 2 classes"):
        store.create(KEY)

    clock.now += limits.IDLE_SECONDS + 1
    store.create(KEY)
    assert read(store, idle) is None
    assert store.results(voted, KEY)[0].counts == {0: 1}

    clock.now += limits.KEPT_DAYS * 86_400
    store.create(KEY)
    assert read(store, voted) is None


def test_a_room_takes_only_so_many_questions_and_votes(store, monkeypatch):
    monkeypatch.setattr(limits, "MAX_POLLS", 1)
    monkeypatch.setattr(limits, "MAX_STUDENTS", 1)
    code = room_in(store, POLL)
    store.vote(code, "a", "first", 0)
    store.vote(code, "a", "first", 1)
    with pytest.raises(InputError, match="at most 1 answers"):
        store.vote(code, "b", "first", 0)
    with pytest.raises(InputError, match="at most 1 questions"):
        store.show(code, TAB, Screen(polls=[POLL | {"id": "second"}]))
    with pytest.raises(InputError, match="asked with other choices"):
        store.show(code, TAB, Screen(polls=[POLL | {"choices": ["Sarsa", "FABL"]}]))
    assert read(store, code).votes == {"first": {"a": 1}}


def test_an_upgrade_keeps_the_votes_and_sends_no_frame_of_the_old_lab(store, monkeypatch):
    code = room_in(store, POLL)
    store.vote(code, "a", "first", 1)
    store.publish(code, TAB, {"head": b"old"})
    monkeypatch.setattr(store_module, "EDITION", "newer")
    for _ in range(2):
        reading = store.read(code, Reading(Room(), {}))
        assert (reading.parts, reading.room.screen) == ({}, None)
        store.lead(code, "seat", KEY, TAB, True)
    store.show(code, TAB, Screen(polls=[POLL]))
    assert read(store, code).votes == {"first": {"a": 1}}


def test_a_folder_that_cannot_be_used_is_named_as_the_cause(tmp_path):
    (tmp_path / "file").write_text("")
    sqlite3.connect(tmp_path / "rooms.sqlite3").execute("PRAGMA user_version = 2").connection.close()
    for folder, words in (None, "keep nothing on disk"), (tmp_path / "file", "on its disk"), (tmp_path, "a newer FABL"):
        with pytest.raises(InputError, match=words):
            Store(folder, "worker").create(KEY)
