import json
import os
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

import sites
from fabl.cli.main import main
from servers import Server

# Seeded, and never timed: the first example may have to compile a kernel.
settings.register_profile("fabl", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("fabl")


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    """Runs `fabl` with the given arguments in this process."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        code = stop.value.code or 0
        return Outcome(1, out, err + code) if isinstance(code, str) else Outcome(code, out, err)

    return run


@pytest.fixture(scope="session")
def site_folder(tmp_path_factory):
    """A built site. A test that changes it must work on a copy."""
    if built := os.environ.get("BUILT_SITE"):
        return Path(built)
    return sites.build(tmp_path_factory.mktemp("host") / "lab")


@pytest.fixture(scope="session")
def site(site_folder):
    with sites.StaticHost(site_folder) as host:
        yield host


@pytest.fixture(scope="session")
def serve_with_engine(site_folder):
    """Building the site has left an engine for it."""
    with Server(env={**os.environ, "FABL_LIBRARY": ""}, engine=True) as running:
        yield running
