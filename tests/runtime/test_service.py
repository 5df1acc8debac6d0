"""The processes that compile for a server."""

import contextlib
import subprocess
import sys
import threading

import psutil
import pytest

from fabl.runtime.compiling import Caller, cache, kernel, service
from fabl.runtime.compiling.native import Variant
from fabl.runtime.compiling.service import compiling_apart, fill_cache
from runtime.samples import cube, rehearsal, square
from runtime.withholding import until

# At the lowest, other tests would starve it.
LOW_PRIORITY = int(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", psutil.Process().nice() + 1))


@pytest.fixture(autouse=True)
def _short_idling(monkeypatch):
    monkeypatch.setattr(service, "_IDLE_SECONDS", 0.3)
    yield
    until(lambda: "fabl.runtime.compiling" not in str(list(map(_command_of, psutil.Process().children()))))


def _command_of(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.cmdline()


@pytest.fixture
def rehearsals(tmp_path, monkeypatch):
    """Gives this process and its children one empty cache. Returns the priorities of the rehearsals so far."""
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr("numba.core.config.CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(cache, "folder", cache.folder.__wrapped__)
    monkeypatch.setattr(service, "_LOWEST_PRIORITY", LOW_PRIORITY)
    monkeypatch.setenv("REHEARSALS", str(log := tmp_path / "log"))
    log.touch()
    return lambda: log.read_text().split()


def test_another_process_compiles_even_where_nothing_can_be_written(monkeypatch):
    monkeypatch.setattr(cache, "folder", lambda: None)
    monkeypatch.delattr(Variant, "compile")
    with compiling_apart(), Caller(seconds=0):
        assert kernel(square)(12) == 144


def test_the_server_compiles_if_no_process_will(empty_cache, monkeypatch):
    monkeypatch.setattr(sys, "executable", str(empty_cache / "no-python"))
    with compiling_apart(), Caller(seconds=0):
        assert kernel(square)(12) == 144


def test_a_kernel_that_someone_waits_for_goes_first(empty_cache, monkeypatch):
    compiled, go_on = [], threading.Event()

    def compile_in_turn(_, order):
        compiled.append((order.variant.function, str(order.variant.signature[0])))
        go_on.wait()

    monkeypatch.setattr(service._Compiler, "compile", compile_in_turn)
    with compiling_apart():
        squared = kernel(square)
        assert squared(2) == 4
        until(lambda: compiled)
        assert squared(0.5) == 0.25
        with Caller(lambda ready: (go_on.set(), ready.result()), seconds=0):
            assert kernel(cube)(2) == 8
        until(lambda: len(cache.sizes()) == 6)
    assert compiled == [(square, "int64"), (cube, "int64"), (square, "float64")]


def test_servers_share_one_rehearsal_and_a_complete_cache_needs_none(rehearsals):
    servers = [threading.Thread(target=fill_cache, args=[rehearsal]) for _ in range(3)]
    for server in servers:
        server.start()
    for server in servers:
        server.join()
    fill_cache(rehearsal)
    assert rehearsals() == [str(LOW_PRIORITY)]

    whole = cache.sizes()
    next(cache.folder().glob("*.nbc")).write_bytes(b"")
    fill_cache(rehearsal)
    assert (len(rehearsals()), cache.sizes().keys(), min(cache.sizes().values()) > 0) == (2, whole.keys(), True)


def test_the_rehearsal_ends_with_a_server_that_is_killed(rehearsals):
    program = (
        f"import sys; sys.path[:] = {sys.path!r}; from runtime.samples import endless_rehearsal; "
        f"from fabl.runtime.compiling import service; service._LOWEST_PRIORITY = {LOW_PRIORITY}; "
        "service.fill_cache(endless_rehearsal)"
    )
    with subprocess.Popen([sys.executable, "-c", program]) as server:
        try:
            until(rehearsals)
            children = psutil.Process(server.pid).children(recursive=True)
        finally:
            server.kill()

    def ended(child):
        try:
            return child.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    assert children
    until(lambda: all(map(ended, children)))
