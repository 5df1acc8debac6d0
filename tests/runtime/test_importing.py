"""What is loaded, and in which order."""

import re
import subprocess
import sys
from pathlib import Path

import fabl


def test_every_module_begins_with_the_whole_of_numba():
    """Threads that each begin with another of its parts deadlock, or get a module that is half made."""
    firsts = {
        path.name: found[0]
        for path in Path(fabl.__file__).parent.rglob("*.py")
        if (found := re.search(r"^ *(from|import) numba\S*", path.read_text("utf-8"), re.M))
    }
    assert firsts
    assert {name: first for name, first in firsts.items() if "." in first} == {}


def test_jobs_and_kernels_load_no_code_for_processes_or_servers():
    script = "import sys, fabl.runtime.compiling, fabl.runtime.job; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {"psutil", "fabl.runtime.compiling.service", "subprocess", "asyncio"} & set(loaded) == set()
