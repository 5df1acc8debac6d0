"""`fabl site`: what it refuses, and what it says."""

import importlib.util
import os
import sys

import pytest

from fabl.data import MAZES
from fabl.lab.lessons.lesson import bundled_lesson
from fabl.site import build, packages
from fabl.site.folder import read_folder, write_files
from fabl.site.own_folder import RECORD
from sites import unpacked

needs_a_shell = pytest.mark.skipif(os.name == "nt", reason="the fake tools are shell scripts")
LESSON = bundled_lesson("cliff")


@pytest.fixture
def tools(tmp_path, monkeypatch):
    """An empty cache, and only the tools that a test writes."""
    monkeypatch.setenv("FABL_SITE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(tmp_path))

    def write(name, script):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
        return str(tmp_path / name)

    return write


@pytest.mark.parametrize(
    ("files", "out", "words"),
    [
        ({"out": b""}, "out", "out is not a folder"),
        ({"out": b""}, "out/lab", "out is not a folder"),
        ({"out/index.html": b"mine"}, "out", "is not a site that this command built, and it holds index.html"),
        ({"out/.htaccess": b""}, "out", "it holds .htaccess"),
        ({f"out/{RECORD}": b"[1"}, "out", "is damaged"),
        ({f"out/{RECORD}": b'{"version": 2}'}, "out", "A newer version of FABL Lab built"),
    ],
)
def test_a_place_that_is_not_its_own_is_refused_first(cli, tools, tmp_path, files, out, words):
    write_files(tmp_path, files)
    outcome = cli("site", tmp_path / out)
    assert (outcome.code, outcome.out) == (1, "")
    assert words in outcome.err
    assert {name: (tmp_path / name).read_bytes() for name in files} == files


def test_all_that_is_missing_is_named_at_once(cli, tools, tmp_path, monkeypatch):
    find = importlib.util.find_spec
    monkeypatch.setattr(importlib.util, "find_spec", lambda name, *rest: name != "ziglang" and find(name, *rest))
    said = cli("site", tmp_path / "out").err
    assert 'pip install ".[site]"' in said
    assert "Node.js" in said


@needs_a_shell
@pytest.mark.parametrize("tool", ["npm", "pip"])
@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("echo no route >&2; exit 1", "The first build needs the internet. {tool} said:\nno route"),
        ("echo 'EINTEGRITY, DO NOT MATCH THE HASHES' >&2; exit 1", "wrong hash"),
        (f"echo other > pyodide-{packages.PYODIDE.version}.tgz; echo other > numpy.whl", "wrong hash"),
    ],
)
def test_a_package_that_cannot_be_had_is_refused(cli, tools, tmp_path, monkeypatch, tool, script, words):
    tools("node", "")
    tools("npm", script)
    if tool == "pip":
        monkeypatch.setattr(packages, "npm_packages", lambda *_: {})
        monkeypatch.setattr(sys, "executable", tools("python", script))
    outcome = cli("site", tmp_path / "out", "--json")
    assert (outcome.code, outcome.out) == (1, "")
    assert f"fabl: {tool} " in outcome.err
    assert words.format(tool=tool) in outcome.err
    assert not (tmp_path / "out").exists()


def test_every_bad_file_of_a_course_is_named(cli, tmp_path):
    write_files(tmp_path / "course", {"good.toml": LESSON, "marks.toml": b"ann = 70", "b.toml": b"[", "c.txt": b"S.."})
    outcome = cli("site", tmp_path / "out", "--lessons", tmp_path / "course", "--mazes", tmp_path / "course")
    lines = outcome.err.replace(f"{tmp_path / 'course'}{os.sep}", "").splitlines()
    faults = dict(line.split(": ", 1) for line in lines[2:])
    assert list(faults) == ["b.toml", "marks.toml", "c.txt"]
    assert faults["marks.toml"] == "It has no 'format', which must be 'fabl-lesson'."
    assert not (tmp_path / "out").exists()


def test_of_a_course_only_its_lessons_and_mazes_are_published(cli, tmp_path, monkeypatch):
    def pack_engine(_pyodide, _wheels, _editor, _cache, say):
        for kernel in "ab":
            say(f"Compiling: {kernel}")
        return {"worker": "worker.js", "archives": []}, {}

    # The engine would take most of the time. Other tests need the real one in the cache.
    left = []
    monkeypatch.setattr(build, "pack_engine", pack_engine)
    monkeypatch.setattr(build, "leave_for_server", lambda engine, files, cache: left.append((engine, files)) or cache)
    course, out = tmp_path / "course", tmp_path / "out"
    private = dict.fromkeys(("README.md", "exam.pdf", ".draft.toml", "old/a.toml"), LESSON + b"\n# Private!")
    write_files(course, private | {"1 Übung 迷路.toml": LESSON, "mine.txt": (MAZES / "corridor.txt").read_bytes()})
    arguments = ("site", out, "--lessons", course, "--mazes", course)

    report = cli(*arguments, "--json").json
    assert (report["lessons"], len(report["mazes"])) == (["The cliff"], 1)
    site = read_folder(out)
    assert (report["files"], report["bytes"]) == (len(site) + 1, sum(map(len, site.values())))  # and .nojekyll
    files = dict(file for name, content in site.items() for file in unpacked(name, content))
    assert site["lessons/course/übung-迷路.fabl.toml"] == files["lab/course/0-übung-迷路.fabl.toml"] == LESSON
    assert next(name for name in site if name.endswith("course.bin")).encode() in site["index.html"]
    assert [name for name, content in files.items() if b"Private!" in content or bytes(tmp_path) in content] == []

    outcome = cli(*arguments)
    assert read_folder(out) == site
    assert f"The site is in {out}: " in outcome.out
    assert "-m http.server" in outcome.out
    assert outcome.err.splitlines()[:3] == ["Checking the course", "Compiling", "Writing the pages"]
    assert f"warning: {course / 'old'}: The lessons in a subfolder" in outcome.err

    assert "My own rule" in cli("site", "--engine-only").out
    assert left == [({"worker": "worker.js", "archives": []}, {})] * 3


@pytest.mark.parametrize(
    ("arguments", "words"), [((), "Name a folder"), (("out", "--engine-only"), "--engine-only writes no site")]
)
def test_it_needs_either_a_folder_or_engine_only(cli, tools, arguments, words):
    assert words in cli("site", *arguments).err
