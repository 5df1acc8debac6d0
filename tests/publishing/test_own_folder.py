"""A build touches only the files that a build wrote."""

import json
import os
from pathlib import Path

import pytest

from fabl.errors import InputError
from fabl.site.folder import write_files
from fabl.site.own_folder import RECORD, replace_site

OLD = {"engine/1/lab.bin": b"1", "same.css": b"same", "index.html": b"old"}
NEW = {"engine/2/lab.bin": b"2", "same.css": b"same", "index.html": b"new"}
needs_links = pytest.mark.skipif(os.name == "nt", reason="Windows makes links only for an administrator")


def held(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and path.name != RECORD)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


@pytest.fixture
def out(tmp_path):
    write_files(tmp_path / "site", {".git/HEAD": b"main"})
    replace_site(tmp_path / "site", OLD)
    return tmp_path / "site"


def test_a_new_build_replaces_its_own_files_and_keeps_the_users(out):
    users = {"CNAME": b"lab.example", "engine/notes.txt": b"mine", ".git/HEAD": b"main"}
    write_files(out, users)
    os.utime(out / "same.css", (1, 1))
    replace_site(out, NEW)
    assert held(out) == NEW | users
    assert not (out / "engine/1").exists()
    assert (out / "same.css").stat().st_mtime == 1
    assert json.loads((out / RECORD).read_text()) == {"version": 1, "files": sorted(NEW)}


@pytest.mark.parametrize("users", ["engine/2/lab.bin", "engine/2", "engine/2/lab.bin/notes"])
def test_a_users_file_in_the_way_is_not_replaced(out, users):
    write_files(out, {users: b"mine"})
    before = held(out)
    with pytest.raises(InputError, match="in the way"):
        replace_site(out, NEW)
    assert held(out) == before


@pytest.mark.parametrize("failure", [KeyboardInterrupt, PermissionError])
@pytest.mark.parametrize("at", range(7))
def test_a_build_that_stops_at_any_move_leaves_the_old_site(out, monkeypatch, failure, at):
    before, moves, replace = held(out), iter(range(99)), Path.replace

    def failing(source, target):
        if next(moves) == at:
            raise failure
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", failing)
    with pytest.raises(failure):
        replace_site(out, NEW)
    assert held(out) == before
    replace_site(out, NEW)
    assert held(out) == NEW | {".git/HEAD": b"main"}


@needs_links
def test_neither_the_record_nor_a_link_leads_out_of_the_folder(out, tmp_path):
    outside = {"a": b"a", "lab.bin": b"b"}
    write_files(tmp_path / "outside", outside)
    (out / "link").symlink_to(tmp_path / "outside")
    (out / "index.html").unlink()
    (out / "index.html").symlink_to(tmp_path / "outside/a")
    names = [*OLD, "../outside/a", str(tmp_path / "outside/a"), "link/a", ".git/HEAD", ""]
    (out / RECORD).write_text(json.dumps({"version": 1, "files": names}))
    replace_site(out, NEW)
    with pytest.raises(InputError, match="in the way"):
        replace_site(out, {"link/lab.bin": b"ours"})
    assert held(tmp_path / "outside") == outside
    assert [(out / name).read_bytes() for name in ("index.html", ".git/HEAD")] == [b"new", b"main"]
