import pytest

from fabl.runtime.compiling import cache
from runtime.withholding import Withheld


@pytest.fixture
def withheld(monkeypatch):
    """Every kernel is as in a server that has ordered it, and gets it only on `release`."""
    withheld = Withheld(monkeypatch)
    yield withheld
    withheld.abandon()


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "folder", lambda: tmp_path)
    return tmp_path
