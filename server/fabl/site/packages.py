"""Fetches what a site carries, with pip and npm, which know the user's mirror and proxy. Each file has a known hash."""

import base64
import hashlib
import importlib.util
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from fabl.errors import InputError

Files = dict[str, bytes]
"""Contents by path."""


class NpmPackage(NamedTuple):
    name: str
    version: str
    sha512: str


PYODIDE = NpmPackage(
    "pyodide", "314.0.8", "74Wq1kXOC+CCEzAfxuRAO701nAcCMLjf8NrwvWpu8S41dVMXwXmLQ05dYB+F4e46AdnGo0oq7YHSVUpHsoarLQ=="
)
LICENCE_TEXTS = NpmPackage(
    "spdx-license-list",
    "6.12.0",
    "+nUYqm3aZMSHbjsthK+i/HHI2okTElCvqwUd4k8QcSk+FTGgjq+fsdFj2wZOaX6XmR2JdWhf/NeflNnvKOjcnQ==",
)
WHEELS = Path(__file__).with_name("wheels.txt")
# MarkupSafe has no wheel for a browser. Its wheel for Linux works there, without the compiled part.
_WHEELS_FOR = ("--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32", "--platform=manylinux2014_x86_64")
_LINES_OF_A_FAILURE = 6
# As npm and pip say it.
_SIGNS_OF_A_WRONG_HASH = ("EINTEGRITY", "DO NOT MATCH THE HASHES")


def require_tools() -> None:
    missing = []
    if not all(map(importlib.util.find_spec, ("ziglang", "pip"))):
        missing.append("""The `site` extra is not installed. In the lab's folder, run: pip install ".[site]\"""")
    if not all(map(shutil.which, ("node", "npm"))):
        missing.append("Node.js and its npm are not installed. Get version 20 or later from nodejs.org.")
    if missing:
        raise InputError("\n".join(["A site cannot be built yet.", *missing]))


def npm_package(package: NpmPackage, cache: Path, say: Callable[[str], None]) -> Files:
    def is_sound(path: Path) -> bool:
        return path.is_file() and base64.b64encode(_digest(path, "sha512")).decode() == package.sha512

    path = cache / "packages" / f"{package.name}-{package.version}.tgz"
    if not is_sound(path):
        what = f"{package.name} {package.version}"
        say(f"Fetching {what} with npm")
        # By default, npm tries for over a minute where there is no network.
        command = [shutil.which("npm") or "npm", "pack", "--fetch-retries=1", f"{package.name}@{package.version}"]
        _fetch("npm", what, command, path.parent)
        if not is_sound(path):
            raise _wrong_hash("npm", what)
    with tarfile.open(path) as archive:
        opened = ((member.name, archive.extractfile(member)) for member in archive)
        return {name.removeprefix("package/"): file.read() for name, file in opened if file}


def wheels(cache: Path, say: Callable[[str], None]) -> Files:
    """What is in all of them."""
    folder = cache / "packages"
    hashes = [line.rpartition(":")[2] for line in WHEELS.read_text("utf-8").splitlines() if "--hash" in line]

    def at_hand() -> dict[str, Path]:
        return {_digest(path, "sha256").hex(): path for path in folder.glob("*.whl")}

    if not (found := at_hand()).keys() >= set(hashes):
        what = f"{len(hashes)} Python packages"
        say(f"Fetching {what} with pip")
        options = ["--require-hashes", "--no-deps", "--only-binary=:all:", "--dest=.", *_WHEELS_FOR]
        _fetch("pip", what, [sys.executable, "-m", "pip", "download", *options, "--requirement", str(WHEELS)], folder)
        if not (found := at_hand()).keys() >= set(hashes):
            raise _wrong_hash("pip", what)
    files: Files = {}
    for wanted in hashes:
        with zipfile.ZipFile(found[wanted]) as wheel:
            files |= {entry.filename: wheel.read(entry) for entry in wheel.infolist() if not entry.is_dir()}
    return files


def _fetch(tool: str, what: str, command: list[str], folder: Path) -> None:
    """The command saves files where it runs. Only whole ones reach the folder."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as draft:
        outcome = subprocess.run(command, cwd=draft, capture_output=True, text=True, errors="replace")
        if outcome.returncode and any(sign in outcome.stderr for sign in _SIGNS_OF_A_WRONG_HASH):
            raise _wrong_hash(tool, what)
        if outcome.returncode:
            said = outcome.stderr.strip().splitlines()[-_LINES_OF_A_FAILURE:]
            head = f"{tool} could not fetch {what}. The first build needs the internet. {tool} said:"
            raise InputError("\n".join([head, *said]))
        for path in Path(draft).iterdir():
            path.replace(folder / path.name)


def _wrong_hash(tool: str, what: str) -> InputError:
    return InputError(
        f"{tool} was asked for {what}, and got a file with the wrong hash. It is not used. "
        f"Try again. If it happens again, check the mirror or proxy that {tool} uses."
    )


def _digest(path: Path, kind: str) -> bytes:
    return hashlib.new(kind, path.read_bytes()).digest()
