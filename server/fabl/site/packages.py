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
from collections.abc import Callable, Sequence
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
# CodeMirror, and all that it imports.
EDITOR = (
    NpmPackage(
        "@codemirror/autocomplete",
        "6.20.4",
        "yF8RhOf2SXlg00+qtupzLhrglcas61boqaONiNcbPIebHCpJocpqTBA6dyrtUrQO47hqyTdeob/3XnYilT7TaQ==",
    ),
    NpmPackage(
        "@codemirror/commands",
        "6.11.2",
        "NbH6Q9lmcXvf9s5/mMJIwL2Hjl2NEdsN/dDlezGnaFOQgNZ59dT7ndKUf21/PIjJacD/Ti2Ifi4TsBkO6WHvsg==",
    ),
    NpmPackage(
        "@codemirror/lang-python",
        "6.2.1",
        "IRjC8RUBhn9mGR9ywecNhB51yePWCGgvHfY1lWN/Mrp3cKuHr0isDKia+9HnvhiWNnMpbGhWrkhuWOc09exRyw==",
    ),
    NpmPackage(
        "@codemirror/language",
        "6.13.1",
        "zfvU2r3TyylQLMj/te+5CnQ0rSqZi8B1oTCBbQkagcLW4Xc6imab6qN+pEJhsuNOLaJqiRyBXp9UhWA1DhVvDw==",
    ),
    NpmPackage(
        "@codemirror/lint",
        "6.9.8",
        "qNvtcE73xUto/D1RvtgSRI4A1Hg8ekxlvtZpjHpdpisLBnhyu82EUEJMEgaxkjuQCA8vqnrylENWKOsEDCOHcw==",
    ),
    NpmPackage(
        "@codemirror/state",
        "6.7.6",
        "kAz+AncRtKuIknedxT1bq4XwXv4UowhbkHU1myPrtVb/jZtImWuV5BXzv5vK6i3kYACsdiZiQKFQQ5Mq7elW8w==",
    ),
    NpmPackage(
        "@codemirror/streamparser",
        "6.0.0",
        "JTFPF6xrfjt0mnfGPgzcLiMwYmvIyNaoizp8BYzv8FE8KrT6GBGDZ190rtt+O7Wke3gG/MFHyiY9YGNeimof4w==",
    ),
    NpmPackage(
        "@codemirror/view",
        "6.44.5",
        "mFVeR1A4126S6l/N6kaCLENrbXu3JhLRC1ClR62l1vG8YtS8ACL5YM3WGvIM7SBezmFcrNvBVB+rnThHNM5iJQ==",
    ),
    NpmPackage(
        "@lezer/common",
        "1.5.7",
        "3+3PN+M/3xSjrlQz8/wBPOl+JYGJ+G37ZszHfnhphFwj41qPUPxsz4WEic3ZyVpL23rX1qefaGqz0lA7jGUqwg==",
    ),
    NpmPackage(
        "@lezer/highlight",
        "1.2.5",
        "O1GMVKgtf5YspFaRzpmqkVgMtIk2HG9uMAbH6wdAIdNh3TVzCsch/+cRi+6l2//UGDKe6NB9BW3cvuR5ezMQ0w==",
    ),
    NpmPackage(
        "@lezer/lr",
        "1.4.14",
        "f1RBJ41YrcpBXZZyQ29T47mF0QiMlkyPzmAfjejqBIl4pbtsF2lXMVcxI6KR4JjDvT4Jn3Jl2KlQECP74L8r3Q==",
    ),
    NpmPackage(
        "@lezer/python",
        "1.1.21",
        "plTUN2ZkLUjY9Eu+JYZzDueCbw+lFzfe99pkS3cg0mXSsPuiQUxFowwUybDJW1vFdsFKkHnWlThaZi0abXkK+g==",
    ),
    NpmPackage(
        "@marijn/find-cluster-break",
        "1.0.4",
        "Wy0V7+SGUjnF9/TkiM1hKVDPj7jKXduPNboMVtHTA8dySMURWqfg/JZ9E2Sq8JgSJmkl7k7Qe9FLeMSrSraWmQ==",
    ),
    NpmPackage(
        "crelt", "1.0.7", "aK6BbWfhf4U/wCcLHKPJl/xa6VkVstRaPywWtMKGwuOLc/wZTyQYuoxgvZnNsBvv7Kg3YTBQYYBCggcviQczuA=="
    ),
    NpmPackage(
        "style-mod", "4.1.5", "WQ2llCZa9sZSkJA+aOwpg5DkfbAXFKGh//t3MRTBeruFiSBC+GXUmbBzrw3bXyboCWAbtCW9InDfBsXrRD/rAg=="
    ),
    NpmPackage(
        "w3c-keyname",
        "2.2.8",
        "dpojBhNsCNN7T82Tm7k26A6G9ML3NkhDsnw9n/eoxSRlVBB4CEtIQ/KTCLI2Fwf3ataSXRhYFkQi3SlnFwPvPQ==",
    ),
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


def npm_packages(wanted: Sequence[NpmPackage], cache: Path, say: Callable[[str], None]) -> dict[NpmPackage, Files]:
    folder = cache / "packages"

    def path_of(package: NpmPackage) -> Path:
        return folder / f"{package.name.removeprefix('@').replace('/', '-')}-{package.version}.tgz"

    def is_sound(package: NpmPackage) -> bool:
        path = path_of(package)
        return path.is_file() and base64.b64encode(_digest(path, "sha512")).decode() == package.sha512

    if missing := [package for package in wanted if not is_sound(package)]:
        names = [f"{package.name}@{package.version}" for package in missing]
        what = f"{len(names)} JavaScript packages" if names[1:] else names[0]
        say(f"Fetching {what} with npm")
        # By default, npm tries for over a minute where there is no network.
        _fetch("npm", what, [shutil.which("npm") or "npm", "pack", "--fetch-retries=1", *names], folder)
        if not all(map(is_sound, missing)):
            raise _wrong_hash("npm", what)
    return {package: _unpacked(path_of(package)) for package in wanted}


def _unpacked(path: Path) -> Files:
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
