"""Whatever has happened to the cache, a kernel gives its answer."""

import errno
import subprocess
import sys
import types

import numpy as np
import pytest
from numba.core.caching import IndexDataCacheFile

from fabl.runtime.compiling import cache, kernel
from fabl.runtime.compiling.native import Variant
from fabl.runtime.compiling.source import fingerprint


def double(number):
    return 2 * number


@pytest.fixture
def compilations(monkeypatch):
    made, compile_variant = [], Variant.compile
    monkeypatch.setattr(Variant, "compile", lambda variant: made.append(variant) or compile_variant(variant))
    return made


def flip_a_bit(data):
    return data[: len(data) // 2] + bytes([data[len(data) // 2] ^ 1]) + data[len(data) // 2 + 1 :]


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize("damage", [lambda _: b"", lambda data: data[: len(data) // 2], flip_a_bit])
def test_a_damaged_file_is_compiled_again_and_mended(empty_cache, compilations, suffix, damage):
    assert [kernel(double)(4), kernel(double)(5), len(compilations)] == [8, 10, 1]
    [file] = empty_cache.glob(f"*.{suffix}")
    file.write_bytes(damage(file.read_bytes()))
    assert [kernel(double)(4), kernel(double)(5), len(compilations)] == [8, 10, 2]


def test_a_full_disk_costs_only_the_compilation(empty_cache, compilations, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(IndexDataCacheFile, "_save_data", refuse)
    assert [kernel(double)(4), kernel(double)(5), len(compilations)] == [8, 10, 2]


def test_a_kernel_needs_no_folder(monkeypatch):
    monkeypatch.setattr(cache, "folder", lambda: None)
    assert kernel(double)(4) == 8


def test_each_signature_is_compiled_once_and_none_is_squeezed_into_another(empty_cache, compilations):
    doubled = kernel(double)
    assert [doubled(2), doubled(1.25), doubled(3), doubled(0.25), len(compilations)] == [4, 2.5, 6, 0.5, 2]


def test_a_new_version_takes_the_place_of_the_old(empty_cache):
    def times(factor):
        return kernel(lambda number: factor * number)

    assert [times(2)(5), times(3)(5)] == [10, 15]
    assert len(cache.sizes()) == 2


@pytest.mark.parametrize(
    ("old", "new", "matters"),
    [
        ("LIMIT = 3", "LIMIT = 4", True),
        ("[1, 2]", "[1, 3]", True),
        ("x + LIMIT", "x - LIMIT", True),
        ("a b", "b a", True),
        ("UNUSED = 1", "UNUSED = 2", False),
        ("def callee", "# A comment.\ndef callee", False),
    ],
)
def test_the_fingerprint_follows_all_that_a_kernel_reaches_in_another_file(old, new, matters):
    source = "LIMIT = 3\nUNUSED = 1\nTABLE = np.array([1, 2])\nPair = namedtuple('Pair', 'a b')\n"
    source += "def callee(x):\n    return Pair(x + LIMIT, TABLE[0])"

    def fingerprint_with(text):
        other, ours = types.ModuleType("other"), {}
        vars(other)["np"] = np
        exec(f"from collections import namedtuple\n{text}", vars(other))
        exec("def entry(x):\n    return other.callee(x)", {"other": other}, ours)
        return fingerprint(ours["entry"])

    assert (fingerprint_with(source) != fingerprint_with(source.replace(old, new))) == matters


def test_a_claim_holds_against_another_process_and_ends_with_it(empty_cache):
    program = (
        "import sys, pathlib; from fabl.runtime.compiling import cache\n"
        "cache.folder = lambda: pathlib.Path(sys.argv[1])\n"
        "with cache.claim('work') as ours: print(ours, flush=True); input()"
    )
    with subprocess.Popen([sys.executable, "-c", program, empty_cache], stdin=-1, stdout=-1, text=True) as other:
        assert other.stdout.readline() == "True\n"
        with cache.claim("work") as ours, cache.claim("other work") as also_ours:
            assert (ours, also_ours) == (False, True)
        other.kill()
    with cache.claim("work") as ours:
        assert ours
