"""Installed outside the checkout, and read-only, `fabl` serves the race."""

import json
import os
import shutil
import site
import subprocess
import sys
import urllib.request
import venv
from pathlib import Path

import pytest

from peers import peer_of
from servers import Server

ROOT = Path(__file__).parents[2]
SCRIPTS = "Scripts" if os.name == "nt" else "bin"


def built_wheel(folder):
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


def git_url(_):
    if not (ROOT / ".git").exists():
        pytest.skip("this is no git checkout")
    return f"git+{ROOT.as_uri()}"


def install(source, home):
    """Into a new environment, which borrows only the dependencies from this one. Returns the package's folder."""
    venv.create(home)
    python = home / SCRIPTS / "python"
    ask = [python, "-c", "import site; print(site.getsitepackages()[-1])"]
    packages = Path(subprocess.check_output(ask, text=True).strip())
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    options = ["--quiet", "--no-deps", "--no-build-isolation", "--ignore-installed", "--no-compile"]
    subprocess.run([python, "-m", "pip", "install", *options, source], check=True, cwd=home)
    return packages / "fabl"


def block_writing(package):
    # Permissions do not bind root, but a file where each cache folder would go does.
    for folder in {path.parent for path in package.rglob("*.py")}:
        shutil.rmtree(folder / "__pycache__", ignore_errors=True)
        (folder / "__pycache__").touch()


@pytest.fixture(autouse=True)
def _nothing_from_the_checkout(monkeypatch, tmp_path):
    for name in ("PYTHONPATH", "NUMBA_CACHE_DIR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(tmp_path)


def serving(home):
    return Server(command=[home / SCRIPTS / "fabl"])


def fetch(server, path):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(server.url + path) as reply:
        return reply.read().decode()


def assert_serves_the_race(server):
    assert "paper-multi" in fetch(server, "")
    assert "mountPanes" in fetch(server, "static/js/pages/race.bundle.js")
    with peer_of(server, "S..G") as peer:
        assert peer.ask("episode")["race"]["panes"][2]["route"] == 3


def test_two_servers_compile_at_once_from_a_read_only_wheel(tmp_path, monkeypatch):
    package = install(built_wheel(tmp_path / "dist"), tmp_path / "home")
    assert {"static", "templates", "mazes", "py.typed"} <= {path.name for path in package.iterdir()}
    block_writing(package)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    with serving(tmp_path / "home") as one, serving(tmp_path / "home") as other:
        assert_serves_the_race(one)
        assert_serves_the_race(other)
    assert list(package.rglob("*.nbi")) == []


def test_a_git_url_installs_and_runs_with_nowhere_to_keep_compiled_code(tmp_path, monkeypatch):
    block_writing(install(git_url(tmp_path), tmp_path / "home"))
    (tmp_path / "cache").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    with serving(tmp_path / "home") as server:
        assert "paper-multi" in fetch(server, "")
    report = subprocess.check_output([tmp_path / "home" / SCRIPTS / "fabl", "maze", "info", "paper-multi", "--json"])
    assert json.loads(report)["shortest_steps"] == 48
