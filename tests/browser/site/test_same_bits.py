"""A site computes what a server does, bit for bit. `SAME_EFFORT` makes the probe's runs so many times longer."""

import json
import os

import pytest

from browser.site import probe
from browser.site.ends import End

EFFORT = int(os.environ.get("SAME_EFFORT", "1"))


@pytest.fixture(scope="module")
def context(browser):
    with browser.new_context() as context:
        context.on("console", lambda message: print(message.text))  # Python's errors in the worker
        yield context


@pytest.fixture(scope="module")
def worker(context, site):
    return End.of_site(context.new_page(), site)


def test_every_kernel_gives_the_same_bits(worker):
    worker.ask(f"api/probe/digests?effort={EFFORT}")
    here, there = probe.digests(EFFORT), json.loads(worker.reply())
    assert list(there) == list(here)
    assert [name for name in here if there[name] != here[name]] == []
    assert json.loads(worker.post("api/probe/uncalled")) == []
