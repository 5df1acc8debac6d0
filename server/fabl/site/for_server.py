"""Leaves the engine in the cache, where `fabl serve` finds it. See web/served/built_engine.py."""

import contextlib
import json
import os
import shutil
import tempfile
from pathlib import Path

from fabl.data import STATIC
from fabl.site.folder import digest_of, write_files
from fabl.site.packages import Files
from fabl.web.config import EngineFiles
from fabl.web.edition import EDITION
from fabl.web.served.built_engine import INDEX, own_engines

# Beside a copy's engines: the path by which to tell whether that copy of the lab still exists.
_OWNER = "owner"


def leave_for_server(engine: EngineFiles, files: Files, cache: Path) -> Path:
    """It replaces the earlier engines of this copy of the lab. Those of other copies stay for as long as they do."""
    folder = own_engines(cache) / f"{EDITION}-{digest_of(files)}"
    folder.parent.mkdir(parents=True, exist_ok=True)
    (folder.parent / _OWNER).write_bytes(bytes(STATIC))
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=cache) as draft:
            write_files(Path(draft, "engine"), files | {INDEX: json.dumps(engine).encode()})
            with contextlib.suppress(OSError):  # another build may have been first
                Path(draft, "engine").rename(folder)
    earlier = [other for other in folder.parent.glob("*-*") if other != folder]
    owners = folder.parents[1].glob(f"*/{_OWNER}")
    orphans = [owner.parent for owner in owners if not Path(os.fsdecode(owner.read_bytes())).exists()]
    for unused in earlier + orphans:
        shutil.rmtree(unused, ignore_errors=True)
    return folder
