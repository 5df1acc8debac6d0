"""The browser's engine, if `fabl site` has built one. A server hands it to pages, which run students' rules in it."""

import hashlib
import json
import os
from pathlib import Path

from fabl.data import STATIC
from fabl.web.config import EngineFiles
from fabl.web.edition import EDITION

INDEX = "engine.json"


def cache_folder() -> Path:
    """Of everything that `fabl site` fetches and compiles."""
    import platformdirs  # a browser has none

    named = os.environ.get("FABL_SITE_CACHE")
    return Path(named or platformdirs.user_cache_path("fabl", appauthor=False) / "site").absolute()


def own_engines(cache: Path) -> Path:
    """Each copy of the lab on this computer has a folder of its own."""
    return cache / "engines" / hashlib.sha256(bytes(STATIC)).hexdigest()[:12]


def engine_folder(cache: Path | None) -> Path | None:
    """It is looked for each time, so a server needs no restart after a build."""
    indexes = own_engines(cache).glob(f"{EDITION}-*/{INDEX}") if cache else ()
    return next((index.parent for index in indexes), None)


def built_engine(cache: Path | None) -> EngineFiles | None:
    folder = engine_folder(cache)
    return json.loads((folder / INDEX).read_bytes()) if folder else None
